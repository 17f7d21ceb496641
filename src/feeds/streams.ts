import { isoSecond, SECOND_MS } from "../base/time.js";
import { Failure } from "../upstream/failure.js";
import type { FeedRecord } from "./health.js";
import { whyNotConfigured } from "./load.js";
import type { Snapshot } from "./snapshot.js";
import type { AnyStream, Stream } from "./stream.js";
import { StreamConnection, type StreamParts } from "./stream-connection.js";
import { StreamRunner } from "./stream-runner.js";
import { readStatus, type StreamStatus } from "./stream-status.js";

/** A working stream sends at once, so this is mostly for the handshake. */
const PROBE_MS = 20 * SECOND_MS;

/** Runs every stream that is configured. */
export class Streams {
  readonly #runners = new Map<AnyStream, StreamRunner>();

  constructor(
    streams: readonly AnyStream[],
    private readonly parts: StreamParts,
  ) {
    for (const stream of streams)
      if (!whyNotConfigured(stream, parts.settings)) this.#runners.set(stream, new StreamRunner(stream, parts));
  }

  /** A fresh snapshot, an old one with the reason why it is old, or only a failure. */
  async read<Value>(
    stream: Stream<unknown, Value, unknown>,
    waitMs: number,
  ): Promise<{ snapshot?: Snapshot<Value> | undefined; failure: Failure | undefined }> {
    const unconfigured = whyNotConfigured(stream, this.parts.settings);
    if (unconfigured) return { failure: new Failure("not_configured", unconfigured) };
    const status = await this.#runners.get(stream)?.read(waitMs);
    const nowMs = this.parts.clock.now();
    const snapshot = status?.snapshot as Snapshot<Value> | undefined;
    const isServable = snapshot && nowMs - snapshot.fetchedAtMs < stream.keepForMs;
    return { snapshot: isServable ? snapshot : undefined, failure: failureOf(stream, status, nowMs) };
  }

  /** Reads the store only, and never connects. */
  async healthOf(stream: AnyStream): Promise<FeedRecord> {
    const { snapshot, failure, writtenAtMs = 0 } = (await readStatus(stream, this.parts).catch(() => undefined)) ?? {};
    return {
      good: snapshot && {
        atMs: snapshot.fetchedAtMs,
        freshUntilMs: snapshot.fetchedAtMs + stream.freshForMs,
        keptUntilMs: snapshot.fetchedAtMs + stream.keepForMs,
        dataAtMs: snapshot.dataAtMs,
        partial: snapshot.partial,
      },
      failing: failure ? [{ key: "", atMs: writtenAtMs, cause: failure.message }] : [],
    };
  }

  /** Connects once, without the lease. A provider need not acknowledge a key, so only an item shows that it is good. */
  async probe(stream: AnyStream): Promise<{ dataAtMs: number | undefined }> {
    const waitMs = Math.min(PROBE_MS, this.parts.timing.maxDeadlineMs);
    // The caller reports the failure, so it is not logged too.
    const log = this.parts.log.child({}, { level: "silent" });
    const connection = new StreamConnection(stream, { ...this.parts, log });
    await connection.ensureConnected();
    await connection.waitForFirstMessage(waitMs);
    connection.close();
    if (connection.lastItemAtMs !== undefined) return { dataAtMs: stream.dataAtMs(connection.lastItem) };
    if (connection.failure) throw connection.failure;
    if (connection.frames.unreadable > 0)
      throw new Failure("unreadable", `sent no ${stream.itemName} that could be read`);
    throw new Failure("timeout", `sent no ${stream.itemName} in ${waitMs / SECOND_MS} s`);
  }

  /** Drops every connection, for a clock that jumps ahead. The next read connects again, with no back-off. */
  async restart(): Promise<void> {
    await this.close();
    for (const stream of this.#runners.keys()) this.#runners.set(stream, new StreamRunner(stream, this.parts));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#runners.values()].map((runner) => runner.close()));
  }
}

function failureOf(stream: AnyStream, status: StreamStatus | undefined, nowMs: number): Failure | undefined {
  const { failure, snapshot } = status ?? {};
  if (failure)
    return new Failure(failure.kind, failure.message, { retryAfterMs: Math.max(failure.retryAtMs - nowMs, SECOND_MS) });
  if (snapshot && nowMs - snapshot.fetchedAtMs < stream.freshForMs) return undefined;
  const when = snapshot ? `since ${isoSecond(snapshot.fetchedAtMs)}` : "yet";
  return new Failure("warming_up", `no ${stream.itemName} has arrived ${when}`, { retryAfterMs: 5 * SECOND_MS });
}
