import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { messageOf } from "../base/errors.js";
import type { Log } from "../base/log.js";
import { SECOND_MS } from "../base/time.js";
import type { Timing } from "../base/timing.js";
import { waitAtMost } from "../base/waiting.js";
import type { Store } from "../store/store.js";
import { asFailure, Failure } from "../upstream/failure.js";
import { type Entry, expiresAtMs, freshForMs, LONGEST_RETRY_WAIT_MS } from "./entry.js";
import type { AnyFeed, Feed } from "./feed.js";
import { Health } from "./health.js";
import { whileLeased } from "./lease.js";
import { type LoadParts, loadFeed, whyNotConfigured } from "./load.js";
import { deepFreeze, packSnapshot, type Snapshot, unpackSnapshot } from "./snapshot.js";

export interface FeedsParts extends LoadParts {
  store: Store;
  timing: Timing;
  log: Log;
}

export interface ReadOptions {
  /** How long to wait when there is no copy. */
  waitMs?: number;
  /** Takes what is kept, and starts no fetch. */
  cacheOnly?: boolean;
  /** The reader has another answer in hand, so it waits no longer than it would with an old copy. */
  hasFallback?: boolean;
  /** Counts a copy older than this as due, to force a refresh with a cool-down. */
  maxAgeMs?: number;
  /** Asked before this read starts a fetch, but not when it joins one. A Failure forbids it. */
  mayFetch?(): Promise<Failure | undefined>;
}

/** A fresh copy, an old copy with the failure that kept it from being replaced, or only a failure. */
export type Outcome<Value> =
  | { snapshot: Snapshot<Value>; failure?: Failure; fetchedNow: boolean }
  | { snapshot?: undefined; failure: Failure; fetchedNow: false };

const MEMORY_BYTES = { shared: 160 * 2 ** 20, lookup: 24 * 2 ** 20 };
const ENTRY_BYTES = 1024;
// Objects and their encoded JSON take about this many times the room of their packed form.
const UNPACKED_GROWTH = 4;
const REFRESH_AT = 0.9;

/** Keeps what providers said: one flight for each key over all nodes, the last good copy in memory and in the store. */
export class Feeds {
  /** Rises whenever a load ends. While it stands still, only the passing of time can change an answer. */
  generation = 0;
  readonly health: Health;
  readonly #closing = new AbortController();
  readonly #shared = new LRUCache<string, Entry>({
    maxSize: MEMORY_BYTES.shared,
    dispose: (entry) => this.#inUse.delete(entry),
  });
  readonly #lookups = new LRUCache<string, Entry>({ maxSize: MEMORY_BYTES.lookup });
  /** Held apart from the caches, so that eviction cannot cause a second flight. */
  readonly #flying = new Map<string, Entry>();
  /** Read again since their last fetch. */
  readonly #inUse = new Set<Entry>();
  readonly #ticker: NodeJS.Timeout | undefined;

  constructor(private readonly parts: FeedsParts) {
    this.health = new Health(parts);
    if (parts.timing.background) this.#ticker = setInterval(() => this.refreshDue(), SECOND_MS).unref();
  }

  async read<Key, Value>(feed: Feed<Key, Value>, key: Key, options: ReadOptions = {}): Promise<Outcome<Value>> {
    const unconfigured = whyNotConfigured(feed, this.parts.settings);
    if (unconfigured) return { failure: new Failure("not_configured", unconfigured), fetchedNow: false };
    const entry = this.#entryOf(feed, key);
    const { reads, used } = this.health;
    if (!entry.snapshot) {
      used.add(feed);
      await this.#restore(entry);
    }
    const before = entry.snapshot;
    if (this.#isFresh(entry, 1, options.maxAgeMs)) {
      if (!feed.lookup && !options.cacheOnly) this.#inUse.add(entry);
      reads.inc({ feed: feed.id, result: "hit" });
      return { snapshot: before as Snapshot<Value>, fetchedNow: false };
    }
    const forbidden = options.cacheOnly ? undefined : await this.#startFor(entry, options);
    if (entry.flight) await waitAtMost(entry.flight.done, this.#maxWaitMs(entry, options));
    const snapshot = entry.snapshot as Snapshot<Value>;
    if (snapshot !== before && snapshot !== entry.inherited) {
      reads.inc({ feed: feed.id, result: "fetched" });
      return { snapshot, fetchedNow: true };
    }
    const failure = forbidden ?? this.#failureOf(entry);
    const isServable = this.#isServable(entry);
    reads.inc({ feed: feed.id, result: isServable ? "stale" : "empty" });
    return isServable ? { snapshot, failure, fetchedNow: false } : { failure, fetchedNow: false };
  }

  /** Starts the refresh of every feed that is in use and nearly due. */
  refreshDue(): void {
    for (const entry of this.#inUse) if (!this.#isFresh(entry, REFRESH_AT)) this.#start(entry);
  }

  /** Resolves when no load is under way. */
  async idle(): Promise<void> {
    while (this.#flying.size > 0) await Promise.all([...this.#flying.values()].map((entry) => entry.flight?.done));
  }

  /** Close the upstream too, which ends the flights. */
  async close(): Promise<void> {
    this.#closing.abort();
    clearInterval(this.#ticker);
    await this.idle();
  }

  #entryOf(feed: AnyFeed, key: unknown): Entry {
    const text = JSON.stringify(key);
    const shortKey = text.length > 160 ? createHash("sha256").update(text).digest("base64url") : text;
    const name = `feed:${feed.id}:${feed.revision ?? 1}:${shortKey}`;
    const known = (feed.lookup ? this.#lookups : this.#shared).get(name) ?? this.#flying.get(name);
    return known ?? this.#keep({ name, feed, key, memoryBytes: text.length });
  }

  #keep(entry: Entry): Entry {
    const cache = entry.feed.lookup ? this.#lookups : this.#shared;
    // The cache counts an entry's size only when it is new to it.
    cache.delete(entry.name);
    cache.set(entry.name, entry, { size: Math.min(ENTRY_BYTES + entry.memoryBytes, cache.maxSize / 2) });
    return entry;
  }

  #setSnapshot(entry: Entry, snapshot: Snapshot<unknown>, packedBytes: number): void {
    entry.snapshot = snapshot;
    entry.memoryBytes = packedBytes * (entry.feed.compact ? 1 : UNPACKED_GROWTH);
    this.#keep(entry);
  }

  #isFresh(entry: Entry, share: number, maxAgeMs = Number.POSITIVE_INFINITY): boolean {
    const { clock, settings } = this.parts;
    if (!entry.snapshot) return false;
    return (
      clock.now() - entry.snapshot.fetchedAtMs < Math.min(freshForMs(entry, entry.snapshot, settings) * share, maxAgeMs)
    );
  }

  #isServable(entry: Entry): boolean {
    return (
      entry.snapshot !== undefined && this.parts.clock.now() < expiresAtMs(entry, entry.snapshot, this.parts.settings)
    );
  }

  #maxWaitMs(entry: Entry, { waitMs, cacheOnly, hasFallback, maxAgeMs }: ReadOptions): number {
    const { coldWaitMs, refreshWaitMs } = this.parts.timing;
    if (cacheOnly || !entry.flight) return 0;
    const longestMs = waitMs ?? entry.feed.waitMs ?? coldWaitMs;
    if (!(hasFallback || this.#isServable(entry)) || maxAgeMs !== undefined) return longestMs;
    // With a copy in hand, nobody should wait for a provider that hung the last time.
    if (entry.failed?.failure.kind === "timeout") return 0;
    return Math.min(longestMs, entry.flight.startedAt + refreshWaitMs - performance.now());
  }

  #failureOf({ failed, flight, snapshot }: Entry): Failure {
    if (failed) {
      const { kind, message, details } = failed.failure;
      const retryAfterMs = Math.max(failed.retryAtMs - this.parts.clock.now(), SECOND_MS);
      return new Failure(kind, message, { ...details, retryAfterMs });
    }
    if (!flight) return new Failure("not_attempted", "not tried");
    return new Failure("warming_up", `${snapshot ? "a newer copy is" : "still"} loading`, {
      retryAfterMs: 2 * SECOND_MS,
    });
  }

  #restore(entry: Entry): Promise<void> {
    entry.restored ??= this.#takeStored(entry).then(() => {
      // Another node may store a copy at any time.
      if (this.parts.store.isShared) entry.restored = undefined;
    });
    return entry.restored;
  }

  /** Holds the store's copy, if it is newer than ours. */
  async #takeStored(entry: Entry): Promise<boolean> {
    const bytes = await this.parts.store.cache
      .read(entry.name)
      .catch((error: unknown) => this.#storeFailed(entry, error));
    const snapshot = bytes && unpackSnapshot(bytes);
    if (!bytes || !snapshot || snapshot.fetchedAtMs <= (entry.snapshot?.fetchedAtMs ?? Number.NEGATIVE_INFINITY))
      return false;
    this.#setSnapshot(entry, snapshot, bytes.length);
    entry.inherited = this.#isFresh(entry, 1) ? undefined : snapshot;
    return true;
  }

  /** Readers ask one at a time, so that of many who arrive together only the first is charged. */
  async #startFor(entry: Entry, { mayFetch, maxAgeMs }: ReadOptions): Promise<Failure | undefined> {
    const before = entry.snapshot;
    while (entry.asking) await entry.asking;
    if (mayFetch && entry.snapshot === before && this.#canStart(entry)) {
      const asking = mayFetch();
      entry.asking = asking;
      const forbidden = await asking;
      entry.asking = undefined;
      if (forbidden) return forbidden;
    }
    if (entry.snapshot === before) this.#start(entry, maxAgeMs);
    return undefined;
  }

  #canStart({ flight, failed }: Entry): boolean {
    return !flight && !(failed && this.parts.clock.now() < failed.retryAtMs);
  }

  #start(entry: Entry, maxAgeMs?: number): void {
    this.#inUse.delete(entry);
    if (!this.#canStart(entry)) return;
    this.#flying.set(entry.name, entry);
    const done = this.#refresh(entry, maxAgeMs).finally(() => {
      entry.flight = undefined;
      this.#flying.delete(entry.name);
      this.generation++;
    });
    entry.flight = { done, startedAt: performance.now() };
  }

  async #refresh(entry: Entry, maxAgeMs: number | undefined): Promise<void> {
    const { clock, store, log } = this.parts;
    const { feed } = entry;
    try {
      if (!store.isShared) return await this.#load(entry);
      await whileLeased(store.leases, entry.name, this.#closing.signal, async () => {
        const isNewer = await this.#takeStored(entry);
        if (isNewer && this.#isFresh(entry, REFRESH_AT, maxAgeMs)) entry.failed = undefined;
        else await this.#load(entry);
      });
    } catch (error) {
      const failure = asFailure(error);
      const times = (entry.failed?.times ?? 0) + 1;
      const backOffMs = Math.max(Math.min(5 * SECOND_MS * 2 ** times, LONGEST_RETRY_WAIT_MS), feed.retryAfterMs ?? 0);
      entry.failed = { failure, times, retryAtMs: clock.now() + (failure.details.retryAfterMs ?? backOffMs) };
      if (this.#closing.signal.aborted) return;
      log.warn({ feed: feed.id, kind: failure.kind, cause: failure.message }, "feed failed");
      await this.health.failed(entry, failure);
    }
  }

  async #load(entry: Entry): Promise<void> {
    const { clock, store, log, settings } = this.parts;
    const { feed } = entry;
    const loaded = await loadFeed(feed, entry.key, entry.snapshot?.value, this.parts);
    const snapshot = deepFreeze({ ...loaded, fetchedAtMs: clock.now() });
    const bytes = packSnapshot(snapshot);
    entry.failed = undefined;
    entry.inherited = undefined;
    this.#setSnapshot(entry, snapshot, bytes.length);
    log.debug({ feed: feed.id, read: snapshot.read, dropped: snapshot.dropped }, "feed loaded");
    await store.cache
      .write(entry.name, bytes, feed.lookup ? "lookup" : "shared", expiresAtMs(entry, snapshot, settings))
      .catch((error: unknown) => this.#storeFailed(entry, error));
    await this.health.loaded(entry, snapshot);
  }

  #storeFailed(entry: Entry, error: unknown): undefined {
    this.parts.log.warn({ feed: entry.feed.id, cause: messageOf(error) }, "the store failed; using memory alone");
  }
}
