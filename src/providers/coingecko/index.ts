import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { CryptoQuoteSchema } from "../../../gen/worldmon/market/v1/market_pb.js";
import { credential, type Settings } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { afterItems, always } from "../../feeds/empty-rule.js";
import { defineFeed, type FeedIo, type Loaded } from "../../feeds/feed.js";
import { maybeNumber, maybeText, readRecords, utcTime } from "../../feeds/records.js";
import { type Coin, type Coins, loadedCoins } from "../../models/coin.js";
import { TRACKED_COINS } from "../../reference/coins.js";
import { defineProvider, type Endpoint, type Quota } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const SIGNUP_URL = "https://www.coingecko.com/en/api/pricing";
// Both kinds of key look alike, and each is refused at the other's host.
const demoKey = credential(
  "COINGECKO_DEMO_API_KEY",
  "A free key, for addresses that CoinGecko refuses without one.",
  SIGNUP_URL,
);
const proKey = credential("COINGECKO_PRO_API_KEY", "A paid key, which allows commercial use of CoinGecko.", SIGNUP_URL);

interface Plan {
  endpoint: Endpoint;
  freshForMs: number;
  quotas: Quota[];
}

const open: Endpoint = { id: "public", baseUrl: "https://api.coingecko.com/api/v3" };
const paid: Endpoint = { id: "pro", baseUrl: "https://pro-api.coingecko.com/api/v3" };
const KEYLESS: Plan = { endpoint: open, freshForMs: 2 * MINUTE_MS, quotas: [{ calls: 10, perMs: MINUTE_MS }] };
// 10,000 calls a month. At this freshness the tracked coins take half of a day's share.
const DEMO: Plan = {
  endpoint: open,
  freshForMs: 10 * MINUTE_MS,
  quotas: [
    { calls: 30, perMs: MINUTE_MS },
    { calls: 322, perMs: DAY_MS },
  ],
};
const PRO: Plan = { endpoint: paid, freshForMs: 2 * MINUTE_MS, quotas: [{ calls: 100, perMs: MINUTE_MS }] };

const planOf = (settings: Settings): Plan => (settings.get(proKey) ? PRO : settings.get(demoKey) ? DEMO : KEYLESS);

export const coingecko = defineProvider({
  id: "coingecko",
  name: "CoinGecko",
  url: "https://www.coingecko.com",
  attribution: "Data provided by CoinGecko",
  licence: "credit with a link; commercial use needs a paid plan",
  commercialUse: "with-credential",
  commercialCredential: proKey,
  settings: [demoKey, proKey],
  quotas: (settings) => planOf(settings).quotas,
});

const Market = z.object({
  id: z.string().min(1),
  symbol: z.string().min(1),
  name: maybeText,
  current_price: maybeNumber,
  market_cap: maybeNumber,
  total_volume: maybeNumber,
  price_change_percentage_24h: maybeNumber,
  price_change_percentage_7d_in_currency: maybeNumber,
  last_updated: utcTime.nullish(),
  sparkline_in_7d: z.object({ price: z.array(z.number().nullable()) }).nullish(),
});

function toCoin(market: z.infer<typeof Market>): Coin | undefined {
  if (!market.current_price) return undefined;
  return {
    quote: create(CryptoQuoteSchema, {
      id: market.id,
      name: market.name,
      symbol: market.symbol.toUpperCase(),
      price: market.current_price,
      change: market.price_change_percentage_24h,
      sparkline: market.sparkline_in_7d?.price.filter((price) => price !== null),
      quotedAt: market.last_updated ? BigInt(market.last_updated) : undefined,
    }),
    marketCap: market.market_cap || undefined,
    volume24h: market.total_volume,
    change7d: market.price_change_percentage_7d_in_currency,
  };
}

async function loadCoins(ids: readonly string[], io: FeedIo): Promise<Loaded<Coins>> {
  const pro = io.settings.get(proKey);
  const headers = pro ? { "x-cg-pro-api-key": pro } : { "x-cg-demo-api-key": io.settings.get(demoKey) };
  // Default rounding would hide a stablecoin's distance from its peg.
  const query = {
    vs_currency: "usd",
    ids: ids.join(),
    per_page: 250,
    sparkline: true,
    price_change_percentage: "7d",
    precision: "full",
  };
  const markets = await io.json(
    { endpoint: planOf(io.settings).endpoint, path: "/coins/markets", query, headers },
    z.array(z.unknown()),
  );
  return loadedCoins(await readRecords(markets, Market, toCoin));
}

const common = {
  provider: coingecko,
  keepForMs: 7 * DAY_MS,
  freshForMs: (_key: unknown, _fetchedAtMs: number, settings: Settings) => planOf(settings).freshForMs,
};

/** TRACKED_COINS, in one call that the default quotes and the stablecoins share. */
export const coingeckoTracked = defineFeed<null, Coins>({
  id: "coingecko/tracked",
  ...common,
  maxContentAgeMs: () => 3 * HOUR_MS,
  plausible: {
    read: [10, 100],
    figure: { name: "bitcoin in USD", within: [1e3, 1e7], of: (coins) => coins.get("bitcoin")?.quote.price },
  },
  probe: () => null,
  outageIfEmpty: always("tracked coins"),
  load: (_, io) => loadCoins([...TRACKED_COINS.keys()], io),
});

/** Other coins, keyed by a sorted list of ids. They share one request, as the quota allows only a few calls a minute. */
export const coingeckoLookup = defineFeed<readonly string[], Coins>({
  id: "coingecko/lookup",
  ...common,
  lookup: true,
  quotaShare: 0.5,
  // A small coin can go days without a trade.
  maxContentAgeMs: () => 7 * DAY_MS,
  label: (ids) => ids.join(", "),
  plausible: {
    read: [3, 3],
    figure: { name: "litecoin in USD", within: [1, 10_000], of: (coins) => coins.get("litecoin")?.quote.price },
  },
  probe: () => ["litecoin", "monero", "stellar"],
  outageIfEmpty: afterItems("coins"),
  load: loadCoins,
});

export default {
  provider: coingecko,
  feeds: [coingeckoLookup, coingeckoTracked],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
