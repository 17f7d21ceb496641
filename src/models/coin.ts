import type { CryptoQuote } from "../../gen/worldmon/market/v1/market_pb.js";
import type { Loaded } from "../feeds/feed.js";
import { newest, type Records } from "../feeds/records.js";
import { checkedChange, checkSeries } from "./price-series.js";

/** A coin's market data from either provider, in US dollars and percent. */
export interface Coin {
  quote: CryptoQuote;
  marketCap: number | undefined;
  volume24h: number | undefined;
  change7d: number | undefined;
  /** Describes any prices that validation removed or corrected. */
  note?: string;
}

/** By CoinGecko id. A coin with no price is absent. */
export type Coins = ReadonlyMap<string, Coin>;

function checked(coin: Coin): Coin {
  const { quote } = coin;
  const bars = quote.sparkline.map((close) => ({ day: 0, close, volume: undefined }));
  const series = checkSeries({ price: quote.price, day: 0, currency: "USD", bars });
  const [change, change7d] = [checkedChange(quote.change), checkedChange(coin.change7d)];
  // The sparkline can lag by hours, and a coin can lose everything in that time, so it does not overrule the price.
  const sparkline = series.price ? series.bars.map(({ close }) => close) : quote.sparkline.filter((close) => close > 0);
  const lostChange = change !== quote.change || change7d !== coin.change7d;
  const note = series.note || (lostChange ? "a change from or to a price of next to 0 was left out" : undefined);
  return { ...coin, quote: { ...quote, change, sparkline }, change7d, note };
}

export function loadedCoins(records: Records<Coin>): Loaded<Coins> {
  const value = new Map(records.value.map((coin) => [coin.quote.id, checked(coin)]));
  return { ...records, value, dataAtMs: newest(records.value, ({ quote }) => quote.quotedAt) };
}
