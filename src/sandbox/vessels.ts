// The invented fleet that both AIS providers report.

import type { VesselPosition } from "../models/ais/position.js";
import { noise } from "./sample.js";

type Waters = readonly [latitude: number, longitude: number, vessels: number];

export const BALTIC: readonly Waters[] = [
  [59.8, 24.6, 40],
  [59.7, 20.4, 20],
  [60.1, 27.4, 15],
  [63.5, 20.7, 8],
];
export const WORLD: readonly Waters[] = [
  ...BALTIC,
  [51.2, 1.7, 70],
  [52.3, 3.6, 90],
  [35.95, -5.5, 45],
  [37.4, 11.4, 20],
  [41.35, 29.2, 30],
  [29.7, 32.55, 25],
  [12.65, 43.35, 15],
  [26.4, 56.6, 50],
  [5.7, 80.5, 20],
  [1.2, 103.5, 110],
  [24.4, 119.5, 40],
  [31.2, 122.6, 95],
  [34.6, 139.4, 35],
  [-34.2, 151.6, 10],
  [-35.2, 19.6, 15],
  [-24.4, -46.3, 15],
  [8.7, -79.5, 30],
  [28.8, -94.5, 40],
  [40.3, -73.5, 25],
  [33.5, -118.4, 25],
];
export const QUEUE_AT_SUEZ: readonly Waters[] = [[29.7, 32.55, 26]];
export const QUEUE_AT_PANAMA: readonly Waters[] = [[8.7, -79.5, 40]];
export const SILENT_AT_HORMUZ: readonly Waters[] = [[26.4, 56.6, 14]];

export function fleet(waters: readonly Waters[], firstMmsi: number, heardAtMs: number): VesselPosition[] {
  let mmsi = firstMmsi;
  return waters.flatMap(([latitude, longitude, vessels]) =>
    Array.from({ length: vessels }, () => ({
      mmsi: ++mmsi,
      latitude: latitude + (noise("north", mmsi) - 0.5) * 0.3,
      longitude: longitude + (noise("east", mmsi) - 0.5) * 0.4,
      heardAtMs,
      isUnderWay: true,
    })),
  );
}
