import { z } from "zod";
import type { FleetReport } from "../../../gen/worldmon/military/v1/fleet_pb.js";
import { compareText } from "../../base/order.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, parseUtc } from "../../base/time.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { maybeTitle, plainTextReader } from "../../feeds/markup.js";
import { maybeLink, maybeText } from "../../feeds/records.js";
import { parseXml } from "../../feeds/xml.js";
import { asFailure, Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { type Article, readArticle, trackerDateOf } from "./article.js";

export const usni = defineProvider({
  id: "usni",
  name: "USNI News Fleet and Marine Tracker",
  url: "https://news.usni.org/category/fleet-tracker",
  attribution: "USNI News, U.S. Naval Institute",
  licence: "Copyright U.S. Naval Institute; only facts are taken from it",
  commercialUse: "unclear",
  blocksCloudAddresses: true,
});

const site = { baseUrl: "https://news.usni.org", maxBytes: 4 * 2 ** 20, retry: false };
const posts: Endpoint = { id: "posts", ...site };
const rss: Endpoint = { id: "rss", ...site };

const TRACKER_CATEGORY = 4137;
// The tracker drops out of the first feed within days, and the second feed can lag by weeks.
const RSS_PATHS = ["/feed", "/category/fleet-tracker/feed"];
const OVERDUE_MS = 14 * DAY_MS;

type Story = Omit<Article, "date">;

const rendered = z.object({ rendered: z.string() }).transform((field) => field.rendered);
const Posts = z.array(z.object({ link: maybeLink, title: rendered, content: rendered }));
const Item = z.object({ link: maybeLink, title: maybeTitle, "content:encoded": maybeText });
const Rss = z.object({ rss: z.object({ channel: z.object({ item: z.array(Item).default([]) }) }) });

async function storiesFromPosts(io: FeedIo): Promise<Story[]> {
  const query = { categories: TRACKER_CATEGORY, per_page: 1 };
  const found = await io.json({ endpoint: posts, path: "/wp-json/wp/v2/posts", query }, Posts);
  const plainText = await plainTextReader();
  return found.map(({ link, title, content }) => ({ url: link, title: plainText(title), html: content }));
}

async function storiesFromRss(path: string, io: FeedIo): Promise<Story[]> {
  const document = await io.fetch({ endpoint: rss, path }, async (reply) =>
    Rss.parse(await parseXml(await reply.text(), ["item"])),
  );
  return document.rss.channel.item.map((item) => ({
    url: item.link,
    title: item.title,
    html: item["content:encoded"],
  }));
}

async function newestReport(stories: readonly Story[], previous: FleetReport | undefined): Promise<FleetReport> {
  const [article] = stories
    .map((story) => ({ ...story, date: trackerDateOf(story.title) ?? "" }))
    .sort((a, b) => compareText(b.date, a.date));
  if (!article?.date) throw new Failure("unreadable", "listed no fleet tracker");
  if (previous && article.date < previous.articleDate)
    throw new Failure("unreadable", `listed only an older tracker, of ${article.date}`);
  const report = await readArticle(article);
  if (report.vessels.length === 0)
    throw new Failure("unreadable", `no ship could be read in the tracker of ${article.date}`);
  return report;
}

async function fetchReport(io: FeedIo<FleetReport>): Promise<FleetReport> {
  try {
    return await newestReport(await storiesFromPosts(io), io.previous);
  } catch (error) {
    const failure = asFailure(error);
    // A rate limit applies to the whole site, so the RSS fallback is skipped.
    if (failure.kind === "rate_limited") throw failure;
    const lists = await Promise.all(RSS_PATHS.map((path) => storiesFromRss(path, io).catch(() => [])));
    return newestReport(lists.flat(), io.previous).catch(() => Promise.reject(failure));
  }
}

export const usniFleetReport = defineFeed<null, FleetReport>({
  id: "usni/fleet-report",
  provider: usni,
  keepForMs: 90 * DAY_MS,
  retryAfterMs: 10 * MINUTE_MS,
  freshForMs: () => 6 * HOUR_MS,
  // It is weekly, with a break over the new year.
  maxContentAgeMs: () => 28 * DAY_MS,
  plausible: { read: [3, 200] },
  probe: () => null,
  async load(_key, io) {
    const report = await fetchReport(io);
    const dataAtMs = parseUtc(report.articleDate) as number;
    const overdue =
      io.nowMs - dataAtMs > OVERDUE_MS ? ". It is weekly, but the newest found is over two weeks old" : "";
    const note = `Read by rule from a news article, whose positions are approximate${overdue}`;
    return { value: report, read: report.vessels.length, dataAtMs, note };
  },
});

export default {
  provider: usni,
  feeds: [usniFleetReport],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
