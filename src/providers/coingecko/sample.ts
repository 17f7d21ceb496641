import { HOUR_MS, isoSecond } from "../../base/time.js";
import { latestTimes, SampleCoin } from "../../sandbox/crypto.js";
import { isUnknownId, json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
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
