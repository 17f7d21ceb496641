import { DAY_MS, isoSecond, MINUTE_MS } from "../../base/time.js";
import type { Aggregator } from "../../feeds/stream.js";
import { type TrafficBaseline, updateBaseline } from "../../models/ais/baseline.js";
import { PRESENT_MS, takeCensus } from "../../models/ais/census.js";
import type { VesselPosition } from "../../models/ais/position.js";
import { trafficOf, type VesselTraffic } from "../../models/ais/traffic.js";
import { VesselTable } from "../../models/ais/vessel-table.js";

/** By then, even vessels at anchor have reported twice. */
const WARM_UP_MS = 6 * MINUTE_MS;
const COVERAGE = "Its receivers are on land, mostly in Europe and North America. An empty answer can mean no coverage";

/** Keeps each vessel's last position, and counts them against the baseline, which learns only from complete counts. */
export function createAggregator(): Aggregator<{ position: VesselPosition }, VesselTraffic, TrafficBaseline> {
  const table = new VesselTable();
  return {
    add: ({ position }) => table.put(position),
    async summarize({ atMs, sinceMs, isDegraded }, baseline) {
      const listenedMs = atMs - Math.max(sinceMs, table.evictedUpToMs);
      const census = await takeCensus(table.sweep(atMs - DAY_MS), atMs, listenedMs);
      const partial = [
        listenedMs < WARM_UP_MS && `Counts are low, as listening began or resumed at ${isoSecond(atMs - listenedMs)}`,
        table.evictedUpToMs > atMs - PRESENT_MS && "Counts are low, as there are more vessels than can be held",
      ]
        .filter(Boolean)
        .join(". ");
      const state = partial || isDegraded ? baseline : updateBaseline(baseline, census);
      const positions = await table.heardSince(atMs - PRESENT_MS);
      return { value: { ...trafficOf(census, baseline), positions }, note: COVERAGE, partial, state };
    },
  };
}
