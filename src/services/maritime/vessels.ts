import { DAY_MS, isoSecond, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { whyNotConfigured } from "../../feeds/load.js";
import type { Box } from "../../geo/box.js";
import { PRESENT_MS } from "../../models/ais/census.js";
import { type Traffic, zonesIn } from "../../models/ais/traffic.js";
import { aisstream, aisstreamKey } from "../../providers/aisstream/index.js";
import { balticTraffic, digitraffic } from "../../providers/digitraffic/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps, Stream } from "../../request/domain.js";
import { Failure } from "../../upstream/failure.js";
import type { Provider } from "../../upstream/provider.js";
import { type Bulletin, readBulletin } from "./bulletins.js";
import { Station } from "./station.js";

const FRESH_MS = 3 * MINUTE_MS;

export const worldStream: Stream = {
  id: "aisstream/stream",
  provider: aisstream,
  needs: [aisstreamKey],
  async recordOf(store) {
    const { traffic, trouble, dataAtMs, partial, writtenAtMs = 0 } = (await readBulletin(store)) ?? {};
    const atMs = traffic?.atMs ?? 0;
    return {
      good: traffic && { atMs, freshUntilMs: atMs + FRESH_MS, keptUntilMs: atMs + DAY_MS, dataAtMs, partial },
      failing: trouble ? [{ key: "", atMs: writtenAtMs, cause: trouble.message }] : [],
    };
  },
};

type ReadTraffic = (context: RequestContext, box: Box | undefined) => Promise<{ traffic: Traffic; provider: Provider }>;

/** The world's traffic while it is under half an hour old, then the Baltic's, then the world's of the last day. */
export function trafficReader(deps: Deps): ReadTraffic {
  const unconfigured = whyNotConfigured(worldStream, deps.settings);
  const station = unconfigured ? undefined : new Station(deps);
  deps.onClose(() => station?.close());

  return async (context, box) => {
    // Half of the wait, so that the fallback has a chance.
    const bulletin = await station?.read(deps.timing.coldWaitMs / 2);
    const failure = unconfigured ? new Failure("not_configured", unconfigured) : failureOf(bulletin, context.nowMs);
    const world = bulletin?.traffic;
    const ageMs = context.nowMs - (world?.atMs ?? 0);
    const baltic = ageMs < PRESENT_MS ? undefined : (await context.read(balticTraffic, null)).value?.traffic;
    // The stand-in is no better when it is older still, or does not see the box.
    const isBalticBetter = baltic && baltic.atMs > (world?.atMs ?? 0) && zonesIn(baltic, box).total > 0;
    if (world && ageMs < DAY_MS && !isBalticBetter) {
      const note = "Its receivers are on land, mostly in Europe and North America. No zone can mean no coverage";
      context.report(aisstream, {
        fetchedAtMs: world.atMs,
        dataAtMs: bulletin.dataAtMs,
        partial: bulletin.partial,
        failure,
        note,
      });
      return { traffic: world, provider: aisstream };
    }
    context.report(aisstream, { failure });
    if (!baltic) throw context.toUnavailableError();
    return { traffic: baltic, provider: digitraffic };
  };
}

function failureOf(bulletin: Bulletin | undefined, nowMs: number): Failure | undefined {
  const { trouble, traffic } = bulletin ?? {};
  if (trouble)
    return new Failure(trouble.kind, trouble.message, { retryAfterMs: Math.max(trouble.retryAtMs - nowMs, SECOND_MS) });
  if (traffic && nowMs - traffic.atMs < FRESH_MS) return undefined;
  const message = traffic ? `no position has arrived since ${isoSecond(traffic.atMs)}` : "no position has arrived yet";
  return new Failure("warming_up", message, { retryAfterMs: 5 * SECOND_MS });
}
