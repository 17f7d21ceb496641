import type { Series } from "../../models/navigational-warnings.js";
import { Failure } from "../../upstream/failure.js";
import {
  beginsLikeReference,
  isBareReference,
  isReferenceLine,
  type Reference,
  readReferenceLine,
} from "./reference.js";
import { readPastTime } from "./times.js";

export const SERIES_FILES = {
  "NAVAREA IV": "DailyMemIV.txt",
  "NAVAREA XII": "DailyMemXII.txt",
  HYDROLANT: "DailyMemLAN.txt",
  HYDROPAC: "DailyMemPAC.txt",
  HYDROARC: "DailyMemARC.txt",
} as const satisfies Record<Series, string>;

export interface RawMessage {
  /** Undefined when the reference line is missing, or too badly mistyped to correct. */
  reference: Reference | undefined;
  /** Undefined when the message carries no time. */
  timeLine: string | undefined;
  lines: string[];
}

export interface Memorandum {
  asOfMs: number;
  messages: RawMessage[];
}

interface Line {
  text: string;
  /** A blank or routing line comes before it. */
  followsGap: boolean;
}

const HEADING = /^([A-Z\d ]{0,30}?) ?IN FORCE AS OF (.*)/;
const TIME_LINE = /^\d{6}Z/;
const WHOLE_TIME_LINE = /^\d{6}Z [A-Z]{3} \d\d$/;
const ROUTING_LINE = /^(?:MSGID|RMKS)\//;

/** Cuts a daily memorandum into messages at their reference lines, as many have no blank line between them. */
export function splitMemorandum(text: string, series: Series, nowMs: number): Memorandum {
  const [heading, ...lines] = linesOf(text);
  const [, named, asOf = ""] = HEADING.exec(heading?.text.trim().replace(/\s+/g, " ") ?? "") ?? [];
  const asOfMs = readPastTime(asOf, nowMs);
  const messages = asOfMs === undefined ? [] : splitMessages(lines, asOfMs);
  // The heading sometimes lacks the series. Then the messages must show that this is the right file.
  const isOfSeries = named === series || messages.some(({ reference }) => reference?.series === series);
  if (asOfMs === undefined || !isOfSeries)
    throw new Failure("unreadable", "answered with something other than the memorandum");
  // Even a quiet series has its bulletin of warnings in force.
  if (messages.length === 0) throw new Failure("unreadable", "the memorandum has no messages");
  return { asOfMs, messages };
}

function linesOf(text: string): Line[] {
  const lines = text.split("\n").map((line) => (ROUTING_LINE.test(line) ? "" : line.trimEnd()));
  return lines.flatMap((text, index) => (text ? [{ text, followsGap: lines[index - 1] === "" }] : []));
}

function splitMessages(lines: readonly Line[], asOfMs: number): RawMessage[] {
  const messages: RawMessage[] = [];
  let body: string[] = [];
  for (const [index, line] of lines.entries()) {
    const timeLine = isIssueTime(body) ? lines[index - 1] : undefined;
    // After a line that ends in "CANCEL", the next line names the cancelled message and does not start a new one.
    if (body.at(-1)?.endsWith("CANCEL") || !startsMessage(line, timeLine)) {
      body.push(line.text);
      continue;
    }
    if (timeLine) body.pop();
    const { reference, rest } = readReferenceLine(line.text, timeLine?.text, asOfMs) ?? {};
    body = rest ? [rest] : [];
    messages.push({ reference, timeLine: timeLine?.text, lines: body });
  }
  return messages;
}

/** A looser match is accepted when the line is clearly separated from the text before it. */
function startsMessage({ text, followsGap }: Line, timeLine: Line | undefined): boolean {
  if (isReferenceLine(text)) return true;
  if (!timeLine) return followsGap && isBareReference(text);
  return beginsLikeReference(text) || (timeLine.followsGap && WHOLE_TIME_LINE.test(timeLine.text));
}

/** Whether the last line is the next message's time, and not the wrapped end of this one's expiry. */
function isIssueTime(lines: readonly string[]): boolean {
  return TIME_LINE.test(lines.at(-1) ?? "") && !/THIS (?:MSG|MESSAGE)$/.test(lines.at(-2) ?? "");
}
