import type { Counters } from "./store.js";

/** The fallback also records every wait and this node's spending, so that an outage resets neither. */
export function countersWithFallback(shared: Counters, fallback: Counters): Counters {
  return {
    spent: (key) => shared.spent(key).catch(() => fallback.spent(key)),

    list: () => shared.list(),

    async spend(counters, cost) {
      try {
        const full = await shared.spend(counters, cost);
        const unlimited = counters.map((counter) => ({ ...counter, limit: Number.POSITIVE_INFINITY }));
        return full ?? (await fallback.spend(unlimited, cost));
      } catch {
        return fallback.spend(counters, cost);
      }
    },

    async holdUntil(name, untilMs) {
      await fallback.holdUntil(name, untilMs);
      await shared.holdUntil(name, untilMs).catch(() => undefined);
    },

    async heldUntil(name) {
      const untilMs = await shared.heldUntil(name).catch(() => undefined);
      if (untilMs) await fallback.holdUntil(name, untilMs);
      return fallback.heldUntil(name);
    },
  };
}
