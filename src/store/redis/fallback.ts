import type { Cache, Counters } from "../store.js";
import type { RedisLink } from "./link.js";

/** `link` is the main connection, where a silent Redis is noticed sooner than on the one that the cache uses. */
export function cacheWithFallback(redis: Cache, fallback: Cache, link: RedisLink): Cache {
  return {
    read: async (key) =>
      (link.isUnreachable ? undefined : await redis.read(key).catch(() => undefined)) ?? fallback.read(key),
    write: (...args) =>
      link.isUnreachable ? fallback.write(...args) : redis.write(...args).catch(() => fallback.write(...args)),
  };
}

/** The fallback also records every wait and this node's spending, so that an outage resets neither. */
export function countersWithFallback(redis: Counters, fallback: Counters): Counters {
  return {
    spent: (key) => redis.spent(key).catch(() => fallback.spent(key)),

    async spend(counters, cost) {
      try {
        const full = await redis.spend(counters, cost);
        const unlimited = counters.map((counter) => ({ ...counter, limit: Number.POSITIVE_INFINITY }));
        return full ?? (await fallback.spend(unlimited, cost));
      } catch {
        return fallback.spend(counters, cost);
      }
    },

    async holdUntil(name, untilMs) {
      await fallback.holdUntil(name, untilMs);
      await redis.holdUntil(name, untilMs).catch(() => undefined);
    },

    async heldUntil(name) {
      const untilMs = await redis.heldUntil(name).catch(() => undefined);
      if (untilMs) await fallback.holdUntil(name, untilMs);
      return fallback.heldUntil(name);
    },
  };
}
