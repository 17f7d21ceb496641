import type { Headline } from "../../gen/worldmon/news/v1/news_pb.js";
import { invalid, quoted } from "../base/errors.js";
import { newestFirst, type Position, sortedBy } from "../base/order.js";
import type { Settings } from "../base/settings.js";
import { DAY_MS } from "../base/time.js";
import { derivedFrom } from "../feeds/derived.js";
import { newsFeeds, outletHeadlines } from "../providers/news-feeds/index.js";
import { languageOf } from "../providers/news-feeds/outlets.js";
import { allOutlets, ownOutlets } from "../providers/news-feeds/own-outlets.js";
import { type CountryFilter, inCountries } from "../reference/country-filter.js";
import type { RequestContext } from "../request/context.js";

export { newsFeeds };

/** An empty or absent filter lets everything through. */
export interface HeadlineFilter extends CountryFilter {
  region?: string;
  language?: string;
}

export const headlinePosition = ({ publishedAt = 0n, id }: Headline): Position => newestFirst(publishedAt, id);

const union = (a: readonly string[], b: readonly string[]): string[] => [...new Set([...a, ...b])].sort();

/**
 * One record for each story: items with the same link, or with the same words within a day. The earliest stands for
 * the rest, so that a story keeps its place when another outlet takes it up.
 */
export function oncePerStory(headlines: readonly Headline[]): Headline[] {
  const timeOf = ({ publishedAt }: Headline): number => Number(publishedAt ?? Number.MAX_SAFE_INTEGER);
  const stories: Headline[] = [];
  const byLink = new Map<string, Headline>();
  const byWords = new Map<string, Headline>();
  for (const headline of headlines.toSorted((a, b) => timeOf(a) - timeOf(b))) {
    const link = headline.url.replace(/^https?:\/\/(?:www\.)?|\/$/g, "");
    const words = `${headline.language} ${headline.title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? link}`;
    const alike = byWords.get(words);
    const isRepeat = alike && (headline.publishedAt === undefined || timeOf(headline) - timeOf(alike) < DAY_MS);
    const known = byLink.get(link) ?? (isRepeat ? alike : undefined);
    const story = known ?? { ...headline };
    if (known) {
      story.regions = union(story.regions, headline.regions);
      story.countries = union(story.countries, headline.countries);
      if (headline.outlet !== story.outlet) story.otherOutlets = union(story.otherOutlets, [headline.outlet]);
    } else stories.push(story);
    byLink.set(link, story);
    byWords.set(words, story);
  }
  return sortedBy(stories, headlinePosition);
}

const storiesIn = derivedFrom((lists: readonly (Headline[] | undefined)[]) =>
  oncePerStory(lists.flatMap((list) => list ?? [])),
);

/**
 * The stories that match, in the order of `headlinePosition`. Only the feeds that can hold them are read. Undefined
 * when none of those can be; the context's sources name each that failed.
 */
export async function readHeadlines(
  context: RequestContext,
  settings: Settings,
  { region, language: tag, ...where }: HeadlineFilter,
): Promise<Headline[] | undefined> {
  const language = tag && languageOf(tag);
  if (tag && !language) throw invalid(`language must be a code such as en or fr, not ${quoted(tag)}.`);
  const outlets = allOutlets(settings).filter(
    (outlet) => (!region || outlet.region === region) && (!language || (outlet.language ?? language) === language),
  );
  if (outlets.length === 0) {
    context.note(newsFeeds, `No feed has this language and region. ${ownOutlets.name} adds feeds`);
    return [];
  }
  const lists = await Promise.all(outlets.map(async ({ id }) => (await context.read(outletHeadlines, id)).value));
  if (lists.every((list) => !list)) return undefined;
  return storiesIn(lists).filter(
    (story) => inCountries(where, story.countries) && (!language || story.language === language),
  );
}

/** Those published since `sinceMs`: the most widely carried first, and then the newest. */
export function leadingStories(stories: readonly Headline[], sinceMs: number): Headline[] {
  return stories
    .filter(({ publishedAt = 0n }) => publishedAt >= sinceMs)
    .sort((a, b) => b.otherOutlets.length - a.otherOutlets.length);
}
