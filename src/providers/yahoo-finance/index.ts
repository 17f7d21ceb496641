import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type MarketQuote, MarketQuoteSchema } from "../../../gen/worldmon/market/v1/market_pb.js";
import { roundedChange } from "../../base/numbers.js";
import { DAY_MS, MINUTE_MS } from "../../base/time.js";
import { defineFeed, type Feed, type FeedIo, type Loaded } from "../../feeds/feed.js";
import { unknownKey } from "../../feeds/unknown-key.js";
import { COMMODITIES, DEFAULT_INSTRUMENTS, SECTORS } from "../../reference/instruments.js";
import { STOCK_INDICES } from "../../reference/stock-indices.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { type Chart, ChartReply, readChart } from "./chart.js";

export const yahooFinance = defineProvider({
  id: "yahoo-finance",
  name: "Yahoo Finance",
  url: "https://finance.yahoo.com",
  attribution: "Yahoo Finance",
  licence: "personal use only, with no redistribution; the API is undocumented",
  commercialUse: "forbidden",
});

// No limit is published. At this pace the largest request, 50 symbols, still finishes within the request's wait limit.
const charts: Endpoint = {
  id: "charts",
  baseUrl: "https://query1.finance.yahoo.com/v8/finance/chart",
  minIntervalMs: 150,
  concurrency: 3,
  maxBytes: 2 * 2 ** 20,
};

const NotFound = z.object({ chart: z.object({ error: z.object({ code: z.literal("Not Found") }) }) });
const OWN_NAMES = new Map(
  [...STOCK_INDICES.values(), ...DEFAULT_INSTRUMENTS, ...COMMODITIES].map((known) => [known.symbol, known]),
);
const INDEX_SYMBOLS = new Set([...STOCK_INDICES.values()].map(({ symbol }) => symbol));
const DORMANT_AFTER_MS = 7 * DAY_MS;

async function loadChart(
  symbol: string,
  query: Record<string, string>,
  io: FeedIo,
): Promise<Loaded<Chart> | undefined> {
  // Yahoo writes a class of shares with a dash. No exchange's suffix is .A or .B.
  const path = `/${encodeURIComponent(symbol.replace(/\.([AB])$/, "-$1"))}`;
  const reply = await io.fetch(
    { endpoint: charts, path, query: { ...query, events: "split" }, accept: [404] },
    async (reply) => {
      if (reply.status !== 404) return reply.json(ChartReply);
      // Any other 404 means that the API has moved.
      await reply.json(NotFound);
      return undefined;
    },
  );
  const loaded = reply && (await readChart(reply));
  if (!loaded) return undefined;
  const notes = [
    loaded.note && `${symbol}: ${loaded.note}`,
    io.nowMs - loaded.value.quotedAtMs > DORMANT_AFTER_MS && "At least one price is more than seven days old",
  ];
  return { ...loaded, note: notes.filter(Boolean).join(". ") || undefined };
}

function toQuote(symbol: string, chart: Chart): MarketQuote {
  const own = OWN_NAMES.get(symbol);
  return create(MarketQuoteSchema, {
    symbol,
    name: own?.name ?? (chart.name || symbol),
    display: own?.display ?? symbol,
    price: chart.price,
    change: roundedChange(chart.previousClose, chart.price),
    sparkline: chart.bars.map(({ close }) => close),
    currency: chart.currency,
    quotedAt: BigInt(chart.quotedAtMs),
    provider: yahooFinance.id,
  });
}

/** By upper-case symbol. Null when the provider has no price for it. */
export type QuoteFeed = Feed<string, MarketQuote | null>;

/** Some exchanges close for up to twelve days at the lunar new year. */
const LONGEST_CLOSURE_MS = 14 * DAY_MS;

const quotes: Omit<QuoteFeed, "kind" | "id"> = {
  provider: yahooFinance,
  keepForMs: 7 * DAY_MS,
  freshForMs: () => 2 * MINUTE_MS,
  maxContentAgeMs: () => LONGEST_CLOSURE_MS,
  label: (symbol) => symbol,
  plausible: { read: [1, 500], figure: { name: "the S&P 500", within: [1000, 50_000], of: (quote) => quote?.price } },
  probe: () => "^GSPC",
  async load(symbol, io) {
    const loaded = await loadChart(symbol, { range: "1d", interval: "5m" }, io);
    return loaded ? { ...loaded, value: toQuote(symbol, loaded.value) } : unknownKey(io);
  },
};

/** For the symbols of our own lists, such as STOCK_INDICES. */
export const yahooQuote: QuoteFeed = defineFeed({ id: "yahoo-finance/quote", ...quotes });

export const yahooLookup: QuoteFeed = defineFeed({ id: "yahoo-finance/lookup", ...quotes, lookup: true });

/** Built-in symbols are cached separately from those that callers look up. */
export function yahooFeedOf(symbol: string): QuoteFeed {
  return OWN_NAMES.has(symbol) || SECTORS.has(symbol) ? yahooQuote : yahooLookup;
}

/** Daily bars of a symbol that is known to exist. */
export const yahooDaily = defineFeed<{ symbol: string; range: "1mo" | "1y" }, Chart>({
  id: "yahoo-finance/daily",
  provider: yahooFinance,
  keepForMs: 7 * DAY_MS,
  freshForMs: () => 15 * MINUTE_MS,
  maxContentAgeMs: () => LONGEST_CLOSURE_MS,
  label: ({ symbol }) => symbol,
  plausible: { read: [15, 30], figure: { name: "QQQ in USD", within: [50, 5000], of: ({ price }) => price } },
  probe: () => ({ symbol: "QQQ", range: "1mo" }),
  async load({ symbol, range }, io) {
    const loaded = await loadChart(symbol, { range, interval: "1d" }, io);
    // Several countries' indices have a price but hardly any history, which is not an outage.
    if (loaded && loaded.value.bars.length < 3 && INDEX_SYMBOLS.has(symbol))
      return {
        ...loaded,
        value: { ...loaded.value, bars: [] },
        note: `${symbol} has too few daily closes to show a trend`,
      };
    if (!loaded?.value.bars.length) throw new Failure("unreadable", "answered without any daily price");
    return loaded;
  },
});

export default {
  provider: yahooFinance,
  feeds: [yahooDaily, yahooLookup, yahooQuote],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
