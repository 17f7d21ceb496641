import type { Clock } from "../base/clock.js";
import type { Feeds } from "../feeds/feeds.js";
import type { Streams } from "../feeds/streams.js";
import type { Store } from "../store/store.js";
import { isUnavailable, RequestContext } from "./context.js";
import type { Cursor } from "./cursor.js";
import type { Page } from "./pages.js";

export interface BackgroundParts {
  readonly clock: Clock;
  readonly store: Store;
  readonly feeds: Feeds;
  readonly streams: Streams;
}

const PAGE_SIZE = 10_000;
// Feeds are waited for to the end. This bounds the wait for a stream's first item.
const WAIT_MS = 10_000;

/** A context for work that no caller waits for. Its reads wait for fresh data, within ingestion's share of each quota. */
export function backgroundContext({ clock, store, feeds, streams }: BackgroundParts): RequestContext {
  const paging = { size: PAGE_SIZE, cursor: undefined, write: JSON.stringify };
  const parts = { store, feeds, streams, paging, nowMs: clock.now(), itemErrors: new Map(), isBackground: true };
  return new RequestContext({ ...parts, header: () => undefined }, performance.now() + WAIT_MS);
}

/** Walks a dataset's pages to the end. If a later page fails, it gives what came before, and the context says why. */
export async function allPages<Item>(
  context: RequestContext,
  readPage: (context: RequestContext) => Promise<Page<Item>>,
): Promise<Item[]> {
  const pages: Item[][] = [];
  for (let text = ""; ; ) {
    const paging = { size: PAGE_SIZE, cursor: text ? (JSON.parse(text) as Cursor) : undefined, write: JSON.stringify };
    const pageContext = new RequestContext({ ...context.parts, paging }, performance.now() + WAIT_MS);
    try {
      const { items, pagination } = await readPage(pageContext);
      pages.push(items);
      // A page that could not get past a failed read gives the same cursor again.
      if (!pagination.hasMore || pagination.cursor === text) return pages.flat();
      text = pagination.cursor;
    } catch (error) {
      if (pages.length === 0 || !isUnavailable(error) || !pageContext.sourceReport.degraded) throw error;
      return pages.flat();
    } finally {
      context.sourceReport.merge(pageContext.sourceReport, true);
    }
  }
}
