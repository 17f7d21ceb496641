import type { Log } from "../base/log.js";
import { Throttle } from "../base/throttle.js";
import { SECOND_MS } from "../base/time.js";
import type { Timing } from "../base/timing.js";
import { waitAtMost } from "../base/waiting.js";
import type { Store } from "../store/store.js";
import { asFailure, Failure, publicKind } from "../upstream/failure.js";
import { type Entry, isFutureDated, LONGEST_RETRY_WAIT_MS } from "./entry.js";
import { EntryCache } from "./entry-cache.js";
import type { Feed, Loaded } from "./feed.js";
import { Health } from "./health.js";
import { whileLeased } from "./lease.js";
import { type LoadParts, loadFeed, whyNotConfigured } from "./load.js";
import { freezeInSlices, type Snapshot } from "./snapshot.js";

export interface FeedsParts extends LoadParts {
  store: Store;
  timing: Timing;
  log: Log;
}

export interface ReadOptions {
  /** How long to wait when there is no copy. */
  waitMs?: number;
  /** Takes what is cached, and starts no fetch. */
  cacheOnly?: boolean;
  /** The reader has another answer, so it waits no longer than it would with an old copy. */
  hasFallback?: boolean;
  /** The read is ingestion's. It waits until a fetch ends, and is held to ingestion's share of the quota. */
  isBackground?: boolean;
  /** Counts a copy older than this as due, to force a refresh with a cool-down. */
  maxAgeMs?: number;
  /** The caller who reads. A look-up that this read starts takes from their shares. */
  account?: string | undefined;
  /** Asked before this read starts a fetch, but not when it joins one. A Failure forbids it. */
  mayFetch?(): Promise<Failure | undefined>;
  /** Runs round the load, if this read starts one, to meter or check it. If it throws, nothing is cached. */
  wrapLoad?(load: () => Promise<Loaded<unknown>>): Promise<Loaded<unknown>>;
}

/** A fresh copy, an old copy with the failure that kept it from being replaced, or only a failure. */
export type Outcome<Value> =
  | { snapshot: Snapshot<Value>; failure?: Failure; fetchedNow: boolean }
  | { snapshot?: undefined; failure: Failure; fetchedNow: false };

const REFRESH_AT = 0.9;

function payerOf({ account, isBackground }: ReadOptions): string | undefined {
  return isBackground ? "ingestion" : account && `caller ${account}`;
}

/** Serves snapshots and decides when to refresh them. Each key has one refresh at a time, over all processes. */
export class Feeds {
  /** Rises whenever a refresh ends. While it is unchanged, only the passing of time can change an answer. */
  generation = 0;
  readonly health: Health;
  readonly #cache: EntryCache;
  /** One request can start a hundred look-ups, and each costs several writes to the store. */
  readonly #lookups = new Throttle();
  readonly #closing = new AbortController();
  readonly #ticker: NodeJS.Timeout | undefined;

  constructor(private readonly parts: FeedsParts) {
    this.health = new Health(parts);
    this.#cache = new EntryCache(parts);
    if (parts.timing.background) this.#ticker = setInterval(() => this.refreshDue(), SECOND_MS).unref();
  }

  async read<Key, Value>(feed: Feed<Key, Value>, key: Key, options: ReadOptions = {}): Promise<Outcome<Value>> {
    const unconfigured = whyNotConfigured(feed, this.parts.settings);
    if (unconfigured) return { failure: new Failure("not_configured", unconfigured), fetchedNow: false };
    const entry = this.#cache.entryOf(feed, key);
    const { reads, used } = this.health;
    if (!entry.snapshot) {
      used.add(feed);
      await this.#cache.restore(entry);
    }
    const before = entry.snapshot;
    if (this.#cache.isFresh(entry, 1, options.maxAgeMs)) {
      if (entry.share === "shared" && !options.cacheOnly && !options.isBackground) this.#cache.inUse.add(entry);
      reads.inc({ feed: feed.id, result: "hit" });
      return { snapshot: before as Snapshot<Value>, fetchedNow: false };
    }
    const forbidden = options.cacheOnly ? undefined : await this.#waitForRefresh(entry, options);
    const snapshot = entry.snapshot as Snapshot<Value>;
    if (snapshot !== before && snapshot !== entry.staleFromStore) {
      reads.inc({ feed: feed.id, result: "fetched" });
      return { snapshot, fetchedNow: true };
    }
    const failure = forbidden ?? this.#failureOf(entry);
    const isServable = this.#cache.isServable(entry);
    reads.inc({ feed: feed.id, result: isServable ? "stale" : "empty" });
    return isServable ? { snapshot, failure, fetchedNow: false } : { failure, fetchedNow: false };
  }

  /** What to wait for before a read, if that would start a look-up. */
  turnToLookUp<Key, Value>(feed: Feed<Key, Value>, key: Key, account: string | undefined): Promise<void> | undefined {
    if (!feed.lookup || whyNotConfigured(feed, this.parts.settings)) return undefined;
    const entry = this.#cache.entryOf(feed, key);
    return this.#cache.isFresh(entry) || !this.#canStart(entry) ? undefined : this.#lookups.wait(account);
  }

  /** Changes when a read would give something else, and every 5 s while a read would start a fetch. */
  versionOf<Key, Value>(feed: Feed<Key, Value>, key: Key, options: ReadOptions = {}): string {
    if (whyNotConfigured(feed, this.parts.settings)) return "";
    const entry = this.#cache.entryOf(feed, key);
    const version = `${entry.fingerprint} ${entry.snapshot?.fetchedAtMs}`;
    if (this.#cache.isFresh(entry)) return version;
    const wouldFetch = !options.cacheOnly && this.#canStart(entry);
    const due = wouldFetch && Math.floor(this.parts.clock.now() / (5 * SECOND_MS));
    return `${version} ${this.#cache.isServable(entry)} ${entry.failed?.atMs} ${due}`;
  }

  /** Starts the refresh of every feed that is in use and nearly due. */
  refreshDue(): void {
    for (const entry of this.#cache.inUse) if (!this.#cache.isFresh(entry, REFRESH_AT)) this.#start(entry, {});
  }

  /** Resolves when no refresh is under way. */
  async idle(): Promise<void> {
    const { refreshing } = this.#cache;
    while (refreshing.size > 0) await Promise.all([...refreshing.values()].map((entry) => entry.refresh?.done));
  }

  /** Close the upstream too, which ends the refreshes. */
  async close(): Promise<void> {
    this.#closing.abort();
    clearInterval(this.#ticker);
    await this.idle();
  }

  /** Starts a refresh or joins one. Returns why this reader may not have one, if so. */
  async #waitForRefresh(entry: Entry, options: ReadOptions): Promise<Failure | undefined> {
    const forbidden = await this.#startIfAllowed(entry, options);
    const { refresh } = entry;
    if (!refresh) return forbidden;
    let refusal: Failure | undefined;
    const done = refresh.done.then((failure) => {
      refusal = failure;
    });
    await waitAtMost(done, this.#maxWaitMs(entry, options));
    // The refresh that this reader joined was refused to another caller.
    if (refusal && refresh.payer !== payerOf(options)) return this.#waitForRefresh(entry, options);
    return forbidden ?? refusal;
  }

  #maxWaitMs(entry: Entry, { waitMs, hasFallback, maxAgeMs, isBackground }: ReadOptions): number {
    const { coldWaitMs, refreshWaitMs } = this.parts.timing;
    if (!entry.refresh) return 0;
    if (isBackground) return Number.POSITIVE_INFINITY;
    const longestMs = waitMs ?? entry.feed.waitMs ?? coldWaitMs;
    if (!(hasFallback || this.#cache.isServable(entry)) || maxAgeMs !== undefined) return longestMs;
    // A reader that has something to serve does not wait for a provider that timed out last time.
    if (entry.failed?.failure.kind === "timeout") return 0;
    return Math.min(longestMs, entry.refresh.startedAt + refreshWaitMs - performance.now());
  }

  #failureOf(entry: Entry): Failure {
    const { failed, refresh, snapshot } = entry;
    if (failed) {
      const { kind, message, details } = failed.failure;
      return new Failure(kind, message, { ...details, retryAfterMs: Math.max(this.#backOffLeftMs(entry), SECOND_MS) });
    }
    if (!refresh) return new Failure("not_attempted", "not tried");
    return new Failure("warming_up", `${snapshot ? "a newer copy is" : "still"} loading`, {
      retryAfterMs: 2 * SECOND_MS,
    });
  }

  #backOffLeftMs({ failed }: Entry): number {
    const nowMs = this.parts.clock.now();
    return !failed || isFutureDated(failed.atMs, nowMs) ? 0 : failed.retryAtMs - nowMs;
  }

  /** Readers ask one at a time, so that of many who arrive together only the first is charged. */
  async #startIfAllowed(entry: Entry, options: ReadOptions): Promise<Failure | undefined> {
    const before = entry.snapshot;
    while (entry.authorizing) await entry.authorizing;
    if (options.mayFetch && entry.snapshot === before && this.#canStart(entry)) {
      const authorizing = options.mayFetch();
      entry.authorizing = authorizing;
      const forbidden = await authorizing;
      entry.authorizing = undefined;
      if (forbidden) return forbidden;
    }
    if (entry.snapshot === before) this.#start(entry, options);
    return undefined;
  }

  #canStart(entry: Entry): boolean {
    return !entry.refresh && this.#backOffLeftMs(entry) <= 0;
  }

  #start(entry: Entry, options: ReadOptions): void {
    const { inUse, refreshing } = this.#cache;
    inUse.delete(entry);
    if (!this.#canStart(entry)) return;
    refreshing.set(entry.name, entry);
    const done = this.#refresh(entry, options).finally(() => {
      entry.refresh = undefined;
      refreshing.delete(entry.name);
      this.generation++;
    });
    entry.refresh = { done, startedAt: performance.now(), payer: payerOf(options) };
  }

  async #refresh(entry: Entry, options: ReadOptions): Promise<Failure | undefined> {
    const { clock, store, log } = this.parts;
    const { feed } = entry;
    try {
      await whileLeased(store.leases, entry.name, this.#closing.signal, async () => {
        // Another process may have done the work.
        const isNewer = await this.#cache.sync(entry);
        if (isNewer && this.#cache.isFresh(entry, REFRESH_AT, options.maxAgeMs)) entry.failed = undefined;
        else await this.#load(entry, options);
      });
    } catch (error) {
      const failure = asFailure(error);
      if (failure.details.isShare) return failure;
      const times = (entry.failed?.times ?? 0) + (failure.details.inStore ? 0 : 1);
      const backOffMs = Math.max(Math.min(5 * SECOND_MS * 2 ** times, LONGEST_RETRY_WAIT_MS), feed.retryAfterMs ?? 0);
      const atMs = clock.now();
      entry.failed = { failure, times, atMs, retryAtMs: atMs + (failure.details.retryAfterMs ?? backOffMs) };
      if (this.#closing.signal.aborted) return undefined;
      log.warn({ feed: feed.id, kind: publicKind(failure.kind), cause: failure.message }, "feed failed");
      await this.health.failed(entry, failure);
    }
    return undefined;
  }

  async #load(entry: Entry, { wrapLoad, account, isBackground }: ReadOptions): Promise<void> {
    const { clock, log } = this.parts;
    const { feed } = entry;
    const payer = { isBackground, account: entry.share === "lookup" ? account : undefined };
    const load = (): Promise<Loaded<unknown>> => loadFeed(feed, entry.key, entry.snapshot, this.parts, payer);
    const snapshot = { ...(await (wrapLoad ? wrapLoad(load) : load())), fetchedAtMs: clock.now() };
    await freezeInSlices(snapshot);
    if (entry.share === "lookup") await this.#lookups.wait(account);
    const saved = this.#cache.save(entry, snapshot);
    entry.failed = undefined;
    log.debug({ feed: feed.id, read: snapshot.read, dropped: snapshot.dropped }, "feed loaded");
    await saved;
    await this.health.loaded(entry, snapshot);
  }
}
