import type { Box } from "../geo/box.js";
import { PRESENT_MS } from "../models/ais/census.js";
import { type VesselTraffic, zonesIn } from "../models/ais/traffic.js";
import { aisstream, worldTraffic } from "../providers/aisstream/index.js";
import { balticTraffic, digitraffic } from "../providers/digitraffic/index.js";
import type { RequestContext } from "../request/context.js";
import type { Provider } from "../upstream/provider.js";

export const vesselProviders: readonly Provider[] = [aisstream, digitraffic];

/** The world's traffic while it is under half an hour old, then the Baltic's, then the world's of the last day. */
export async function readVesselTraffic(
  context: RequestContext,
  box: Box | undefined,
): Promise<{ traffic: VesselTraffic; provider: Provider }> {
  const recent = await context.readStream(worldTraffic, { newerThanMs: context.nowMs - PRESENT_MS });
  if (recent.value) return { traffic: recent.value, provider: aisstream };

  const baltic = (await context.read(balticTraffic, null)).value?.traffic;
  // The fallback is no better when it is older still, or does not cover the box.
  const newerThanMs = baltic && zonesIn(baltic, box).total > 0 ? baltic.atMs : 0;
  const older = recent.isTooOld ? await context.readStream(worldTraffic, { newerThanMs }) : undefined;
  if (older?.value) return { traffic: older.value, provider: aisstream };
  if (!baltic) throw context.toUnavailableError();
  return { traffic: baltic, provider: digitraffic };
}
