import { groupBy } from "../../base/maps.js";
import type { Settings } from "../../base/settings.js";
import { DAY_MS, isoDate, parseCompactTime } from "../../base/time.js";
import { leadingStories, newsFeeds, readHeadlines } from "../../datasets/headlines.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { gdeltSearch } from "../../providers/gdelt/search.js";
import type { Country } from "../../reference/countries.js";
import type { RequestContext } from "../../request/context.js";
import type { Statement } from "./brief-facts.js";

const MAX_HEADLINES = 6;
const MAX_TITLE_LENGTH = 200;
const HEADLINES_FOR_MS = 3 * DAY_MS;

interface Report {
  title: string;
  outlet: string;
  atMs: number;
  url: string;
  provider: string;
}

async function fromFeeds({ alpha2 }: Country, context: RequestContext, settings: Settings): Promise<Report[]> {
  const stories = await readHeadlines(context, settings, { country: alpha2, language: "en" });
  return leadingStories(stories ?? [], context.nowMs - HEADLINES_FOR_MS).map(({ title, outlet, publishedAt, url }) => ({
    title,
    outlet,
    atMs: Number(publishedAt),
    url,
    provider: newsFeeds.id,
  }));
}

async function fromSearch({ name }: Country, context: RequestContext): Promise<Report[]> {
  const { value = [] } = await context.read(gdeltSearch, {
    query: `${/^\w+$/.test(name) ? name : `"${name}"`} sourcelang:english`,
  });
  // The search matches the whole article, so those that name the country in their headline go first.
  const isNamed = ({ title }: Report): number => Number(title.toLowerCase().includes(name.toLowerCase()));
  return value
    .map(({ title, domain, seendate, url }) => ({
      title,
      outlet: domain,
      atMs: parseCompactTime(seendate) ?? 0,
      url,
      provider: gdelt.id,
    }))
    .filter(({ title, atMs }) => title && context.nowMs - atMs <= HEADLINES_FOR_MS)
    .sort((a, b) => isNamed(b) - isNamed(a));
}

/** The feeds' headlines come first. GDELT's fill the rest, as the feeds seldom name a small country. */
export async function headlineFacts(
  country: Country,
  context: RequestContext,
  settings: Settings,
): Promise<Statement[]> {
  const reports = await Promise.all([fromFeeds(country, context, settings), fromSearch(country, context)]);
  return [...groupBy(reports.flat(), ({ title }) => title).values()]
    .slice(0, MAX_HEADLINES)
    .map(([{ title, outlet, atMs, url, provider }]) => ({
      topic: "headlines",
      text: `Unverified headline from ${outlet} on ${isoDate(atMs)}: ${title.slice(0, MAX_TITLE_LENGTH)}`,
      providers: [provider],
      url,
    }));
}
