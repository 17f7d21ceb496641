// A hold is a wait that an endpoint asked for with Retry-After. It is kept in the store, so that all processes obey it.
import { DAY_MS, MINUTE_MS } from "../base/time.js";
import type { Counters } from "../store/store.js";

export const LONGEST_HOLD_MS = 7 * DAY_MS;

/** Undefined when the store fails too, as that must not stop calls that need nothing else from it. */
export async function heldUntil(counters: Counters, endpoint: string, nowMs: number): Promise<number | undefined> {
  return (await currentHold(counters, endpoint, nowMs).catch(() => undefined))?.untilMs;
}

/** Never throws, so that a store's failure cannot replace the provider's. The feed's own back-off still applies. */
export async function holdFor(counters: Counters, endpoint: string, nowMs: number, waitMs: number): Promise<void> {
  await currentHold(counters, endpoint, nowMs)
    .then(({ name }) => counters.holdUntil(name, nowMs + waitMs))
    .catch(() => undefined);
}

/**
 * A hold that ends too far ahead was written while the clock was wrong. The store never shortens one, so it is marked
 * void until it ends, and later holds use another name.
 */
async function currentHold(
  counters: Counters,
  name: string,
  nowMs: number,
): Promise<{ name: string; untilMs?: number }> {
  const untilMs = await counters.heldUntil(name);
  if (!untilMs) return { name };
  const voidMark = `${name}:void:${untilMs}`;
  if (!(await counters.heldUntil(voidMark))) {
    if (untilMs - nowMs <= LONGEST_HOLD_MS + MINUTE_MS) return { name, untilMs };
    await counters.holdUntil(voidMark, untilMs);
  }
  return currentHold(counters, `${name}:next`, nowMs);
}
