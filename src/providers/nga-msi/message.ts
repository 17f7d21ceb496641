import { create } from "@bufbuild/protobuf";
import { NavigationalWarningSchema } from "../../../gen/worldmon/maritime/v1/maritime_pb.js";
import type { Notice, Series } from "../../models/navigational-warnings.js";
import type { RawMessage } from "./memorandum.js";
import { hasUnreadPosition, readShapes } from "./positions.js";
import type { Reference } from "./reference.js";
import { readExpiry, readTime } from "./times.js";

export type LeftOut = "bulletin" | "cancellation" | "cancelled" | "unreadable";

export interface ClassifiedMessages {
  notices: Notice[];
  leftOut: { reference: string; why: LeftOut }[];
}

const TITLE_SUBJECT_LENGTH = 80;
const MAX_PLACE_LINES = 12;
const CHART_LINE = /^(?:DNC|CHART)S? \d/;
const OWN_CANCELLATION = /(?:CANCEL|AND) THIS (?:MSG|MESSAGE)[,:]? (?:(?:ON|AT|AFTER) )?/;
const CANCELLED =
  /CANCEL (NAVAREA (?:IV|XII)|HYDRO(?:LANT|PAC|ARC)) ((?:\d{1,5}\/\d{2,4}(?:\([^()]{0,20}\))?(?:, ?| AND )?){1,200})/g;

/** Every message becomes a notice, or is left out for a reason. Callers check expiry, as it depends on the current time. */
export function sortMessages(messages: readonly RawMessage[], listedAtMs: number): ClassifiedMessages {
  const cancelled = new Set(messages.flatMap(({ lines }) => cancelledBy(oneLine(lines))));
  const sorted: ClassifiedMessages = { notices: [], leftOut: [] };
  for (const message of messages) {
    if (!message.reference) {
      sorted.leftOut.push({ reference: "", why: "unreadable" });
      continue;
    }
    const reference = citationOf(message.reference);
    const result = cancelled.has(reference) ? "cancelled" : readMessage(message, message.reference, listedAtMs);
    if (typeof result === "string") sorted.leftOut.push({ reference, why: result });
    else sorted.notices.push(result);
  }
  return sorted;
}

/** What a notice's text states that could not be read, for the source's note. */
export function unreadPartsOf({ reference, subject, warning }: Notice): string[] {
  return [
    ...(hasUnreadPosition(subject) ? [`a position in ${reference}`] : []),
    ...(warning.expiresAt === 0n && /\d/.test(expiryTextOf(subject).charAt(0)) ? [`the expiry of ${reference}`] : []),
  ];
}

function expiryTextOf(subject: string): string {
  return subject.split(OWN_CANCELLATION, 2)[1] ?? "";
}

function readMessage({ timeLine, lines }: RawMessage, parts: Reference, listedAtMs: number): Notice | LeftOut {
  const { series, number, year } = parts;
  const reference = citationOf(parts);
  const heading = lines.slice(0, headingLength(lines));
  const subject = oneLine(lines.slice(heading.length)).replace(/^1\. /, "");
  if (/^[A-Z ]{0,20}WARNINGS IN FORCE AS OF/.test(subject)) return "bulletin";
  if (/^CANCEL (?:NAVAREA|HYDRO|THIS)/.test(subject) && !/\. \d\. (?!CANCEL )/.test(subject)) return "cancellation";
  const issuedAtMs = timeLine === undefined ? undefined : readTime(oneLine([timeLine]), year);
  if (!subject || (timeLine !== undefined && issuedAtMs === undefined)) return "unreadable";

  // An expiry that cannot be read leaves the warning standing, until NGA takes it out of the memorandum.
  const expiresAtMs = readExpiry(expiryTextOf(subject), issuedAtMs ?? listedAtMs);
  const places = heading
    .filter((line) => !CHART_LINE.test(line))
    .map((line) => oneLine([line]).replace(/(?<!\.[A-Z])\.$/, ""));
  const shapes = readShapes(subject);
  const warning = create(NavigationalWarningSchema, {
    id: `${series.toLowerCase().replace(" ", "-")}-${number}-${year}`,
    title: `${reference}: ${firstWords(subject)}`,
    text: lines.join("\n"),
    area: places.length > 0 ? `${series}: ${places.join(", ")}` : series,
    location: shapes[0]?.points[0],
    issuedAt: issuedAtMs === undefined ? undefined : BigInt(issuedAtMs),
    expiresAt: BigInt(expiresAtMs ?? 0),
    authority: "NGA",
  });
  return { warning, series, reference, subject, shapes, listedAtMs };
}

/** How many lines name places and charts. The last line is always the subject's. */
function headingLength(lines: readonly string[]): number {
  const isPlace = (line = ""): boolean => line.length <= 45 && /^[A-Z][^\d:]*\.$/.test(line);
  const isHeading = (line: string, index: number): boolean => {
    if (CHART_LINE.test(line) || isPlace(line)) return true;
    // A short name may have lost its full stop. What follows tells it from the start of a sentence.
    const next = lines[index + 1] ?? "";
    const endsThere = CHART_LINE.test(next) || next.startsWith("1. ") || (isPlace(next) && index + 2 < lines.length);
    return endsThere && /^[A-Z]{2,20}(?: [A-Z]{2,20}){0,2}$/.test(line);
  };
  const candidates = lines.slice(0, Math.min(MAX_PLACE_LINES, lines.length - 1));
  const firstOther = candidates.findIndex((line, index) => !isHeading(line, index));
  return firstOther < 0 ? candidates.length : firstOther;
}

function firstWords(subject: string): string {
  const [opening = ""] = subject.slice(0, TITLE_SUBJECT_LENGTH + 1).split(/\. \d\. /);
  if (opening.length <= TITLE_SUBJECT_LENGTH) return opening.replace(/\.$/, "");
  return `${opening.slice(0, Math.max(opening.lastIndexOf(" "), 1))}…`;
}

function cancelledBy(text: string): string[] {
  // More words after the list, such as a time, mean that the cancellation is not yet in effect.
  const immediate = [...text.matchAll(CANCELLED)].filter(({ 0: all, index }) =>
    /^(?:\.|THIS MSG|$)/.test(text.slice(index + all.length, index + all.length + 8)),
  );
  return immediate.flatMap(([, series = "", list = ""]) =>
    [...list.matchAll(/(\d{1,5})\/(\d{2,4})/g)].map(([, number, year]) =>
      citationOf({ series: series as Series, number: Number(number), year: Number(year) }),
    ),
  );
}

function citationOf({ series, number, year }: Reference): string {
  return `${series} ${number}/${String(year % 100).padStart(2, "0")}`;
}

function oneLine(lines: readonly string[]): string {
  return lines.join(" ").replace(/\s+/g, " ").trim();
}
