// The ingestion thread sends its log lines and counts to the request thread, which has the log and the metrics.
import type { Counter } from "prom-client";
import type { Feeds } from "../feeds/feeds.js";
import { allFeeds } from "../providers/registry.js";
import type { Upstream } from "../upstream/upstream.js";
import type { IngestMetrics } from "./metrics.js";

export interface Counted {
  readonly feeds: Feeds;
  readonly upstream: Upstream;
  readonly metrics: IngestMetrics;
}

interface Counts {
  /** For each of `countersOf`, what was added since the last message. */
  added: { labels: Partial<Record<string, string | number>>; value: number }[][];
  feedIds: string[];
}

export type ThreadMessage = { logLine: string } | { counts: Counts } | { hasRecorded: true };

/** Also resets them. Undefined when nothing was counted. */
export async function takeCounts(counted: Counted): Promise<Counts | undefined> {
  const taken = countersOf(counted).map((counter) => {
    const metric = counter.get();
    counter.reset();
    return metric;
  });
  const added = (await Promise.all(taken)).map(({ values }) => values);
  const feedIds = [...counted.feeds.health.used].map(({ id }) => id);
  return added.some((values) => values.length > 0) ? { added, feedIds } : undefined;
}

export function addCounts(counted: Counted, { added, feedIds }: Counts): void {
  for (const [index, counter] of countersOf(counted).entries())
    for (const { labels, value } of added[index] ?? []) counter.inc(labels, value);
  for (const feed of allFeeds) if (feedIds.includes(feed.id)) counted.feeds.health.used.add(feed);
}

function countersOf({ feeds: { health }, upstream, metrics }: Counted): Counter[] {
  return [health.loads, health.reads, health.droppedRecords, upstream.calls, metrics.runs, metrics.revisions];
}
