import type { ArxivPaper } from "../../../gen/worldmon/research/v1/research_pb.js";
import { newestFirst, type Position, sortedBy } from "../../base/order.js";
import { DAY_MS, floorTo, HOUR_MS, isoSecond, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { isEmptyList } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { newest } from "../../feeds/records.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { readAtom } from "./atom.js";

export const arxiv = defineProvider({
  id: "arxiv",
  name: "arXiv",
  url: "https://arxiv.org",
  attribution: "Thank you to arXiv for use of its open access interoperability.",
  licence: "CC0 (metadata)",
  commercialUse: "allowed",
});

const query: Endpoint = {
  id: "query",
  baseUrl: "https://export.arxiv.org/api/query",
  timeoutMs: 30 * SECOND_MS,
  minIntervalMs: 3 * SECOND_MS,
  concurrency: 1,
  maxQueue: 10,
};

const BATCH_SIZE = 200;
/** arXiv throttles with these as well as with 429. */
const THROTTLED = [406, 503];
const COOL_DOWN_MS = 5 * MINUTE_MS;

export const paperPosition = ({ publishedAt, id }: ArxivPaper): Position => newestFirst(publishedAt, id);

/** Batches are cut by time, not by offset, which each day's new papers would shift. */
export interface BatchKey {
  search: string;
  /** Unset for the newest batch. */
  untilMs: number | undefined;
}

export interface Batch {
  papers: ArxivPaper[];
  /** The key of the next batch, which overlaps this one. Undefined after the last. */
  nextUntilMs: number | undefined;
}

function searchQuery({ search, untilMs }: BatchKey): string {
  if (untilMs === undefined) return search;
  return `${search} AND submittedDate:[198601010000 TO ${isoSecond(untilMs).replace(/\D/g, "").slice(0, 12)}]`;
}

export const arxivPapers = defineFeed<BatchKey, Batch>({
  id: "arxiv/papers",
  provider: arxiv,
  lookup: true,
  freshForMs: () => 2 * HOUR_MS,
  // A search for words can rightly find only old papers, but every category gets new ones.
  maxContentAgeMs: ({ search, untilMs }) =>
    untilMs === undefined && /^cat:\S+$/.test(search) ? 365 * DAY_MS : undefined,
  plausible: { read: [100, 200] },
  probe: () => ({ search: "cat:cs.AI", untilMs: undefined }),
  outageIfEmpty: { items: "papers", applies: (previous) => !isEmptyList(previous?.papers) },
  async load(key, io) {
    const order = { sortBy: "submittedDate", sortOrder: "descending", start: 0, max_results: BATCH_SIZE };
    const request = { endpoint: query, query: { search_query: searchQuery(key), ...order }, accept: THROTTLED };
    const { matches, ...records } = await io.fetch(request, async (reply) => {
      if (!THROTTLED.includes(reply.status)) return readAtom(await reply.text());
      const retryAfterMs = Math.max(COOL_DOWN_MS, Number(reply.headers["retry-after"]) * SECOND_MS || 0);
      throw new Failure("rate_limited", `is throttling us (${reply.status})`, { retryAfterMs });
    });
    const received = records.read + records.dropped;
    // A later batch always holds the paper that the one before it ended on.
    if (received === 0 && (matches > 0 || key.untilMs !== undefined))
      throw new Failure("unreadable", "answered with an empty page");
    const sorted = sortedBy(records.value, paperPosition);
    const oldestMs = Number(sorted.at(-1)?.publishedAt ?? 0);
    const nextUntilMs = floorTo(oldestMs, MINUTE_MS) + MINUTE_MS;
    const isStuck = matches > received && key.untilMs !== undefined && nextUntilMs >= key.untilMs;
    const hasMore = matches > received && !isStuck;
    // A full batch may end partway through papers with the same timestamp, so those are left to the next batch.
    const papers = hasMore && received >= BATCH_SIZE ? sorted.filter((paper) => paper.publishedAt > oldestMs) : sorted;
    return {
      ...records,
      value: { papers, nextUntilMs: hasMore ? nextUntilMs : undefined },
      dataAtMs: newest(papers, (paper) => paper.publishedAt),
      partial: isStuck ? "Older papers match, but could not be reached" : undefined,
      note: matches === 0 ? "No paper matches, which is also its answer for a category that does not exist" : undefined,
    };
  },
});

export default { provider: arxiv, feeds: [arxivPapers], sample: () => import("./sample.js") } satisfies ProviderModule;
