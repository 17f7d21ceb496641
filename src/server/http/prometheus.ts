import { AggregatorRegistry, collectDefaultMetrics, Registry } from "prom-client";
import type { Tally } from "../../base/tally.js";
import { SECOND_MS } from "../../base/time.js";
import { VERSION } from "../../base/version.js";
import { quotasLeft } from "../../upstream/quota.js";
import type { ServerParts } from "../parts.js";
import { DURATION_BOUNDS_SECONDS, type RequestMetrics } from "./request-metrics.js";

type MetricsParts = Pick<ServerParts, "requestMetrics" | "feeds" | "upstream" | "store" | "clock" | "settings">;

interface Sample {
  labels: Record<string, string | number>;
  value: number;
  metricName?: string;
}

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });

/** Everything in Prometheus's text format. */
export async function renderMetrics(parts: MetricsParts): Promise<string> {
  const { requestMetrics, feeds, upstream, store } = parts;
  const { loads, reads, droppedRecords } = feeds.health;
  const own = [
    family("gauge", "info", "The running release.", [{ labels: { version: VERSION }, value: 1 }]),
    family("gauge", "store_up", "0 while Redis cannot be reached.", [
      { labels: {}, value: store.isUnreachable() ? 0 : 1 },
    ]),
    counter("requests_total", "Requests answered.", requestMetrics.requests, "route", "status"),
    family("histogram", "request_duration_seconds", "Time to the end of the reply.", durations(requestMetrics)),
    ...(await Promise.all([reads, upstream.calls, loads, droppedRecords].map((metric) => metric.get()))),
    ...(await feedGauges(parts)),
  ];
  return Registry.merge([AggregatorRegistry.aggregate([own]), ofProcess]).metrics();
}

function family(type: string, name: string, help: string, values: Sample[]): object {
  return { type, name: `worldmon_${name}`, help, values, aggregator: "sum" };
}

function counter(name: string, help: string, tally: Tally, first: string, second?: string): object {
  const samples = tally
    .entries()
    .map(([one, other, value]) => ({ labels: { [first]: one, ...(second && { [second]: other }) }, value }));
  return family("counter", name, help, samples);
}

function durations(requestMetrics: RequestMetrics): Sample[] {
  const name = "worldmon_request_duration_seconds";
  return [...requestMetrics.durations].flatMap(([route, { counts, totalSeconds }]) => {
    let upToHere = 0;
    const buckets = DURATION_BOUNDS_SECONDS.map((bound, index) => {
      upToHere += counts[index] ?? 0;
      const le = Number.isFinite(bound) ? bound : "+Inf";
      return { metricName: `${name}_bucket`, labels: { route, le }, value: upToHere };
    });
    return [
      ...buckets,
      { metricName: `${name}_sum`, labels: { route }, value: totalSeconds },
      { metricName: `${name}_count`, labels: { route }, value: upToHere },
    ];
  });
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
    family("gauge", "fetch_age_seconds", "Time since a feed's last good load.", ages("atMs")),
    family("gauge", "data_age_seconds", "Age of a feed's newest record.", ages("dataAtMs")),
    family("gauge", "quota_left", "What is left of a provider's quota.", (await Promise.all(quotas)).flat()),
  ];
}
