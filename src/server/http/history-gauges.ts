// What the history says of the whole deployment, so every node reports the same.
import { Event_Kind } from "../../../gen/worldmon/events/v1/event_pb.js";
import { SECOND_MS } from "../../base/time.js";
import { waitAtMost } from "../../base/waiting.js";
import type { History } from "../../store/history.js";
import type { ServerParts } from "../parts.js";
import { gauge, type Sample } from "./gauge.js";

type Parts = Pick<ServerParts, "store" | "clock" | "ingestion">;

/** The other metrics are still wanted while the history is away or damaged, or a sandbox is inventing it. */
export async function historyGauges({ store: { history }, clock, ingestion }: Parts): Promise<object[]> {
  if (!history) return [];
  const gauges: object[] = [];
  const reads = [outboxGauges(history, clock.now()), sizeGauges(history), lagGauges(ingestion)];
  await waitAtMost(Promise.allSettled(reads.map(async (read) => gauges.push(...(await read)))), SECOND_MS);
  return gauges;
}

async function outboxGauges({ outbox }: History, nowMs: number): Promise<object[]> {
  const depths = await outbox.depths();
  const rows = ["webhook", "slack", "email"].map((channel) => {
    const { count = 0, oldestAtMs = nowMs } = depths.find(({ type }) => type === channel) ?? {};
    return { labels: { channel }, count, age: Math.max(0, nowMs - oldestAtMs) / SECOND_MS };
  });
  const samples = (field: "count" | "age"): Sample[] => rows.map((row) => ({ labels: row.labels, value: row[field] }));
  return [
    gauge("outbox_depth", "Messages that wait to be delivered.", samples("count")),
    gauge("outbox_age_seconds", "Age of the oldest message that waits.", samples("age")),
  ];
}

async function sizeGauges(history: History): Promise<object[]> {
  const [bytes, sequence] = await Promise.all([history.size(), history.events.lastSequence()]);
  return [
    gauge("history_bytes", "What the history's database takes on disk.", [{ labels: {}, value: bytes }]),
    gauge("history_sequence", "The end of the change log.", [{ labels: {}, value: sequence }]),
  ];
}

async function lagGauges(ingestion: Parts["ingestion"]): Promise<object[]> {
  const lags = (await ingestion.lags()).map(({ kind, ...lag }) => ({ labels: { kind: Event_Kind[kind] }, ...lag }));
  return [
    gauge(
      "ingest_lag_seconds",
      "Time since the end of what is recorded of a kind.",
      lags.flatMap(({ labels, lagMs }) => (lagMs === undefined ? [] : { labels, value: lagMs / SECOND_MS })),
    ),
    gauge(
      "kind_blind",
      "1 while a kind has gone unrecorded for too long, or was never recorded.",
      lags.map(({ labels, isBlind }) => ({ labels, value: Number(isBlind) })),
    ),
  ];
}
