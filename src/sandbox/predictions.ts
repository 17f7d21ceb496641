import { DAY_MS, floorTo, HOUR_MS, isoSecond } from "../base/time.js";
import { drift } from "./drift.js";
import { noise } from "./sample.js";

export function termsOf(
  seed: string,
  nowMs: number,
): { price: number; volume: number; closes: string; updated: string } {
  const hourMs = floorTo(nowMs, HOUR_MS);
  return {
    price: 0.15 + 0.6 * noise(seed) + 0.1 * drift(seed, hourMs / DAY_MS),
    volume: Math.round(2e4 + 3e7 * noise(seed, "volume") ** 4),
    closes: isoSecond(floorTo(nowMs, DAY_MS) + Math.ceil(1 + 200 * noise(seed, "closes")) * DAY_MS),
    updated: isoSecond(hourMs),
  };
}
