import type { ArxivPaper, TechEvent } from "../../../gen/worldmon/research/v1/research_pb.js";
import { ResearchServiceRoutes } from "../../../gen/worldmon/research/v1/research_routes.js";
import { indexAfter } from "../../base/order.js";
import { DAY_MS } from "../../base/time.js";
import { arxiv, arxivPapers, paperPosition } from "../../providers/arxiv/index.js";
import { arxivSearch } from "../../providers/arxiv/search.js";
import { github, githubNewRepositories } from "../../providers/github/index.js";
import { hackerNews, hackerNewsItem, hackerNewsRanking } from "../../providers/hacker-news/index.js";
import { conferences, eventPosition, techEvents } from "../../providers/tech-events/index.js";
import { inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { defineDomain } from "../../request/domain.js";
import { type Page, pageOf, pageRanked, pageSorted } from "../../request/pages.js";
import { overlaps } from "../../request/range.js";

const DAYS_BY_PERIOD: Readonly<Record<string, number>> = { daily: 1, weekly: 7, monthly: 30 };

/** A page stays within one batch, so that no request waits for arXiv twice. The cursor's state names the batch. */
async function pagePapers(context: RequestContext, search: string): Promise<Page<ArxivPaper>> {
  const { size, cursor } = context.paging;
  const untilMs = cursor?.state === undefined ? undefined : Number(cursor.state);
  const { papers, nextUntilMs } = await context.need(arxivPapers, { search, untilMs });
  const from = cursor ? indexAfter(papers, paperPosition, cursor.after) : 0;
  const items = papers.slice(from, from + size);
  const last = items.at(-1);
  const after = last ? paperPosition(last) : (cursor?.after ?? [-Number.MAX_SAFE_INTEGER, ""]);
  if (from + size < papers.length) return pageOf(context, items, { after, state: untilMs });
  return pageOf(context, items, nextUntilMs === undefined ? undefined : { after, state: nextUntilMs });
}

export const research = defineDomain(ResearchServiceRoutes, {
  providers: {
    listArxivPapers: [arxiv],
    listTrendingRepos: [github],
    listHackernewsItems: [hackerNews],
    listTechEvents: [techEvents],
  },
  create: () => ({
    async listArxivPapers({ category, query }, context) {
      const { items, pagination } = await pagePapers(context, arxivSearch(category, query));
      return { papers: items, pagination };
    },

    async listTrendingRepos({ language, period }, context) {
      const ranked = await context.need(githubNewRepositories, { language, days: DAYS_BY_PERIOD[period] as number });
      context.note(
        github,
        "The 100 most starred of the repositories created in the period, as GitHub publishes no trends",
      );
      const { items, pagination } = await pageRanked(context, ranked, ({ fullName }) => fullName);
      return { repos: items, pagination };
    },

    async listHackernewsItems({ feed }, context) {
      const page = await pageRanked(context, await context.need(hackerNewsRanking, feed), String);
      const items = await context.needSome(hackerNewsItem, page.items);
      return { items: items.flatMap((item) => item ?? []), pagination: page.pagination };
    },

    async listTechEvents({ topic, start, end, ...where }, context) {
      const endMs = Number(end ?? Infinity);
      const range = { startMs: Number(start ?? (endMs < context.nowMs ? -Infinity : context.nowMs)), endMs };
      const keep = (event: TechEvent): boolean =>
        (!topic || event.topics.includes(topic)) &&
        inCountries(where, event.country) &&
        overlaps(range, Date.parse(event.startDate), Date.parse(event.endDate) + DAY_MS - 1);
      const { items, pagination } = pageSorted(context, await context.need(conferences, null), eventPosition, keep);
      return { events: items, pagination };
    },
  }),
});
