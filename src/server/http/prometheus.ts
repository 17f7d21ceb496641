import { AggregatorRegistry, type Counter, collectDefaultMetrics, Registry } from "prom-client";
import { SECOND_MS } from "../../base/time.js";
import { VERSION } from "../../base/version.js";
import { quotasLeft } from "../../upstream/quota.js";
import type { ServerParts } from "../parts.js";
import { gauge, type Sample } from "./gauge.js";
import { historyGauges } from "./history-gauges.js";

type MetricsParts = Pick<
  ServerParts,
  "requestMetrics" | "feeds" | "upstream" | "ingestion" | "delivery" | "store" | "clock" | "settings"
>;

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const processMetrics = new Registry();
collectDefaultMetrics({ register: processMetrics });

/** Everything in Prometheus's text format. */
export async function renderMetrics(parts: MetricsParts): Promise<string> {
  const { requestMetrics, feeds, upstream, store } = parts;
  const { loads, reads, droppedRecords } = feeds.health;
  const { runs, revisions, restarts } = parts.ingestion.metrics;
  const counters: Counter[] = [reads, upstream.calls, loads, droppedRecords, runs, revisions, restarts];
  counters.push(parts.delivery.attempts, parts.delivery.failures);
  const own = [
    gauge("info", "The running release.", [{ labels: { version: VERSION }, value: 1 }]),
    gauge("store_up", "0 while the store cannot be reached.", [{ labels: {}, value: store.isUnreachable() ? 0 : 1 }]),
    ...requestMetrics.metrics(),
    ...(await Promise.all(counters.map((metric) => metric.get()))),
    ...(await feedGauges(parts)),
    ...(await historyGauges(parts)),
  ];
  return Registry.merge([AggregatorRegistry.aggregate([own]), processMetrics]).metrics();
}

async function feedGauges({ feeds: { health }, clock, store, settings }: MetricsParts): Promise<object[]> {
  const nowMs = clock.now();
  const used = [...health.used];
  const records = await Promise.all(used.map((feed) => health.recordOf(feed)));
  const ages = (field: "atMs" | "dataAtMs"): Sample[] =>
    used.flatMap(({ id }, index) => {
      const atMs = records[index]?.good?.[field];
      return atMs === undefined ? [] : { labels: { feed: id }, value: (nowMs - atMs) / SECOND_MS };
    });
  const quotas = [...new Set(used.map(({ provider }) => provider))].map(async (provider) =>
    (await quotasLeft(store.counters, provider, settings, nowMs)).map(({ perMs, left }) => ({
      labels: { provider: provider.id, window_seconds: perMs / SECOND_MS },
      value: left,
    })),
  );
  return [
    gauge("fetch_age_seconds", "Time since a feed's last good load.", ages("atMs")),
    gauge("data_age_seconds", "Age of a feed's newest record.", ages("dataAtMs")),
    gauge("quota_left", "What is left of a provider's quota.", (await Promise.all(quotas)).flat()),
  ];
}
