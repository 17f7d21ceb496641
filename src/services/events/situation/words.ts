// The sentences of a situation.
import { Event_Kind, Event_Severity } from "../../../../gen/worldmon/events/v1/event_pb.js";
import type { GetSituationResponse, SituationCount } from "../../../../gen/worldmon/events/v1/situation_pb.js";
import { shortened } from "../../../base/errors.js";
import { groupBy } from "../../../base/maps.js";
import { grouped, round, sum } from "../../../base/numbers.js";
import { HOUR_MS } from "../../../base/time.js";
import { counted, listed } from "../../../base/words.js";
import { severityOrMinor } from "../../../datasets/events/selection.js";
import { NOT_ENOUGH } from "../../../datasets/risk/summary.js";
import type { KindCoverage } from "../../../ingest/kind-coverage.js";
import { nameOf } from "./countries.js";
import { type Findings, PARTS, type Part } from "./findings.js";

/** How much a reply may hold. */
export interface Limits {
  events: number;
  countries: number;
  advisories: number;
  /** For a cause of failure. */
  noteLength: number;
}

const PART_NAMES: Readonly<Record<Part, string>> = {
  events: "Events",
  usual: "The usual counts",
  risks: "Risk scores",
  advisories: "Travel advisories",
  people: "Population figures",
};

const kindsText = (rows: readonly { kind: Event_Kind }[]): string =>
  listed(rows.map(({ kind }) => Event_Kind[kind].toLowerCase().replaceAll("_", " ")));

const present = (texts: readonly (string | false | undefined)[]): string[] => texts.flatMap((text) => text || []);

export function areaText({ request, areas }: Findings): string {
  const [area] = areas ?? [];
  if (!areas || !area) return "The world";
  if (request.watchlistId) return "The watchlist's sites";
  const { place, centre, radiusKm } = area;
  const within = place?.type !== "country" && place?.country ? `, ${nameOf(place.country)}` : "";
  const point = centre && `${round(centre.latitude, 4)}, ${round(centre.longitude, 4)}`;
  const name = place ? `${place.name}${within}` : (point ?? (request.geometry ? "The shape" : "The box"));
  return radiusKm > 0 ? `${name}, and ${round(radiusKm, 3)} km round it` : name;
}

/** At least twice the usual, and more than chance would give: three standard deviations of a Poisson count. */
function isUnusual({ started, usual }: SituationCount): boolean {
  return usual !== undefined && started >= Math.max(3, 2 * usual, usual + 3 * Math.sqrt(usual));
}

export function summaryOf({ record, isSample, failures }: Findings, { counts, risks }: GetSituationResponse): string {
  const events = record?.kinds.flatMap(({ matches }) => matches.map(({ stored }) => stored.event)) ?? [];
  const grave = events.filter((event) => severityOrMinor(event) >= Event_Severity.SEVERE).length;
  const unusual = counts.filter(isUnusual);
  const kinds = record?.coverage.length ?? 0;
  const whole = record?.coverage.filter(({ complete }) => complete).length ?? 0;
  const unscored = risks.filter(({ score }) => score === undefined).map(({ countryName }) => countryName);
  const isRiskUnknown = failures.has("risks") || (risks.length > 0 && unscored.length === risks.length);
  const atLeast = record?.kinds.some(({ isCut }) => isCut) ? "At least " : "";
  return present([
    events.length === 0 && (whole < kinds || !record) && `${NOT_ENOUGH} to say that nothing is happening.`,
    isRiskUnknown && `${NOT_ENOUGH} to score the risk${unscored.length > 0 ? ` in ${listed(unscored)}` : ""}.`,
    !record && "Events could not be read.",
    record && events.length === 0 && "No event is on record.",
    events.length > 0 &&
      `${atLeast}${counted(events.length, "event")} on record, ${grave > 0 ? grouped(grave) : "none"} graded severe or extreme.`,
    unusual.length > 0 && `Well above the usual: ${kindsText(unusual)}.`,
    whole < kinds && `${kinds - whole} of ${kinds} kinds of event are not fully covered.`,
    isSample && "This is invented sample data.",
  ]).join(" ");
}

function blindnessOf({ seesArea, gaps }: KindCoverage, { period }: Findings): string {
  if (!seesArea) return "No provider sees all of this area for";
  const [first] = gaps;
  const isAll = first && first.startMs <= period.startMs && first.endMs >= period.endMs;
  return isAll ? "None of the range was recorded for" : "Only part of the range was recorded for";
}

export function notCoveredOf(findings: Findings, reply: GetSituationResponse, limits: Limits): string[] {
  const { request, record, failures, period, momentMs, people, areas, countries } = findings;
  const blind = groupBy(record?.coverage.filter(({ complete }) => !complete) ?? [], (row) =>
    blindnessOf(row, findings),
  );
  const noUsual = findings.usual ? reply.counts.filter(({ usual }) => usual === undefined) : [];
  const unadvised = countries
    .slice(0, limits.countries)
    .filter((country) => findings.advisories?.every((advisory) => !advisory.countries.includes(country)));
  return present([
    ...PARTS.map((part) => {
      const cause = failures.get(part);
      return cause && `${PART_NAMES[part]} could not be read: ${shortened(cause, 2 * limits.noteLength)}`;
    }),
    ...[...blind].map(([blindness, rows]) => `${blindness}: ${kindsText(rows)}.`),
    noUsual.length > 0 &&
      `The record is too short or incomplete to know the usual for: ${noUsual.length === reply.counts.length ? "any kind" : kindsText(noUsual)}.`,
    areas?.some(({ country }) => !country) &&
      "Events that are located only by their country are not matched to a point or shape. Ask for the country too.",
    countries.length === 0 && "The area touches no country, so it has no risk score or travel advice.",
    findings.riskNote && `Risk scores: ${findings.riskNote}`,
    unadvised.length > 0 &&
      `No travel advisory was found on ${listed(unadvised.map(nameOf), "or")}, which does not mean that it is safe.`,
    areas && people && !people.inArea && "The area has too many settlements for its people to be counted.",
    request.asOf !== undefined &&
      "Population figures and the states of event providers are today's. Past travel advice has only recorded warnings.",
    period.endMs < momentMs - HOUR_MS &&
      "Risk scores and travel advice are not those of the range. For those, give its end as as_of.",
    "Providers miss events, and those of MEDIUM confidence are machine-coded or inferred. The coverage of list-events says what each kind misses.",
  ]);
}

export function leftOutOf(
  { record, countries }: Findings,
  reply: GetSituationResponse,
  limits: Limits,
  advisories: number,
): string[] {
  const events = sum(reply.counts.map(({ count }) => count)) - reply.events.length;
  const cut = record?.kinds.filter(({ isCut }) => isCut) ?? [];
  const moreAdvisories = advisories - reply.advisories.length;
  return present([
    events > 0 && `${counted(events, "more event")}, none more severe than those shown. list-events gives them.`,
    cut.length > 0 && `There were too many events to count them all for: ${kindsText(cut)}. Narrow the area or range.`,
    countries.length > limits.countries &&
      "Risk and travel advice for the area's other countries. get-risk-scores and list-travel-advisories give them.",
    moreAdvisories > 0 &&
      `${counted(moreAdvisories, "more advisory", "more advisories")}. list-travel-advisories gives them.`,
    "Events of LOW confidence, which are more often wrong than right.",
  ]);
}
