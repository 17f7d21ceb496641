import { createHash } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { type Headline, HeadlineSchema } from "../../../gen/worldmon/news/v1/news_pb.js";
import { shortened } from "../../base/errors.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed, type Loaded } from "../../feeds/feed.js";
import { parseFeedTime } from "../../feeds/feed-time.js";
import { plainTextReader } from "../../feeds/markup.js";
import { newest, readRecords } from "../../feeds/records.js";
import { countriesNamedIn } from "../../models/country-mentions.js";
import { defineProvider } from "../../upstream/provider.js";
import type { Reply } from "../../upstream/reply.js";
import type { ProviderModule } from "../module.js";
import { Item, parseChannel, withoutTracking } from "./items.js";
import { builtInOutlets, languageOf, type Outlet } from "./outlets.js";
import { allOutlets, ownOutlets } from "./own-outlets.js";

export const newsFeeds = defineProvider({
  id: "news-feeds",
  name: "News feeds",
  url: "https://www.rssboard.org/rss-specification",
  attribution: "Each headline's own outlet",
  licence: "Each publisher's copyright; most offer their feeds for personal use",
  commercialUse: "unclear",
  settings: [ownOutlets],
});

const MAX_TITLE_LENGTH = 300;
const MAX_HEADLINES = 200;

async function readHeadlines(outlet: Outlet, reply: Reply, nowMs: number): Promise<Loaded<Headline[]>> {
  const text = outlet.encoding ? legacyHookDecode(await reply.bytes(), outlet.encoding) : await reply.text();
  const channel = await parseChannel(text);
  const language = outlet.language ?? languageOf(channel.language ?? "");
  const plainText = await plainTextReader();
  const records = await readRecords(channel.items, Item, (item) => {
    const words = (item.isHtml ? plainText(item.title) : item.title).replace(/[\s\p{Cc}]+/gu, " ").trim();
    if (!words) throw new Error("The title has no text");
    const [title, url] = [shortened(words, MAX_TITLE_LENGTH), withoutTracking(item.link)];
    const timeMs = parseFeedTime(item.time, language);
    return create(HeadlineSchema, {
      id: createHash("sha256").update(url).digest("hex").slice(0, 16),
      title,
      url,
      outlet: outlet.name,
      language,
      regions: [outlet.region],
      countries: countriesNamedIn(title, language),
      // A time in the future is wrong, and would keep its headline at the top.
      publishedAt: timeMs === undefined || timeMs > nowMs + HOUR_MS ? undefined : BigInt(timeMs),
    });
  });
  const value = records.value.sort((a, b) => Number(b.publishedAt ?? 0) - Number(a.publishedAt ?? 0));
  const notes = [
    value.length > MAX_HEADLINES && `only its newest ${MAX_HEADLINES} items are kept`,
    value.some(({ title }) => title.includes("\uFFFD")) &&
      `some text is garbled: set its encoding in ${ownOutlets.name}`,
  ].filter(Boolean);
  return {
    ...records,
    value: value.slice(0, MAX_HEADLINES),
    dataAtMs: newest(value, ({ publishedAt }) => publishedAt),
    note: notes.length > 0 ? `${outlet.id}: ${notes.join("; ")}` : undefined,
  };
}

/** The key is an outlet's id. Each has its own endpoint, so that one outlet's failures pause no other. */
export const outletHeadlines = defineFeed<string, Headline[]>({
  id: "news-feeds/headlines",
  provider: newsFeeds,
  freshForMs: () => 15 * MINUTE_MS,
  keepForMs: 2 * DAY_MS,
  retryAfterMs: 2 * MINUTE_MS,
  // An operator's feed may be one that seldom has news.
  maxContentAgeMs: (id) => (builtInOutlets.some((outlet) => outlet.id === id) ? 14 : 180) * DAY_MS,
  outageIfEmpty: { items: "headlines" },
  label: (id) => id,
  plausible: { read: [3, 500] },
  probe: () => (builtInOutlets[0] as Outlet).id,
  load(id, io) {
    const outlet = [...allOutlets(io.settings), ...builtInOutlets].find((known) => known.id === id) as Outlet;
    const limits = { timeoutMs: 8 * SECOND_MS, maxBytes: 4 * 2 ** 20, retry: false };
    const endpoint = { id, baseUrl: outlet.address, privateErrors: outlet.isOwn ?? false, ...limits };
    return io.fetchIfChanged({ endpoint }, (reply) => readHeadlines(outlet, reply, io.nowMs));
  },
});

export default {
  provider: newsFeeds,
  feeds: [outletHeadlines],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
