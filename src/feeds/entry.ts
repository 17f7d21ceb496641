import type { Settings } from "../base/settings.js";
import { DAY_MS, MINUTE_MS } from "../base/time.js";
import type { Failure } from "../upstream/failure.js";
import type { AnyFeed } from "./feed.js";
import type { Snapshot } from "./snapshot.js";

export const LONGEST_RETRY_WAIT_MS = 10 * MINUTE_MS;

/** All that this process knows of one key of one feed. */
export interface Entry {
  readonly name: string;
  readonly feed: AnyFeed;
  readonly key: unknown;
  snapshot?: Snapshot<unknown>;
  /** A copy that was taken from another node and was due already, so it is no answer to a refresh. */
  inherited?: Snapshot<unknown>;
  memoryBytes: number;
  restored?: Promise<void>;
  /** A reader is asking whether it may start the flight. */
  asking?: Promise<unknown>;
  flight?: { done: Promise<void>; startedAt: number };
  failed?: { failure: Failure; times: number; retryAtMs: number };
}

export function freshForMs({ feed, key }: Entry, snapshot: Snapshot<unknown>, settings: Settings): number {
  const declaredMs = feed.freshForMs(key, snapshot.fetchedAtMs, settings);
  // What a load missed is worth asking for again soon, however long a whole one would last.
  return snapshot.partial ? Math.min(declaredMs, Math.max(LONGEST_RETRY_WAIT_MS, feed.retryAfterMs ?? 0)) : declaredMs;
}

export function expiresAtMs(entry: Entry, snapshot: Snapshot<unknown>, settings: Settings): number {
  return snapshot.fetchedAtMs + Math.max(entry.feed.keepForMs ?? 30 * DAY_MS, freshForMs(entry, snapshot, settings));
}
