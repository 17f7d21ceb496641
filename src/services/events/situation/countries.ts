// What a situation says of whole countries: which ones the area touches, their risk, and travel advice.
import { create } from "@bufbuild/protobuf";
import { Event_Kind } from "../../../../gen/worldmon/events/v1/event_pb.js";
import { type SituationRisk, SituationRiskSchema } from "../../../../gen/worldmon/events/v1/situation_pb.js";
import type { TravelAdvisory } from "../../../../gen/worldmon/intelligence/v1/advisories_pb.js";
import type { CiiScore } from "../../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { sortedBy } from "../../../base/order.js";
import { Slice } from "../../../base/slices.js";
import type { Area } from "../../../datasets/area.js";
import { scanEvents } from "../../../datasets/events/scan.js";
import { UNSCORED } from "../../../datasets/risk/summary.js";
import { countriesWithin } from "../../../geo/borders.js";
import { cover } from "../../../geo/cover.js";
import { worldBank } from "../../../providers/world-bank/index.js";
import { allCountries, countryByCode } from "../../../reference/countries.js";
import type { EventHistory } from "../../../store/history.js";
import { MAX_TESTED } from "./events.js";

export const nameOf = (alpha2: string): string => countryByCode(alpha2)?.name ?? alpha2;

/** Up to `limit` countries that the areas touch: the place's own, then by score. Only their outlines are loaded. */
export async function countriesOf(
  areas: readonly Area[] | undefined,
  scores: readonly CiiScore[],
  limit: number,
): Promise<string[]> {
  const own = areas?.flatMap(({ place }) => place?.country ?? []) ?? [];
  const near = areas
    ? cover(areas.flatMap(({ boxes }) => boxes)).flatMap(countriesWithin)
    : allCountries().map(({ alpha2 }) => alpha2);
  const known = new Map(scores.map((score) => [score.region, score.thinEvidence ? -1 : score.combinedScore]));
  const candidates = sortedBy([...new Set([...own, ...near])], (alpha2) => [
    areas?.length === 1 && own.includes(alpha2) ? Number.NEGATIVE_INFINITY : -(known.get(alpha2) ?? -1),
    alpha2,
  ]);
  const found: string[] = [];
  const slice = new Slice();
  for (const alpha2 of candidates) {
    const whole = { countries: [alpha2], nationwide: true, geometry: "" };
    if (!areas || own.includes(alpha2) || areas.some((area) => area.distanceKm(whole) !== undefined))
      found.push(alpha2);
    if (found.length === limit) break;
    if (slice.spent()) await slice.next();
  }
  return found;
}

export function riskOf(country: string, scores: readonly CiiScore[], withEvidence: boolean): SituationRisk {
  const score = scores.find(({ region }) => region === country);
  const components = score?.components ?? [];
  const providers = components.flatMap(({ name, provider }) =>
    name === "displacement" ? [provider, worldBank.id] : provider,
  );
  return create(SituationRiskSchema, {
    country,
    countryName: nameOf(country),
    summary: score?.summary ?? UNSCORED,
    ...(score && !score.thinEvidence && { score: score.combinedScore, trend: score.trend }),
    evidence: withEvidence ? components.map(({ evidence, provider }) => `${evidence} (${provider}).`) : [],
    providers: [...new Set(providers)],
  });
}

/** The warnings that were in force at a past time. Advice that warns of nothing is not recorded. */
export async function recordedAdvisories(
  history: EventHistory,
  countries: readonly string[],
  asOfMs: number,
): Promise<TravelAdvisory[]> {
  const scan = { kinds: [Event_Kind.TRAVEL_ADVISORY], countries, period: { startMs: asOfMs, endMs: asOfMs }, asOfMs };
  const { matches } = await scanEvents(history, scan, { size: MAX_TESTED, budget: MAX_TESTED });
  return matches.flatMap(({ stored }) => stored.event.advisory ?? []);
}
