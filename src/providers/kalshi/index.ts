import { z } from "zod";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { always } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeNumber, maybeText, utcTime } from "../../feeds/records.js";
import { type Listing, listingOf, readListings } from "../../models/prediction-listing.js";
import { asFailure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const kalshi = defineProvider({
  id: "kalshi",
  name: "Kalshi",
  url: "https://kalshi.com",
  attribution: "Kalshi",
  licence: "its terms restrict the redistribution of data",
  commercialUse: "unclear",
});

const eventsAt = (id: string, host: string): Endpoint => ({
  id,
  baseUrl: `https://${host}/trade-api/v2/events`,
  minIntervalMs: 100,
  timeoutMs: 30 * SECOND_MS,
  maxBytes: 32 * 2 ** 20,
});
// Kalshi is moving between two hosts with the same paths and, despite the name, the same markets.
const newHost = eventsAt("events", "external-api.kalshi.com");
const oldHost = eventsAt("old-host", "api.elections.kalshi.com");

// Kalshi has over 10,000 open events and cannot sort or search them, so we read the first page and chosen series.
const SERIES = ["KXFED", "KXCPI", "KXPAYROLLS", "KXRECSSNBER", "KXWTI", "KXBTC"];
const PAGE_EVENTS = 200;
const COVERAGE = `A sample: its ${PAGE_EVENTS} longest-running events, and the series ${SERIES.join(", ")}`;

/** The keys of `kalshiMarkets`. */
export const KALSHI_SELECTIONS: readonly (string | null)[] = [null, ...SERIES];

const Page = z.object({ events: z.array(z.unknown()) });
const Event = z.object({
  series_ticker: z.string().min(1),
  title: maybeText,
  category: maybeText,
  markets: z.array(z.unknown()).default([]),
});
const Market = z.object({
  ticker: z.string().min(1),
  title: maybeText,
  yes_sub_title: maybeText,
  status: z.string(),
  market_type: z.string(),
  last_price_dollars: maybeNumber.pipe(z.number().min(0).max(1)),
  volume_fp: maybeNumber,
  close_time: utcTime.nullish(),
  updated_time: utcTime.optional().catch(undefined),
});

function toListing(market: z.infer<typeof Market>, event: z.infer<typeof Event>): Listing | undefined {
  // A last price of 0 means that it has never traded.
  if (market.status !== "active" || market.market_type !== "binary" || market.last_price_dollars === 0)
    return undefined;
  const question = market.title || event.title;
  // The markets of one event can share a title.
  const needsOutcome = (event.markets.length > 1 || !market.title) && market.yes_sub_title;
  const fields = {
    id: market.ticker,
    title: needsOutcome ? `${question} (${market.yes_sub_title})` : question,
    yesPrice: market.last_price_dollars,
    volume: market.volume_fp,
    url: `https://kalshi.com/markets/${encodeURIComponent(event.series_ticker.toLowerCase())}`,
    closesAt: BigInt(market.close_time ?? 0),
    provider: kalshi.id,
  };
  return listingOf(fields, [event.category], market.updated_time);
}

/** The open markets of one series or, for null, of the first page of all events. */
export const kalshiMarkets = defineFeed<string | null, Listing[]>({
  id: "kalshi/markets",
  provider: kalshi,
  keepForMs: DAY_MS,
  freshForMs: () => 5 * MINUTE_MS,
  label: (series) => series ?? "first page",
  plausible: { read: [20, 50_000] },
  probe: () => null,
  outageIfEmpty: { ...always("open markets"), applies: (_previous, series) => series === null },
  async load(series, io) {
    const query = { status: "open", with_nested_markets: true, limit: PAGE_EVENTS, series_ticker: series ?? undefined };
    const page = await io.json({ endpoint: newHost, query }, Page).catch((error: unknown) => {
      // A rate limit applies to both hosts.
      if (asFailure(error).kind === "rate_limited") throw error;
      return io.json({ endpoint: oldHost, query }, Page);
    });
    const loaded = await readListings(page.events, Event, Market, toListing);
    return { ...loaded, note: COVERAGE };
  },
});

/** Kalshi stops trading at a market's closing time, which can pass while a copy is kept. Polymarket does not. */
export function hasClosed({ market }: Listing, nowMs: number): boolean {
  return market.provider === kalshi.id && market.closesAt > 0n && market.closesAt <= nowMs;
}

export default {
  provider: kalshi,
  feeds: [kalshiMarkets],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
