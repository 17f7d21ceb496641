import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "../base/time.js";
import { priceAt } from "./prices.js";

export const BAR_MS = 5 * MINUTE_MS;
const OPENS_MS = 13.5 * HOUR_MS;
const CLOSES_MS = 20 * HOUR_MS;
/** The sessions that began in the last so many days, oldest first. The last one may still be running. */
export function sessionsOf(symbol: string, nowMs: number, days: number): { openMs: number; lastMs: number }[] {
  const nonstop = symbol.endsWith("-USD");
  const [opensMs, closesMs] = nonstop ? [0, DAY_MS - BAR_MS] : [OPENS_MS, CLOSES_MS];
  return Array.from({ length: days }, (_, index) => floorTo(nowMs, DAY_MS) - (days - 1 - index) * DAY_MS)
    .filter((dayMs) => dayMs + opensMs <= nowMs && (nonstop || new Date(dayMs).getUTCDay() % 6 !== 0))
    .map((dayMs) => ({ openMs: dayMs + opensMs, lastMs: Math.min(dayMs + closesMs, floorTo(nowMs, BAR_MS)) }));
}

export function latestOf(
  symbol: string,
  nowMs: number,
): { openMs: number; lastMs: number; price: number; previousClose: number } {
  const [previous, latest] = sessionsOf(symbol, nowMs, 7).slice(-2);
  const { openMs = nowMs, lastMs = nowMs } = latest ?? {};
  return { openMs, lastMs, price: priceAt(symbol, lastMs), previousClose: priceAt(symbol, previous?.lastMs ?? nowMs) };
}
