import { round, roundedChange } from "../base/numbers.js";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "../base/time.js";
import { STABLECOIN_IDS, TRACKED_COINS } from "../reference/coins.js";
import { drift } from "./drift.js";
import { priceAt } from "./prices.js";
import { noise } from "./sample.js";

/** Market values in billions of dollars. */
const SIZES = new Map(
  Object.entries({
    bitcoin: 1700,
    ethereum: 360,
    tether: 180,
    "usd-coin": 75,
    "ethena-usde": 8,
    dai: 5,
    "first-digital-usd": 1,
  }),
);

/** The last `count` multiples of a span, oldest first. */
export function latestTimes(nowMs: number, spanMs: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => floorTo(nowMs, spanMs) - (count - 1 - index) * spanMs);
}

export class SampleCoin {
  readonly symbol: string;
  readonly name: string;
  readonly marketCap: number;
  readonly atMs: number;

  constructor(
    readonly id: string,
    nowMs: number,
  ) {
    this.symbol = TRACKED_COINS.get(id)?.split("-")[0] ?? id.slice(0, 4);
    this.name = id
      .replace(/-2$/, "")
      .replace(/-/g, " ")
      .replace(/\busd\b|\b\w/g, (letters) => letters.toUpperCase());
    this.marketCap = Math.round((SIZES.get(id) ?? 5 + 90 * noise(id)) * 1e9);
    this.atMs = floorTo(nowMs, 5 * MINUTE_MS);
  }

  price(ms = this.atMs): number {
    if (!STABLECOIN_IDS.includes(this.id)) return priceAt(`${this.symbol.toUpperCase()}-USD`, ms);
    // The smallest one sits a little under its peg.
    return round((this.id === "first-digital-usd" ? 0.993 : 1) + 0.001 * drift(this.id, ms / HOUR_MS), 6);
  }

  change(days: number): number | undefined {
    return roundedChange(this.price(this.atMs - days * DAY_MS), this.price());
  }
}
