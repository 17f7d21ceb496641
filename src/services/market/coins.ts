import { create } from "@bufbuild/protobuf";
import {
  StablecoinMarket_PegStatus as PegStatus,
  type StablecoinMarket,
  StablecoinMarketSchema,
} from "../../../gen/worldmon/market/v1/market_pb.js";
import { round } from "../../base/numbers.js";
import { compareText } from "../../base/order.js";
import { DAY_MS, isoDate } from "../../base/time.js";
import { newest } from "../../feeds/records.js";
import type { Coin } from "../../models/coin.js";
import { coingecko, coingeckoLookup, coingeckoTracked } from "../../providers/coingecko/index.js";
import { coinpaprikaTracked } from "../../providers/coinpaprika/index.js";
import { TRACKED_COINS } from "../../reference/coins.js";
import { isUnavailable, type RequestContext } from "../../request/context.js";
import { Failure } from "../../upstream/failure.js";
import type { Provider } from "../../upstream/provider.js";

/** Coins trade continuously, so one without a price for a day has stopped. */
export const isDormant = ({ quote }: Coin, atMs: number): boolean =>
  quote.quotedAt !== undefined && atMs - Number(quote.quotedAt) > DAY_MS;

/** Providers keep repeating a dormant coin's last changes, which would be mistaken for today's. */
function withoutDormantChanges(coins: Coin[]): Coin[] {
  const latestMs = newest(coins, ({ quote }) => quote.quotedAt) ?? 0;
  return coins.map((coin) =>
    isDormant(coin, latestMs) ? { ...coin, quote: { ...coin.quote, change: undefined }, change7d: undefined } : coin,
  );
}

/** The coins that have a price. The others, and those with an old or corrected price, are named in `sources`. */
function selectCoins(
  context: RequestContext,
  provider: Provider,
  coins: ReadonlyMap<string, Coin>,
  ids: readonly string[],
): Coin[] {
  const missing = ids.filter((id) => !coins.has(id));
  if (missing.length > 0) context.note(provider, `No price is known for ${missing.join(", ")}`);
  const found = ids.flatMap((id) => coins.get(id) ?? []);
  for (const { quote, note } of found) if (note) context.note(provider, `${quote.id}: ${note}`);
  const dormant = found
    .filter((coin) => isDormant(coin, context.nowMs))
    .map(({ quote }) => `${quote.id} (${isoDate(Number(quote.quotedAt))})`);
  if (dormant.length > 0) context.note(provider, `The price is more than a day old for ${dormant.join(", ")}`);
  return found;
}

function readTracked(context: RequestContext, ids: readonly string[]): Promise<Coin[]> {
  return context.firstOf(
    [coingeckoTracked, coinpaprikaTracked].map((feed) => ({
      provider: feed.provider,
      async answer(context) {
        const coins = await context.need(feed, null);
        if (ids.some((id) => coins.has(id))) return selectCoins(context, feed.provider, coins, ids);
        // These coins are known to exist, so the next provider is asked.
        context.report(feed.provider, { failure: new Failure("unreadable", `had no price for ${ids.join(", ")}`) });
        throw context.toUnavailableError();
      },
    })),
  );
}

async function readOthers(context: RequestContext, ids: readonly string[]): Promise<Coin[]> {
  return selectCoins(context, coingecko, await context.need(coingeckoLookup, ids.toSorted(compareText)), ids);
}

/** In the order asked, each once. Only the tracked coins have a fallback. */
export async function needCoins(context: RequestContext, asked: readonly string[]): Promise<Coin[]> {
  const ids = [...new Set(asked)];
  const tracked = ids.filter((id) => TRACKED_COINS.has(id));
  const others = ids.filter((id) => !TRACKED_COINS.has(id));
  const unlessUnavailable = (error: unknown): undefined => {
    if (!isUnavailable(error)) throw error;
  };
  const parts = await Promise.all([
    tracked.length > 0 ? readTracked(context, tracked).catch(unlessUnavailable) : [],
    others.length > 0 ? readOthers(context, others).catch(unlessUnavailable) : [],
  ]);
  const coins = parts.flatMap((part) => part ?? []);
  if (coins.length === 0 && parts.includes(undefined)) throw context.toUnavailableError();
  return withoutDormantChanges(coins).sort((a, b) => ids.indexOf(a.quote.id) - ids.indexOf(b.quote.id));
}

export function toStablecoin({ quote, marketCap, volume24h, change7d }: Coin): StablecoinMarket {
  const { id, symbol, name, price, change: change24h, quotedAt } = quote;
  const deviation = round((price - 1) * 100, 4);
  const distance = Math.abs(deviation);
  const pegStatus = distance <= 0.5 ? PegStatus.ON_PEG : distance <= 1 ? PegStatus.SLIGHT_DEPEG : PegStatus.DEPEGGED;
  return create(StablecoinMarketSchema, {
    id,
    symbol,
    name,
    price,
    deviation,
    pegStatus,
    marketCap,
    volume24h,
    change24h,
    change7d,
    quotedAt,
  });
}
