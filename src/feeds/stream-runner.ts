import { randomUUID } from "node:crypto";
import { messageOf } from "../base/errors.js";
import { MINUTE_MS, SECOND_MS } from "../base/time.js";
import { readState, writeState } from "./archived-state.js";
import type { Snapshot } from "./snapshot.js";
import type { Aggregator, AnyStream } from "./stream.js";
import { StreamConnection, type StreamParts } from "./stream-connection.js";
import { CLOCK_SKEW_MS, readStatus, type StreamStatus, writeStatus } from "./stream-status.js";

const LEASE_MS = MINUTE_MS;
const TICK_MS = 5 * SECOND_MS;
const SNAPSHOT_EVERY_MS = MINUTE_MS;
const LATE_MS = 10 * MINUTE_MS;

/** What a node has only while it holds the lease. */
interface Leader {
  connection: StreamConnection;
  aggregator: Aggregator<unknown, unknown, unknown>;
  /** Undefined until it has been read from the archive. */
  state?: unknown;
  snapshotDueAtMs: number;
}

/** Runs one stream. The node with the lease connects and publishes snapshots; the others read those from the store. */
export class StreamRunner {
  readonly #holder = randomUUID();
  readonly #ticker: NodeJS.Timeout | undefined;
  #leader: Leader | undefined;
  #status: StreamStatus | undefined;
  #leaseEndsAtMs = 0;
  #leaseCheckedAtMs = 0;
  #lastTick: Promise<void> = Promise.resolve();
  #isClosed = false;

  constructor(
    private readonly stream: AnyStream,
    private readonly parts: StreamParts,
  ) {
    // The first tick is late enough that a command which only opens the store never connects.
    if (parts.timing.background) this.#ticker = setInterval(() => void this.#tick(), TICK_MS).unref();
  }

  /** The newest status, after waiting at most `waitMs` for a new connection's first item. */
  async read(waitMs: number): Promise<StreamStatus | undefined> {
    // A tick that counts and stores a world of vessels takes long, so readers leave it to the ticker when they can.
    const ageMs = this.parts.clock.now() - (this.#status?.snapshot?.fetchedAtMs ?? 0);
    if (this.#ticker && this.#leader && Math.abs(ageMs) < 2 * SNAPSHOT_EVERY_MS) return this.#status;
    await this.#tick();
    if (this.#leader && !this.#status?.snapshot) {
      await this.#leader.connection.waitForFirstMessage(waitMs);
      await this.#tick();
    }
    return this.#status;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#ticker);
    await this.#lastTick;
    if (!this.#leader) return;
    this.#stepDown();
    await this.parts.store.leases.release(this.stream.provider.id, this.#holder);
  }

  /** Ticks run one at a time, and one with nothing due does no I/O. */
  #tick(): Promise<void> {
    this.#lastTick = this.#lastTick.then(() => this.#orLog(this.#runDueWork()));
    return this.#lastTick;
  }

  async #runDueWork(): Promise<void> {
    if (this.#isClosed) return;
    const elapsedMs = this.parts.clock.now() - this.#leaseCheckedAtMs;
    if (elapsedMs < -CLOCK_SKEW_MS) {
      // The clock was set back, so all that is in memory is dated in the future.
      this.#stepDown();
      this.#status = undefined;
    }
    // A follower with nothing to serve looks for the leader's first snapshot at every read.
    if (elapsedMs >= TICK_MS || (!this.#leader && !this.#status)) await this.#renewLease();
    if (!this.#leader) return;
    await this.#orLog(this.#leader.connection.ensureConnected());
    await this.#publish(this.#leader);
  }

  async #renewLease(): Promise<void> {
    const { stream, parts } = this;
    const nowMs = parts.clock.now();
    this.#leaseCheckedAtMs = nowMs;
    const isOurs =
      !parts.isHelper && (await this.#orLog(parts.store.leases.take(stream.provider.id, this.#holder, LEASE_MS)));
    if (isOurs) this.#leaseEndsAtMs = nowMs + LEASE_MS;
    // While the store is unreachable, the connection is kept until another node could have taken the lease.
    if (isOurs === false || nowMs + TICK_MS >= this.#leaseEndsAtMs) this.#stepDown();
    if (this.#leader) return;
    this.#status = (await this.#orLog(readStatus(stream, parts))) ?? this.#status;
    if (!isOurs) return;
    const aggregator = stream.createAggregator();
    const connection = new StreamConnection(stream, parts, (item) => aggregator.add(item));
    this.#leader = { connection, aggregator, snapshotDueAtMs: 0 };
  }

  #stepDown(): void {
    this.#leader?.connection.close();
    this.#leader = undefined;
    this.#leaseEndsAtMs = 0;
  }

  async #publish(leader: Leader): Promise<void> {
    const { clock } = this.parts;
    const { failure: cause, retryAtMs, lastItemAtMs } = leader.connection;
    const failure = cause && { kind: cause.kind, message: cause.message, retryAtMs };
    const before = this.#status?.snapshot;
    const isDue =
      lastItemAtMs !== undefined && lastItemAtMs !== before?.fetchedAtMs && clock.now() >= leader.snapshotDueAtMs;
    if (!isDue && failure?.retryAtMs === this.#status?.failure?.retryAtMs) return;
    const snapshot = isDue ? await this.#takeSnapshot(leader) : before;
    this.#status = { snapshot, failure, writtenAtMs: clock.now() };
    await writeStatus(this.stream, this.parts, this.#status);
  }

  async #takeSnapshot(leader: Leader): Promise<Snapshot<unknown>> {
    const { stream, parts } = this;
    const { connection, aggregator } = leader;
    leader.state ??= await this.#orLog(this.#readState());
    const { lastItem, lastItemAtMs: atMs = 0, receivingSinceMs: sinceMs } = connection;
    const { read, unreadable } = connection.frames;
    connection.frames = { read: 0, unreadable: 0 };
    // In the first minute the value changes by the second.
    leader.snapshotDueAtMs = parts.clock.now() + (atMs - sinceMs < MINUTE_MS ? TICK_MS : SNAPSHOT_EVERY_MS);

    const dataAtMs = stream.dataAtMs(lastItem);
    const lateMs = atMs - (dataAtMs ?? atMs);
    const items = `${stream.itemName.replace(/^./, (letter) => letter.toUpperCase())}s`;
    const warnings = [
      unreadable * 10 > read && `${unreadable} of the last ${read + unreadable} messages were unreadable`,
      lateMs > LATE_MS && `${items} arrive ${Math.round(lateMs / MINUTE_MS)} minutes late`,
    ].filter(Boolean);
    const reception = { atMs, sinceMs, isDegraded: warnings.length > 0 };
    const { state, ...summary } = await aggregator.summarize(reception, leader.state ?? stream.state.initial);
    // State that could not be read must not be overwritten.
    if (leader.state !== undefined && state !== leader.state) {
      leader.state = state;
      await this.#orLog(writeState(stream.state, parts.store, state));
    }
    const partial = [summary.partial, ...warnings].filter(Boolean).join(". ") || undefined;
    return { ...summary, partial, read, dataAtMs, fetchedAtMs: atMs };
  }

  async #readState(): Promise<unknown> {
    const { stream, parts } = this;
    if (!parts.settings.sandbox) return readState(stream.state, parts);
    return (await stream.sample()).streamSample.state(parts.clock.now());
  }

  #orLog<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return work.catch(
      (error: unknown) =>
        void this.parts.log.warn(
          { feed: this.stream.id, cause: messageOf(error) },
          "the store failed; using memory alone",
        ),
    );
  }
}
