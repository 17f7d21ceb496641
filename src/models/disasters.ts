import { Disaster_Type as Type } from "../../gen/worldmon/hazard/v1/disasters_pb.js";
import { DAY_MS } from "../base/time.js";

export type DisasterType = Type.FLOOD | Type.VOLCANO | Type.DROUGHT;

/** Providers announce no end, so one is assumed after this long without data. Droughts are assessed every 10 days. */
export const QUIET_MS: Record<DisasterType, number> = {
  [Type.FLOOD]: 4 * DAY_MS,
  [Type.VOLCANO]: 4 * DAY_MS,
  [Type.DROUGHT]: 14 * DAY_MS,
};

/** About 16 KB of GeoJSON. */
export const MAX_AREA_POSITIONS = 1000;

/** For `ended_at`: the time of the last data once it is `quietMs` old, and 0 until then. */
export function endAfterQuiet(observedAtMs: number, quietMs: number, nowMs: number): bigint {
  return nowMs - observedAtMs > quietMs ? BigInt(observedAtMs) : 0n;
}

/** GDACS numbers each type of event separately. */
export function gdacsId(eventType: string, eventId: number | string): string {
  return `gdacs-${eventType}-${eventId}`;
}
