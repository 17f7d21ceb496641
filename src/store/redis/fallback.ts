import type { Cache } from "../store.js";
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
