import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { CryptoQuoteSchema } from "../../../gen/worldmon/market/v1/market_pb.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { always } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeNumber, maybeText, readRecords, utcTime } from "../../feeds/records.js";
import { type Coin, type Coins, loadedCoins } from "../../models/coin.js";
import { TRACKED_COINS } from "../../reference/coins.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const coinpaprika = defineProvider({
  id: "coinpaprika",
  name: "CoinPaprika",
  url: "https://coinpaprika.com",
  attribution: "CoinPaprika",
  licence: "the free plan is for non-commercial use",
  commercialUse: "forbidden",
  // 20,000 calls a month.
  quotas: () => [{ calls: 645, perMs: DAY_MS }],
});

const tickers: Endpoint = {
  id: "tickers",
  baseUrl: "https://api.coinpaprika.com/v1/tickers",
  timeoutMs: 30 * SECOND_MS,
};

const Ticker = z.object({
  id: z.string().min(1),
  name: maybeText,
  symbol: z.string().min(1),
  last_updated: utcTime.nullish(),
  quotes: z.object({
    USD: z.object({
      price: maybeNumber,
      market_cap: maybeNumber,
      volume_24h: maybeNumber,
      percent_change_24h: maybeNumber,
      percent_change_7d: maybeNumber,
    }),
  }),
});

const COINGECKO_IDS = new Map([...TRACKED_COINS].map(([coingeckoId, id]) => [id, coingeckoId]));

function toCoin({
  name,
  symbol,
  last_updated: updatedAtMs,
  quotes: { USD },
  ...ticker
}: z.infer<typeof Ticker>): Coin | undefined {
  const id = COINGECKO_IDS.get(ticker.id);
  if (!id || !USD.price) return undefined;
  const quotedAt = updatedAtMs ? BigInt(updatedAtMs) : undefined;
  return {
    quote: create(CryptoQuoteSchema, { id, name, symbol, price: USD.price, change: USD.percent_change_24h, quotedAt }),
    marketCap: USD.market_cap || undefined,
    volume24h: USD.volume_24h,
    change7d: USD.percent_change_7d,
  };
}

/** TRACKED_COINS, from the list of all coins: a call for each would spend the quota in hours. */
export const coinpaprikaTracked = defineFeed<null, Coins>({
  id: "coinpaprika/tracked",
  provider: coinpaprika,
  keepForMs: 7 * DAY_MS,
  freshForMs: () => 5 * MINUTE_MS,
  maxContentAgeMs: () => 3 * HOUR_MS,
  plausible: {
    read: [10, 100],
    figure: { name: "bitcoin in USD", within: [1e3, 1e7], of: (coins) => coins.get("bitcoin")?.quote.price },
  },
  probe: () => null,
  outageIfEmpty: always("tracked coins"),
  async load(_, io) {
    const rows = await io.fetch({ endpoint: tickers, query: { quotes: "USD" }, accept: [402] }, async (reply) => {
      if (reply.status !== 402) return reply.json(z.array(z.unknown()));
      throw new Failure("rate_limited", "answered 402: the free allowance is spent", { retryAfterMs: HOUR_MS });
    });
    return { ...loadedCoins(await readRecords(rows, Ticker, toCoin)), note: "It has no sparklines" };
  },
});

export default {
  provider: coinpaprika,
  feeds: [coinpaprikaTracked],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
