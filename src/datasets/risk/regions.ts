import { create } from "@bufbuild/protobuf";
import {
  type CiiScore,
  StrategicRisk_Level as Level,
  type StrategicRisk,
  StrategicRiskSchema,
  Trend,
} from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { invalid, quoted } from "../../base/errors.js";
import { lazy } from "../../base/lazy.js";
import { round, sum } from "../../base/numbers.js";
import { sortedBy } from "../../base/order.js";
import { regionOf } from "../../geo/borders.js";
import { MIN_RELIABLE_COVERAGE } from "../../models/risk-formula.js";
import { allCountries } from "../../reference/countries.js";
import { findCountry } from "../../reference/written-countries.js";
import { isThin, leadingComponent } from "./summary.js";

const LEADERS = 3;
const TREND_POINTS = 3;

export const regionByCountry = lazy(() => new Map(allCountries().map(({ alpha2 }) => [alpha2, regionOf(alpha2)])));

export function regionNames(): string[] {
  return [...new Set(regionByCountry().values())].flatMap((name) => name ?? []).sort();
}

export function trendOf(points: number | undefined): Trend | undefined {
  if (points === undefined) return undefined;
  return Math.abs(points) < TREND_POINTS ? Trend.STABLE : points > 0 ? Trend.RISING : Trend.FALLING;
}

/** What the request's `region` names. */
export function selectionOf(text: string): { country?: string; region?: string | undefined } | undefined {
  if (!text || text.toLowerCase() === "global") return undefined;
  const spelling = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, "");
  const names = regionNames();
  const region = names.find((name) => spelling(name) === spelling(text));
  // Micronesia is both, and means the region.
  if (region) return { region };
  const country = findCountry(text, "region")?.alpha2;
  if (!country) throw invalid(`region must be a country code or one of ${names.join(", ")}; not ${quoted(text)}.`);
  return { country, region: regionByCountry().get(country) };
}

function factorOf(score: CiiScore, unlisted: readonly CiiScore[]): string {
  const { countryName, combinedScore } = score;
  const tied = unlisted.filter((other) => other.combinedScore === combinedScore).length;
  const tie = tied > 0 ? `, tied with ${tied} not listed` : "";
  const leading = leadingComponent(score);
  const figures = `${combinedScore}${leading ? `, led by ${leading.name}` : ""}`;
  return `${countryName}: ${isThin(score) ? `not enough is known (${figures}, on thin evidence${tie})` : figures + tie}`;
}

/**
 * Starts from the highest score, so calm neighbours do not dilute a war. The next two add up to half the gap to 100.
 */
function regionScore(leaders: readonly number[]): number {
  const [worst = 0, ...others] = leaders.toSorted((a, b) => b - a);
  return round(worst + ((100 - worst) * sum(others)) / 400, 1);
}

function levelOf(score: number): Level {
  return score >= 60 ? Level.CRITICAL : score >= 40 ? Level.HIGH : score >= 20 ? Level.MODERATE : Level.LOW;
}

/** A level is given only when the well-covered countries reach the same one by themselves. */
function reliableLevel(score: number, countries: readonly CiiScore[]): Level | undefined {
  const reliable = countries.filter(({ coverage }) => coverage >= MIN_RELIABLE_COVERAGE).slice(0, LEADERS);
  const level = levelOf(regionScore(reliable.map(({ combinedScore }) => combinedScore)));
  return reliable.length > 0 && level === levelOf(score) ? level : undefined;
}

/** `scores` are highest first. */
export function strategicRisks(
  scores: readonly CiiScore[],
  changes: ReadonlyMap<string, number | undefined>,
): StrategicRisk[] {
  const risks = regionNames().flatMap((region) => {
    const countries = scores.filter((country) => regionByCountry().get(country.region) === region);
    if (countries.length === 0) return [];
    const leaders = countries.slice(0, LEADERS);
    const score = regionScore(leaders.map(({ combinedScore }) => combinedScore));
    const hasTrend = leaders.some((leader) => changes.get(leader.region) !== undefined);
    const before = regionScore(leaders.map((leader) => leader.combinedScore - (changes.get(leader.region) ?? 0)));
    return create(StrategicRiskSchema, {
      region,
      score,
      level: reliableLevel(score, countries),
      factors: leaders.map((leader) => factorOf(leader, countries.slice(LEADERS))),
      trend: trendOf(hasTrend ? score - before : undefined),
    });
  });
  return sortedBy(risks, ({ score, region }) => [-score, region]);
}
