import { DAY_MS, isoDate } from "../base/time.js";
import { FRED_SERIES, type Frequency } from "../reference/fred-series.js";
import { drift } from "./drift.js";
import { noise } from "./sample.js";

/** A typical value, and how far it swings, as a share. */
const LEVELS: Readonly<Record<string, [level: number, swing: number]>> = {
  GDP: [30_000, 0.05],
  UNRATE: [4.4, 0.3],
  FEDFUNDS: [3.8, 0.5],
  CPIAUCSL: [325, 0.04],
  PAYEMS: [159_000, 0.02],
  M2SL: [22_000, 0.05],
  WALCL: [6_600_000, 0.1],
  DGS2: [3.7, 0.2],
  DGS10: [4.2, 0.2],
  T10Y2Y: [0.5, 1.5],
  VIXCLS: [18, 0.5],
  DCOILWTICO: [72, 0.25],
  DCOILBRENTEU: [76, 0.25],
  DHHNGSP: [3.3, 0.4],
  PCU483111483111: [410, 0.25],
  PCU484121484121: [185, 0.15],
  TSIFRGHT: [138, 0.05],
};

/** Dates of finished periods, oldest first. */
function datesOf(frequency: Frequency | "", nowMs: number): number[] {
  const now = new Date(nowMs);
  const back = (count: number): number[] => Array.from({ length: count }, (_, index) => count - index);
  if (frequency === "daily" || frequency === "weekly") {
    const weekdays = frequency === "daily" ? [1, 2, 3, 4, 5] : [3];
    const days = back(frequency === "daily" ? 400 : 1100).map((ago) => (Math.floor(nowMs / DAY_MS) - ago) * DAY_MS);
    return days.filter((ms) => weekdays.includes(new Date(ms).getUTCDay()));
  }
  const months = frequency === "quarterly" ? 3 : 1;
  const current = now.getUTCMonth() - (now.getUTCMonth() % months);
  return back(160).map((ago) => Date.UTC(now.getUTCFullYear(), current - (ago + 1) * months, 1));
}

/** A series' rows. A holiday has no value. */
export function sampleSeries(id: string, nowMs: number): { date: string; value: string | undefined }[] {
  const frequency = FRED_SERIES.get(id)?.frequency ?? "monthly";
  const [level, swing] = LEVELS[id] ?? [50 + 200 * noise(id), 0.2];
  return datesOf(frequency, nowMs).map((ms) => {
    const date = isoDate(ms);
    const value = level * (1 + swing * drift(id, ms / DAY_MS / (frequency === "daily" ? 1 : 10)));
    return { date, value: frequency === "daily" && /-(07-04|12-25)$/.test(date) ? undefined : value.toFixed(2) };
  });
}
