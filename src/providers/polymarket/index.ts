import { z } from "zod";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { afterItems, isEmptyList } from "../../feeds/empty-rule.js";
import { defineFeed, type FeedIo, type Loaded } from "../../feeds/feed.js";
import { maybeNumber, maybeText, utcTime } from "../../feeds/records.js";
import { type Listing, listingOf, readListings } from "../../models/prediction-listing.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const polymarket = defineProvider({
  id: "polymarket",
  name: "Polymarket",
  url: "https://polymarket.com",
  attribution: "Polymarket",
  licence: "no data licence is published",
  commercialUse: "unclear",
  quotas: () => [{ calls: 300, perMs: 10 * SECOND_MS }],
});

// An event can hold over a hundred markets of 5 KB each.
const size = { timeoutMs: 30 * SECOND_MS, maxBytes: 32 * 2 ** 20 };
const events: Endpoint = { id: "events", baseUrl: "https://gamma-api.polymarket.com/events/keyset", ...size };
const search: Endpoint = {
  id: "search",
  baseUrl: "https://gamma-api.polymarket.com/public-search",
  ...size,
  maxQueue: 20,
};

const PAGE_EVENTS = 50;
const PAGES = 2;
const SEARCH_EVENTS = 20;

const rows = z.array(z.unknown());
const Page = z.union([
  z.object({ events: rows, next_cursor: maybeText }),
  rows.transform((events) => ({ events, next_cursor: "" })),
]);
const SearchResult = z.union([
  z.object({ events: rows, pagination: z.object({ hasMore: z.boolean() }).optional() }),
  z.object({ events: z.null().optional(), pagination: z.object({ hasMore: z.boolean() }) }),
]);
const Event = z.object({
  slug: z.string().min(1),
  tags: z.array(z.object({ slug: maybeText })).nullish(),
  markets: rows.default([]),
});
const Market = z.object({
  id: z.string().min(1),
  question: z.string().trim().min(1),
  closed: z.boolean(),
  active: z.boolean().nullish(),
  archived: z.boolean().nullish(),
  outcomes: maybeText,
  outcomePrices: maybeText,
  volumeNum: maybeNumber,
  volume: maybeNumber,
  endDate: utcTime.nullish(),
  updatedAt: utcTime.optional().catch(undefined),
});
const Outcomes = z.tuple([z.string(), z.string()]);
const price = maybeNumber.pipe(z.number().min(0).max(1));
const Prices = z.tuple([price, price]);

function toListing(market: z.infer<typeof Market>, event: z.infer<typeof Event>): Listing | undefined {
  // An open event holds closed markets, and placeholders that have no price yet.
  if (market.closed || market.archived || market.active === false || !market.outcomePrices) return undefined;
  // Both lists are JSON inside a string.
  const outcomes = Outcomes.parse(JSON.parse(market.outcomes));
  const prices = Prices.parse(JSON.parse(market.outcomePrices));
  if (prices[0] + prices[1] === 0) return undefined;
  const yes = outcomes.findIndex((outcome) => outcome.toLowerCase() === "yes");
  const fields = {
    id: market.id,
    title: yes < 0 ? `${market.question} (${outcomes[0]})` : market.question,
    yesPrice: prices[Math.max(yes, 0)],
    volume: market.volumeNum ?? market.volume,
    url: `https://polymarket.com/event/${encodeURIComponent(event.slug)}`,
    closesAt: BigInt(market.endDate ?? 0),
    provider: polymarket.id,
  };
  return listingOf(fields, event.tags?.map(({ slug }) => slug) ?? [], market.updatedAt);
}

const common = { provider: polymarket, keepForMs: DAY_MS, freshForMs: () => 5 * MINUTE_MS };

async function loadBusiest(tag: string | null, io: FeedIo<Listing[]>): Promise<Loaded<Listing[]>> {
  const query = {
    closed: false,
    order: "volume24hr",
    ascending: false,
    limit: PAGE_EVENTS,
    tag_slug: tag ?? undefined,
  };
  const found: unknown[] = [];
  let cursor = "";
  for (let pages = 0; pages === 0 || (cursor && pages < PAGES); pages++) {
    const page = await io.json({ endpoint: events, query: { ...query, after_cursor: cursor || undefined } }, Page);
    found.push(...page.events);
    cursor = page.next_cursor;
  }
  const loaded = await readListings(found, Event, Market, toListing);
  return {
    ...loaded,
    note: cursor ? `The list covers the ${PAGES * PAGE_EVENTS} events most traded in the last 24 hours` : undefined,
  };
}

/** The markets of the busiest open events, under a main category's tag or, for null, under all. */
export const polymarketBusiest = defineFeed<string | null, Listing[]>({
  id: "polymarket/busiest",
  ...common,
  maxContentAgeMs: () => 7 * DAY_MS,
  plausible: { read: [50, 20_000] },
  probe: () => null,
  outageIfEmpty: {
    items: "open markets",
    isEmpty: isEmptyList,
    applies: (previous, tag) => tag === null || !isEmptyList(previous),
  },
  load: loadBusiest,
});

/** The same under any other tag that a caller names. */
export const polymarketTagged = defineFeed<string, Listing[]>({
  id: "polymarket/tagged",
  ...common,
  lookup: true,
  quotaShare: 0.25,
  maxContentAgeMs: () => 30 * DAY_MS,
  plausible: { read: [1, 20_000] },
  probe: () => "fed",
  outageIfEmpty: afterItems("open markets"),
  load: loadBusiest,
});

/** The markets of the events that Polymarket's own loose search finds. */
export const polymarketSearch = defineFeed<{ text: string; tag: string | null }, Listing[]>({
  id: "polymarket/search",
  ...common,
  lookup: true,
  quotaShare: 0.5,
  label: () => "search",
  plausible: { read: [1, 20_000] },
  probe: () => ({ text: "will", tag: null }),
  async load({ text, tag }, io) {
    const query = { q: text, events_status: "active", limit_per_type: SEARCH_EVENTS, events_tag: tag ?? undefined };
    const found = await io.json({ endpoint: search, query }, SearchResult);
    const note = found.pagination?.hasMore
      ? `The search adds its first ${SEARCH_EVENTS} events, and more match`
      : undefined;
    return { ...(await readListings(found.events ?? [], Event, Market, toListing)), note };
  },
});

export default {
  provider: polymarket,
  feeds: [polymarketBusiest, polymarketSearch, polymarketTagged],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
