import type { Earthquake } from "../../../gen/worldmon/seismology/v1/seismology_pb.js";
import { percentChange, round } from "../../base/numbers.js";
import { DAY_MS, floorTo, isoDate } from "../../base/time.js";
import { displacedFrom, displacedText } from "../../datasets/risk/components.js";
import type { Assessment } from "../../datasets/risk/scores.js";
import { isThin, summaryOf } from "../../datasets/risk/summary.js";
import { countryAt } from "../../geo/borders.js";
import type { ComponentName } from "../../models/risk-formula.js";
import { windowAt } from "../../models/time-windows.js";
import { unhcr } from "../../providers/unhcr/index.js";
import { usgs, usgsEarthquakes } from "../../providers/usgs/index.js";
import { worldBank } from "../../providers/world-bank/index.js";
import { yahooDaily, yahooFinance } from "../../providers/yahoo-finance/index.js";
import { type Country, countryByName } from "../../reference/countries.js";
import { STOCK_INDICES } from "../../reference/stock-indices.js";
import type { RequestContext } from "../../request/context.js";
import { latestVersions } from "../../request/revisions.js";

export const TOPICS = [
  "risk",
  "conflict",
  "displacement",
  "outages",
  "earthquakes",
  "hazards",
  "advisories",
  "markets",
  "headlines",
] as const;

export interface Statement {
  topic: (typeof TOPICS)[number];
  text: string;
  providers: string[];
  url?: string;
}

const TOPIC_OF: Record<ComponentName, Statement["topic"]> = {
  armed_reports: "conflict",
  protest_reports: "conflict",
  deaths: "conflict",
  military_flights: "risk",
  displacement: "displacement",
  outages: "outages",
};

/** Equal scores have no order, so a tie is given no rank. */
function rankText(score: number, scores: Assessment["scores"]): string {
  const higher = scores.filter(({ combinedScore }) => combinedScore > score).length;
  const tied = scores.filter(({ combinedScore }) => combinedScore === score).length - 1;
  return tied === 0
    ? `rank ${higher + 1} of ${scores.length} countries`
    : `tied with ${tied} more of ${scores.length} countries and below ${higher}`;
}

export function displacementFacts({ alpha2 }: Country, { components, displacement }: Assessment): Statement[] {
  const counts = displacement?.countries.find(({ code }) => code === alpha2);
  // With a population, the count is among the score's facts.
  if (!displacement || !counts || components.get(alpha2)?.displacement) return [];
  const text = `${displacedText(displacedFrom(counts), displacement.year)}.`;
  return [{ topic: "displacement", text, providers: [unhcr.id] }];
}

export function riskFacts({ alpha2 }: Country, { components, scores }: Assessment): Statement[] {
  const facts = Object.values(components.get(alpha2) ?? {}).map(({ name, evidence, provider }) => ({
    topic: TOPIC_OF[name],
    text: `${evidence}.`,
    providers: name === "displacement" ? [provider, worldBank.id] : [provider],
  }));
  const score = scores.find(({ region }) => region === alpha2);
  if (!score) return facts;
  const text = isThin(score)
    ? summaryOf(score)
    : `Its instability score is ${score.combinedScore} of 100, ${rankText(score.combinedScore, scores)}, with ${round(score.coverage * 100, 0)} % coverage of the inputs; with the rest it could lie from ${score.scoreLow} to ${score.scoreHigh}.`;
  return [{ topic: "risk", text, providers: [...new Set(facts.flatMap(({ providers }) => providers))] }, ...facts];
}

const MIN_MAGNITUDE = 4.5;
const MAX_QUAKES = 3;

/** An epicentre at sea belongs to the country that USGS names it after. */
function countryOfQuake({ location, place }: Earthquake): string | undefined {
  return ((location && countryAt(location)) ?? countryByName(place.replace(/^.*(, | of )| region$/g, "")))?.alpha2;
}

export async function earthquakeFacts({ alpha2 }: Country, context: RequestContext): Promise<Statement[]> {
  const fromMs = floorTo(context.nowMs, DAY_MS) - 7 * DAY_MS;
  const windows = [windowAt(context.nowMs, 8 * DAY_MS, context.nowMs)];
  for (let [last] = windows; last && last.startMs > fromMs; last = windows.at(-1))
    windows.push(windowAt(last.startMs - 1, 8 * DAY_MS, context.nowMs));
  const readings = await Promise.all(
    windows.map((window) => context.read(usgsEarthquakes, { ...window, minMagnitude: MIN_MAGNITUDE })),
  );
  const quakes = latestVersions(readings)
    .filter(
      (quake) =>
        quake.occurredAt >= fromMs && (quake.magnitude ?? 0) >= MIN_MAGNITUDE && countryOfQuake(quake) === alpha2,
    )
    .sort((a, b) => (b.magnitude ?? 0) - (a.magnitude ?? 0));
  const fact = (text: string, url = ""): Statement => ({ topic: "earthquakes", text, providers: [usgs.id], url });
  const count = fact(`Earthquakes of magnitude ${MIN_MAGNITUDE} or more since ${isoDate(fromMs)}: ${quakes.length}.`);
  return [
    // Omit the count if part of the week is missing, because it would be too low.
    ...(readings.every(({ value }) => value) ? [count] : []),
    ...quakes
      .slice(0, MAX_QUAKES)
      .map(({ magnitude, occurredAt, place, sourceUrl }) =>
        fact(`Magnitude ${magnitude} on ${isoDate(Number(occurredAt))}: ${place}.`, sourceUrl),
      ),
  ];
}

export async function marketFacts({ alpha2 }: Country, context: RequestContext): Promise<Statement[]> {
  const index = STOCK_INDICES.get(alpha2);
  const chart = index && (await context.read(yahooDaily, { symbol: index.symbol, range: "1mo" })).value;
  // Past closes only: a price that moves each minute would regenerate the brief on every request.
  const bars = chart?.bars.filter(({ day }) => day < chart.day) ?? [];
  const [first, last] = [bars[0], bars.at(-1)];
  const change = percentChange(first?.close, last?.close);
  if (!index || !first || !last || change === undefined) return [];
  const text = `The ${index.name} stock index closed at ${round(last.close, 2)} on ${isoDate(last.day * DAY_MS)}, a change of ${round(change, 1)} % since ${isoDate(first.day * DAY_MS)}.`;
  return [{ topic: "markets", text, providers: [yahooFinance.id] }];
}
