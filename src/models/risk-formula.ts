// The instability score. Any change to its results needs a new version, as stored days are compared by version.
import { round, sum } from "../base/numbers.js";

export const FORMULA_VERSION = 2;

/** That version and all before it, newest first. */
export const versionsUpTo = (version: number): number[] => Array.from({ length: version }, (_, age) => version - age);

const WEIGHTS = {
  armed_reports: 0.3,
  deaths: 0.25,
  displacement: 0.15,
  outages: 0.15,
  protest_reports: 0.1,
  military_flights: 0.05,
} as const;

export type ComponentName = keyof typeof WEIGHTS;

export const COMPONENT_NAMES = Object.keys(WEIGHTS) as ComponentName[];

export interface Measure {
  /** From 0 to 100. */
  score: number;
  weight: number;
}

export type Measures = Partial<Record<ComponentName, Measure>>;

/** A country with fewer articles gets no news components. */
export const MIN_ARTICLES = 3;
/** Each country starts with this many articles at the world's rate, so that no one report moves its score 10 points. */
const PRIOR_ARTICLES = 100;
/** The weight of one complete conflict input. */
export const MIN_RELIABLE_COVERAGE = WEIGHTS.deaths;
/** With less, more of the score is unknown than known, and the evidence is thin. */
export const ENOUGH_COVERAGE = 0.5;
/** Components that measure stress on a country, and not conflict itself. */
const INDIRECT_COMPONENTS: readonly string[] = ["displacement", "outages", "military_flights"];
/** The share of a country's articles that scores 100. In countries at war, 6 to 25 % report armed violence. */
const FULL_SHARE = { armed_reports: 0.1, protest_reports: 0.05 };
const FULL_DEATHS = 1000;
const FULL_DISPLACED_SHARE = 0.25;
const FULL_FOREIGN_AIRCRAFT = 10;
const OUTAGE_SCORES = { none: 0, partial: 25, major: 60, total: 100 };

function measure(name: ComponentName, fraction: number, trust = 1): Measure {
  return { score: round(100 * Math.min(fraction, 1), 1), weight: round(WEIGHTS[name] * trust, 3) };
}

/** A share, not a count, so that heavy news coverage alone does not raise a score. */
export function reportsMeasure(
  name: keyof typeof FULL_SHARE,
  articles: number,
  ofArticles: number,
  worldShare: number,
): Measure {
  const share = (articles + PRIOR_ARTICLES * worldShare) / (ofArticles + PRIOR_ARTICLES);
  return measure(name, share / FULL_SHARE[name], ofArticles / (ofArticles + PRIOR_ARTICLES));
}

export const deathsMeasure = (deaths: number): Measure =>
  measure("deaths", Math.log1p(deaths) / Math.log1p(FULL_DEATHS));

export const displacementMeasure = (displaced: number, population: number): Measure =>
  measure("displacement", Math.sqrt(displaced / population / FULL_DISPLACED_SHARE));

export const outageMeasure = (worst: keyof typeof OUTAGE_SCORES): Measure =>
  measure("outages", OUTAGE_SCORES[worst] / 100);

export const flightsMeasure = (foreign: number): Measure =>
  measure("military_flights", foreign / FULL_FOREIGN_AIRCRAFT);

export const coverageOf = (measures: readonly Measure[]): number => round(sum(measures.map(({ weight }) => weight)), 3);

/** The weighted mean of the known components. */
export function combine(measures: readonly Measure[]): number {
  return round(sum(measures.map(({ score, weight }) => score * weight)) / sum(measures.map(({ weight }) => weight)), 1);
}

/** The score if every unknown component were 0, and if every one were 100. */
export function boundsOf(score: number, coverage: number): { scoreLow: number; scoreHigh: number } {
  return { scoreLow: round(score * coverage, 1), scoreHigh: round(score * coverage + 100 * (1 - coverage), 1) };
}

/**
 * Scales indirect components by the conflict coverage. Otherwise one cable fault could rank a quiet island with wars.
 */
export function withAdjustedWeights<Known extends Measures>(measures: Known): Known {
  const trust = Math.min(
    coverageOf([measures.armed_reports ?? [], measures.deaths ?? []].flat()) / MIN_RELIABLE_COVERAGE,
    1,
  );
  const entries = Object.entries(measures).map(([name, part]) => [
    name,
    INDIRECT_COMPONENTS.includes(name) ? { ...part, weight: round(part.weight * trust, 3) } : part,
  ]);
  return Object.fromEntries(entries);
}

/** Working internet and no refugees do not show that a country is at peace. */
export const isScorable = (measures: Measures): boolean => !!(measures.armed_reports ?? measures.deaths);

/** Points gained over the components that both days have, so that a provider's outage is not taken for a trend. */
export function changeSince(before: Partial<Record<ComponentName, number>>, now: Measures): number | undefined {
  const shared = (Object.entries(now) as [ComponentName, Measure][]).flatMap(([name, { score, weight }]) =>
    before[name] === undefined ? [] : [[name, { score: score - before[name], weight }] as const],
  );
  return isScorable(Object.fromEntries(shared)) ? combine(shared.map(([, change]) => change)) : undefined;
}
