import { round } from "../base/numbers.js";
import { HOUR_MS } from "../base/time.js";
import { type Point, wrapLongitude } from "../geo/geometry.js";
import { isSpell, noise } from "./sample.js";

type Squadron = [firstAddress: number, callsign: string, designator: string, count: number, lat: number, lon: number];

/** Invented aircraft, each circling the point of its row. */
const MILITARY: readonly Squadron[] = [
  [0xae1234, "RCH", "C17", 3, 49.4, 7.6],
  [0xae2200, "DEMO", "K35R", 2, 52.6, 1.4],
  [0x43c700, "RRR", "EUFI", 2, 52.9, 1.2],
  [0x4d03c0, "NATO", "E3TF", 1, 52.3, 21.5],
  [0x3f5500, "GAF", "A400", 1, 54.5, 23.5],
  [0x3b7700, "FNY", "ATLA", 1, 41.5, 6],
  [0xae3300, "DEMO", "K35R", 3, 26.2, 52.3],
  [0x43c800, "RRR", "R135", 1, 33.6, 33.4],
  [0xae4400, "CNV", "P8", 2, 24.5, 126],
  [0x7cf900, "ASY", "C30J", 1, -13, 131],
  [0xae4500, "RCH", "C5M", 1, 20, 179.9],
  [0xae5500, "DEMO", "TEX2", 4, 30.6, -87.2],
  [0xae5600, "PAT", "H60", 1, 38.7, -77.2],
  [0xc2b100, "CFC", "C30J", 1, 69, -105],
  [0xe40100, "FAB", "E390", 1, -15.8, -47.9],
  [0x3b7800, "CTM", "C130", 1, 10.5, 42.5],
];

/** It flies on some days, and raises its theater's posture. */
const EXERCISE: Squadron = [0xae6600, "DEMO", "K35R", 8, 25.2, 53.5];

const CIVIL: readonly Squadron[] = [
  [0x400a00, "SMP", "A320", 8, 51.4, -0.4],
  [0x3c5000, "XMP", "A321", 8, 50, 8.6],
  [0x394000, "SMP", "A20N", 4, 48.9, 2.5],
  [0xa10000, "XMP", "B738", 8, 40.6, -74.8],
  [0xa20000, "SMP", "B739", 5, 34.2, -118],
  [0x896100, "XMP", "B77W", 4, 25.2, 55.4],
  [0x850000, "SMP", "B789", 4, 35.5, 139.8],
  [0x7c1000, "XMP", "B738", 3, -33.9, 151.2],
  [0xe48000, "SMP", "A320", 3, -23.4, -46.5],
];

export interface SampleAircraft extends Point {
  hex: string;
  callsign: string;
  designator: string;
  military: boolean;
  altitudeFt: number;
  speedKt: number;
  track: number;
}

export function sampleSky(nowMs: number): SampleAircraft[] {
  return [...MILITARY, ...(isSpell("exercise", nowMs) ? [EXERCISE] : []), ...CIVIL].flatMap((squadron) => {
    const [firstAddress, prefix, designator, count, latitude, longitude] = squadron;
    const military = !CIVIL.includes(squadron);
    return Array.from({ length: count }, (_, index) => {
      const hex = (firstAddress + index).toString(16).padStart(6, "0");
      const turn = (noise(hex) + (2 * nowMs) / HOUR_MS) % 1;
      const radiusDegrees = (military ? 0.3 : 1.5) * (0.4 + 0.6 * noise(hex, "radius"));
      return {
        hex,
        callsign: `${prefix}${100 + Math.floor(noise(hex, "number") * 900)}`,
        designator,
        military,
        latitude: round(latitude + radiusDegrees * Math.cos(turn * 2 * Math.PI), 4),
        longitude: round(wrapLongitude(longitude + radiusDegrees * Math.sin(turn * 2 * Math.PI)), 4),
        altitudeFt: designator === "H60" ? 1500 : 12_000 + 1000 * Math.floor(noise(hex, "level") * 24),
        speedKt: designator === "H60" ? 120 : 250 + Math.floor(noise(hex, "speed") * 200),
        track: round((turn * 360 + 90) % 360, 1),
      };
    });
  });
}
