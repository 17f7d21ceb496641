// Expiry only hides a record. Deleting it waits until the clock can be trusted, as a wrong clock may yet be corrected.

import type { Clock } from "../base/clock.js";
import { DAY_MS, HOUR_MS } from "../base/time.js";
import type { Archive, Store } from "./store.js";

/** Deletes about `limit` records that expired by `beforeMs`, and says how many. */
export type Purge = (beforeMs: number, limit: number) => Promise<number>;

/** Records are kept this long after they expire, so a smaller jump of the clock deletes nothing that is live. */
const GRACE_MS = 7 * DAY_MS;
/** After a larger jump, nothing is deleted for this long. */
const STEADY_MS = 30 * DAY_MS;
const BATCH = 1000;
const CLOCK_KEY = "store:clock";

const LONGEST_HOLD_MS = 7 * DAY_MS;

/** No hold is written past `latestMs`. So one that ends well after it was written by a clock that was ahead. */
export function holdLimits(clock: Clock): { latestMs: number; voidAfterMs: number } {
  const latestMs = clock.now() + LONGEST_HOLD_MS;
  return { latestMs, voidAfterMs: latestMs + HOUR_MS };
}

/** Where the archive sets aside an expired value that is written over. */
export const asideKey = (key: string): string => `expired:${key}`;

/** True for the keys that the archive holds for this module. */
export const isBookkeeping = (key: string): boolean => key === CLOCK_KEY || key.startsWith(asideKey(""));

/** Makes writes purge expired records, once an hour or until none is left. */
export function withPurging(store: Store, clock: Clock, purges: readonly Purge[]): Store {
  const { archive, documents } = store;
  let purgedAtMs = Number.NEGATIVE_INFINITY;

  async function purge(): Promise<void> {
    const nowMs = clock.now();
    if (Math.abs(nowMs - purgedAtMs) < HOUR_MS) return;
    purgedAtMs = nowMs;
    if (nowMs - (await steadySince(archive, nowMs)) < STEADY_MS) return;
    for (const run of purges) if ((await run(nowMs - GRACE_MS, BATCH)) >= BATCH) purgedAtMs = Number.NEGATIVE_INFINITY;
  }

  // The write has succeeded, so a purge that fails is only left for the next hour.
  async function thenPurge<Result>(write: Promise<Result>): Promise<Result> {
    const result = await write;
    await purge().catch(() => undefined);
    return result;
  }

  return {
    ...store,
    archive: { ...archive, write: (...args) => thenPurge(archive.write(...args)) },
    documents: { ...documents, commit: (changes) => thenPurge(documents.commit(changes)) },
  };
}

/** Records the time, and returns when the clock last jumped, as seen by any process on this store. */
async function steadySince(archive: Archive, nowMs: number): Promise<number> {
  const stored = Buffer.from((await archive.read(CLOCK_KEY)) ?? []).toString();
  const [storedSinceMs, seenAtMs] = stored.split(" ").map(Number);
  const sinceMs = storedSinceMs && seenAtMs && Math.abs(nowMs - seenAtMs) <= GRACE_MS ? storedSinceMs : nowMs;
  await archive.write(CLOCK_KEY, Buffer.from(`${sinceMs} ${nowMs}`), Number.MAX_SAFE_INTEGER);
  return sinceMs;
}
