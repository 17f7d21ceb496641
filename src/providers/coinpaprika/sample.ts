import { isoSecond } from "../../base/time.js";
import { TRACKED_COINS } from "../../reference/coins.js";
import { SampleCoin } from "../../sandbox/crypto.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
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
