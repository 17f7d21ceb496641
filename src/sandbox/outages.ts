import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "../base/time.js";
import { noise, pick } from "./sample.js";

interface SampleOutage {
  country: string;
  startMs: number;
  endMs: number;
  dropPercent: number;
}

const COUNTRIES = ["SD", "IQ", "CU", "MM", "HT", "SY", "PK", "VE", "GA", "TO", "YE", "NE"];
const SLOT_MS = 12 * HOUR_MS;

/** One outage in each half day. Every other one outlasts a day, so that one is always going on. */
export function outagesBetween(fromMs: number, untilMs: number): SampleOutage[] {
  const outages: SampleOutage[] = [];
  for (let slotMs = floorTo(untilMs, SLOT_MS); slotMs > fromMs - 2 * DAY_MS; slotMs -= SLOT_MS) {
    const slot = slotMs / SLOT_MS;
    const startMs = slotMs + Math.floor(noise("start", slot) * 36) * 10 * MINUTE_MS;
    const endMs = startMs + (slot % 2 === 0 ? 31 : 1 + Math.floor(noise("length", slot) * 4)) * HOUR_MS;
    const country = COUNTRIES.at(slot % COUNTRIES.length) as string;
    if (startMs < untilMs && endMs >= fromMs)
      outages.push({ country, startMs, endMs, dropPercent: pick([18, 35, 62, 97], "drop", slot) });
  }
  return outages;
}
