import type { DisplacementSummary } from "../../../gen/worldmon/displacement/v1/displacement_pb.js";
import type { InternetOutage } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { ApiError } from "../../base/errors.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { type Archive, readArchive } from "../../datasets/gdelt-archive.js";
import { militaryFlightFeeds } from "../../datasets/military-flights.js";
import { type MonthlyRelease, readNewestRelease } from "../../datasets/ucdp-releases.js";
import type { Feed } from "../../feeds/feed.js";
import type { MilitarySnapshot } from "../../models/aircraft/military.js";
import { iodaOutages } from "../../providers/ioda/index.js";
import { unhcrDisplacement } from "../../providers/unhcr/index.js";
import { type IndicatorValue, worldBankLatest } from "../../providers/world-bank/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";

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

async function readAircraft(context: RequestContext): Promise<RiskInputs["aircraft"]> {
  const attempts = militaryFlightFeeds.map((feed) => ({
    provider: feed.provider,
    async answer(attempt: RequestContext) {
      const snapshot = await readRecent(attempt, feed, 2 * HOUR_MS);
      if (!snapshot) throw attempt.toUnavailableError();
      return { provider: feed.provider.id, snapshot };
    },
  }));
  // The error reflects every source that the request has read, so it can have any code.
  return context
    .firstOf(attempts)
    .catch((error: unknown) => (error instanceof ApiError ? undefined : Promise.reject(error)));
}

export async function readRiskInputs(context: RequestContext, deps: Deps): Promise<RiskInputs> {
  const [archive, release, displacement, populations, outages, aircraft] = await Promise.all([
    readArchive(context, deps),
    readNewestRelease(context),
    context.read(unhcrDisplacement, null),
    context.read(worldBankLatest, "SP.POP.TOTL"),
    readRecent(context, iodaOutages, DAY_MS),
    readAircraft(context),
  ]);
  return { archive, release, displacement: displacement.value, populations: populations.value, outages, aircraft };
}
