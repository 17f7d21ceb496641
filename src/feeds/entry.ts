import type { Settings } from "../base/settings.js";
import { DAY_MS, MINUTE_MS } from "../base/time.js";
import type { CacheShare } from "../store/store.js";
import type { Failure } from "../upstream/failure.js";
import type { AnyFeed } from "./feed.js";
import type { Snapshot } from "./snapshot.js";

export const LONGEST_RETRY_WAIT_MS = 10 * MINUTE_MS;
/** How far the clocks of two nodes may differ. */
const CLOCK_SKEW_MS = MINUTE_MS;

/** All that this process knows of one key of one feed. */
export interface Entry {
  readonly name: string;
  readonly feed: AnyFeed;
  readonly key: unknown;
  share: CacheShare;
  snapshot?: Snapshot<unknown>;
  /** A snapshot that was already stale when it was read from the store, so it does not count as a refresh. */
  staleFromStore?: Snapshot<unknown>;
  /** Of the snapshot as it is stored. */
  fingerprint?: string;
  memoryBytes: number;
  restored?: Promise<void>;
  /** A reader is asking whether it may start a refresh. */
  authorizing?: Promise<unknown>;
  /** `done` gives the refusal, if the share of the caller who started it was used up. */
  refresh?: { done: Promise<Failure | undefined>; startedAt: number; payer: string | undefined };
  failed?: { failure: Failure; times: number; atMs: number; retryAtMs: number };
}

/** True for a time that was recorded while the clock was wrongly ahead. */
export function isFutureDated(atMs: number, nowMs: number): boolean {
  return atMs > nowMs + CLOCK_SKEW_MS;
}

export function freshForMs({ feed, key }: Entry, snapshot: Snapshot<unknown>, settings: Settings): number {
  const declaredMs = feed.freshForMs(key, snapshot.fetchedAtMs, settings);
  // A partial load is retried soon, however long a whole one would last.
  return snapshot.partial ? Math.min(declaredMs, Math.max(LONGEST_RETRY_WAIT_MS, feed.retryAfterMs ?? 0)) : declaredMs;
}

export function expiresAtMs(entry: Entry, snapshot: Snapshot<unknown>, settings: Settings): number {
  return snapshot.fetchedAtMs + Math.max(entry.feed.keepForMs ?? 30 * DAY_MS, freshForMs(entry, snapshot, settings));
}
