import { DAY_MS, isoSecond, MINUTE_MS } from "../../base/time.js";
import type { StreamSample } from "../../feeds/stream.js";
import { emptyBaseline, SAMPLES_NEEDED, type TrafficBaseline, updateBaseline } from "../../models/ais/baseline.js";
import { takeCensus } from "../../models/ais/census.js";
import type { VesselPosition } from "../../models/ais/position.js";
import { isSpell } from "../../sandbox/sample.js";
import { fleet, QUEUE_AT_PANAMA, QUEUE_AT_SUEZ, SILENT_AT_HORMUZ, WORLD } from "../../sandbox/vessels.js";

/** A position as AISStream sends it. */
export function positionFrame({ mmsi, latitude, longitude, heardAtMs, isUnderWay }: VesselPosition): string {
  return JSON.stringify({
    Message: {
      PositionReport: {
        Latitude: latitude,
        Longitude: longitude,
        Sog: isUnderWay ? 11.5 : 0,
        UserID: mmsi,
        Valid: true,
      },
    },
    MessageType: "PositionReport",
    MetaData: {
      MMSI: mmsi,
      ShipName: "SAMPLE",
      time_utc: isoSecond(heardAtMs).replace("T", " ").replace("Z", " +0000 UTC"),
    },
  });
}

export const streamSample: StreamSample<TrafficBaseline> = {
  /** A baseline takes a day to learn, so the sandbox brings a week's, of its fleet without disruptions. */
  async state(nowMs) {
    const census = await takeCensus(fleet(WORLD, 200_000_000, nowMs), nowMs, DAY_MS);
    let baseline = emptyBaseline();
    for (let samples = 0; samples < SAMPLES_NEEDED * 7; samples++)
      baseline = updateBaseline({ ...baseline, learnedAtMs: 0 }, census);
    return baseline;
  },

  /** The whole fleet, at first after a day of reception. */
  frames(sinceMs, nowMs) {
    const positions: VesselPosition[] = [];
    // One vessel, heard all along, shows that the stream had no break.
    for (let atMs = sinceMs ?? nowMs - DAY_MS; atMs < nowMs; atMs += 2 * MINUTE_MS)
      positions.push(...fleet([[52.3, 3.6, 1]], 230_000_000, atMs));
    positions.push(
      ...fleet(SILENT_AT_HORMUZ, 210_000_000, nowMs - 45 * MINUTE_MS),
      ...fleet(WORLD, 200_000_000, nowMs),
      ...fleet(QUEUE_AT_SUEZ, 220_000_000, nowMs),
      ...fleet(isSpell("queue", nowMs) ? QUEUE_AT_PANAMA : [], 240_000_000, nowMs),
    );
    return positions.map((position) => ({ text: positionFrame(position), receivedAtMs: position.heardAtMs }));
  },
};
