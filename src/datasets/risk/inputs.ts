import type { DisplacementSummary } from "../../../gen/worldmon/displacement/v1/displacement_pb.js";
import type { InternetOutage } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { ApiError } from "../../base/errors.js";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import type { Feed } from "../../feeds/feed.js";
import type { MilitarySnapshot } from "../../models/aircraft/military.js";
import { iodaOutages } from "../../providers/ioda/index.js";
import { unhcrDisplacement } from "../../providers/unhcr/index.js";
import { type IndicatorValue, worldBankLatest } from "../../providers/world-bank/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import type { SourceReport } from "../../request/source-report.js";
import { type Archive, readArchive } from "../gdelt-archive.js";
import { militaryFlightFeeds } from "../military-flights.js";
import { type MonthlyRelease, readNewestRelease } from "../ucdp-releases.js";

/** Each is undefined when its provider gave nothing usable. */
export interface RiskInputs {
  archive?: Archive | undefined;
  release?: MonthlyRelease | undefined;
  displacement?: DisplacementSummary | undefined;
  populations?: readonly IndicatorValue[] | undefined;
  outages?: readonly InternetOutage[] | undefined;
  aircraft?: { provider: string; snapshot: MilitarySnapshot } | undefined;
}

/** Ignores a snapshot older than `maxAgeMs`, which would wrongly suggest that nothing is happening now. */
async function readRecent<Value>(
  context: RequestContext,
  feed: Feed<null, Value>,
  maxAgeMs: number,
): Promise<Value | undefined> {
  const { value, fetchedAtMs } = await context.read(feed, null);
  if (fetchedAtMs === undefined || context.nowMs - fetchedAtMs <= maxAgeMs) return value;
  context.note(feed.provider, "Its last copy is too old to be used");
  return undefined;
}

/** The last fresh snapshot of each network, with the sources that it was read under. */
export type KeptAircraft = Map<string, { periodMs: number; aircraft: RiskInputs["aircraft"]; report: SourceReport }>;

/** Every change of a score stores all countries again, so one snapshot serves for this long. */
const AIRCRAFT_PERIOD_MS = 15 * MINUTE_MS;

async function readAircraft(context: RequestContext, kept: KeptAircraft): Promise<RiskInputs["aircraft"]> {
  const periodMs = floorTo(context.nowMs, AIRCRAFT_PERIOD_MS);
  const attempts = militaryFlightFeeds.map((feed) => ({
    provider: feed.provider,
    async answer(attempt: RequestContext) {
      const last = kept.get(feed.id);
      if (last?.periodMs === periodMs) {
        attempt.sourceReport.merge(last.report, true);
        return last.aircraft;
      }
      const snapshot = await readRecent(attempt, feed, 2 * HOUR_MS);
      if (!snapshot) throw attempt.toUnavailableError();
      const aircraft = { provider: feed.provider.id, snapshot };
      if (!attempt.sourceReport.degraded) kept.set(feed.id, { periodMs, aircraft, report: attempt.sourceReport });
      return aircraft;
    },
  }));
  // The error reflects every source that the request has read, so it can have any code.
  return context
    .firstOf(attempts)
    .catch((error: unknown) => (error instanceof ApiError ? undefined : Promise.reject(error)));
}

export async function readRiskInputs(context: RequestContext, deps: Deps, kept: KeptAircraft): Promise<RiskInputs> {
  const [archive, release, displacement, populations, outages, aircraft] = await Promise.all([
    readArchive(context, deps),
    readNewestRelease(context),
    context.read(unhcrDisplacement, null),
    context.read(worldBankLatest, "SP.POP.TOTL"),
    readRecent(context, iodaOutages, DAY_MS),
    readAircraft(context, kept),
  ]);
  return { archive, release, displacement: displacement.value, populations: populations.value, outages, aircraft };
}
