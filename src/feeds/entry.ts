import type { Settings } from "../base/settings.js";
import { DAY_MS, MINUTE_MS } from "../base/time.js";
import type { Failure } from "../upstream/failure.js";
import type { AnyFeed } from "./feed.js";
import type { Copy } from "./snapshot.js";

export const LONGEST_RETRY_WAIT_MS = 10 * MINUTE_MS;

/** All that this process knows of one key of one feed. */
export interface Entry {
  readonly name: string;
  readonly feed: AnyFeed;
  readonly key: unknown;
  copy?: Copy<unknown>;
  /** A copy that was taken from another node and was due already, so it is no answer to a refresh. */
  inherited?: Copy<unknown>;
  memoryBytes: number;
  restored?: Promise<void>;
  /** A reader is asking whether it may start the flight. */
  asking?: Promise<unknown>;
  flight?: { done: Promise<void>; startedAt: number };
  failed?: { failure: Failure; times: number; retryAtMs: number };
}

export function freshForMs({ feed, key }: Entry, copy: Copy<unknown>, settings: Settings): number {
  const declaredMs = feed.freshForMs(key, copy.fetchedAtMs, settings);
  // What a load missed is worth asking for again soon, however long a whole one would last.
  return copy.partial ? Math.min(declaredMs, Math.max(LONGEST_RETRY_WAIT_MS, feed.retryAfterMs ?? 0)) : declaredMs;
}

export function expiresAtMs(entry: Entry, copy: Copy<unknown>, settings: Settings): number {
  return copy.fetchedAtMs + Math.max(entry.feed.keepForMs ?? 30 * DAY_MS, freshForMs(entry, copy, settings));
}
