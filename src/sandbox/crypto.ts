import { round, roundedChange } from "../base/numbers.js";
import { DAY_MS, floorTo, HOUR_MS, isoSecond, MINUTE_MS } from "../base/time.js";
import { STABLECOIN_IDS, TRACKED_COINS } from "../reference/coins.js";
import { drift } from "./drift.js";
import { priceAt } from "./prices.js";
import { isUnknownId, json, noise, type Sample } from "./sample.js";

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
function latestTimes(nowMs: number, spanMs: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => floorTo(nowMs, spanMs) - (count - 1 - index) * spanMs);
}

class SampleCoin {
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

export const coingecko: Sample = {
  hosts: ["api.coingecko.com", "pro-api.coingecko.com"],
  answer({ url, nowMs }) {
    const ids = (url.searchParams.get("ids") ?? "").split(",").filter((id) => !isUnknownId(id));
    const coins = ids.map((id) => new SampleCoin(id, nowMs)).sort((a, b) => b.marketCap - a.marketCap);
    return json(
      coins.map((coin) => ({
        id: coin.id,
        symbol: coin.symbol,
        name: coin.name,
        current_price: coin.price(),
        market_cap: coin.marketCap,
        total_volume: Math.round(coin.marketCap / 25),
        price_change_percentage_24h: coin.change(1),
        price_change_percentage_7d_in_currency: coin.change(7),
        last_updated: isoSecond(coin.atMs),
        sparkline_in_7d: { price: latestTimes(nowMs, HOUR_MS, 168).map((ms) => coin.price(ms)) },
      })),
    );
  },
};

export const coinpaprika: Sample = {
  hosts: ["api.coinpaprika.com"],
  answer: ({ nowMs }) =>
    json(
      [...TRACKED_COINS].map(([coingeckoId, id]) => {
        const coin = new SampleCoin(coingeckoId, nowMs);
        const changes = { percent_change_24h: coin.change(1), percent_change_7d: coin.change(7) };
        const USD = {
          price: coin.price(),
          market_cap: coin.marketCap,
          volume_24h: Math.round(coin.marketCap / 25),
          ...changes,
        };
        return {
          id,
          name: coin.name,
          symbol: coin.symbol.toUpperCase(),
          last_updated: isoSecond(coin.atMs),
          quotes: { USD },
        };
      }),
    ),
};

const FOURTH_HALVING = { atMs: Date.UTC(2024, 3, 20), height: 840_000 };

export const mempool: Sample = {
  hosts: ["mempool.space"],
  answer: ({ nowMs }) =>
    json({
      hashrates: latestTimes(nowMs, DAY_MS, 90).map((ms) => ({
        timestamp: ms / 1000,
        avgHashrate: 1e21 * (1 + 0.2 * drift("hash rate", ms / DAY_MS)),
      })),
      difficulty: latestTimes(nowMs, 14 * DAY_MS, 6).map((ms) => ({
        time: ms / 1000,
        height: FOURTH_HALVING.height + Math.round((ms - FOURTH_HALVING.atMs) / (10 * MINUTE_MS)),
        difficulty: 1.4e14,
      })),
    }),
};

const MOODS = ["Extreme Fear", "Fear", "Neutral", "Greed", "Extreme Greed"];

export const alternativeMe: Sample = {
  hosts: ["api.alternative.me"],
  answer({ url, nowMs }) {
    const data = latestTimes(nowMs, DAY_MS, Number(url.searchParams.get("limit") ?? 1))
      .reverse()
      .map((ms) => {
        const value = Math.round(50 + 49 * drift("BTC-USD", ms / DAY_MS));
        return {
          value: String(value),
          value_classification: MOODS[Math.floor(value / 20)],
          timestamp: String(ms / 1000),
        };
      });
    return json({ name: "Fear and Greed Index", data, metadata: { error: null } });
  },
};
