import type { Clock } from "../../base/clock.js";
import { messageOf, UsageError } from "../../base/errors.js";
import { openSqliteStore } from "../sqlite/index.js";
import type { CacheShare, Store } from "../store.js";
import { redisArchive } from "./archive.js";
import { type CacheOperations, redisCache } from "./cache.js";
import { FORMAT, formatOf, redisDocuments } from "./documents.js";
import { type LinkOptions, RedisLink } from "./link.js";

export interface RedisOptions extends LinkOptions {
  clock: Clock;
  cacheBytes: Record<CacheShare, number>;
}

const BULK_PATIENCE = 5;
const SPARE_CACHE_BYTES = { shared: 8 * 2 ** 20, lookup: 8 * 2 ** 20 };

/** One store for several nodes. While Redis is away, documents and leases fail, and the rest is kept in memory. */
export async function openRedisStore(options: RedisOptions): Promise<Store> {
  const { clock, cacheBytes, log } = options;
  const links: RedisLink[] = [];
  try {
    links.push(await RedisLink.open(options));
    // Large values have their own connection, so that no request's rate limit waits behind one.
    links.push(await RedisLink.open({ ...options, silenceMs: options.silenceMs * BULK_PATIENCE }));
    const [link, bulk] = links as [RedisLink, RedisLink];
    const format = await formatOf(link);
    if (format > FORMAT)
      throw new UsageError(`Redis holds format ${format}; this release reads up to ${FORMAT}. Upgrade.`);
    for (const warning of warningsAbout(await link.info(), cacheBytes.shared + cacheBytes.lookup)) log.warn(warning);
    link.reportChanges();
    const spare = openSqliteStore({ directory: undefined, clock, cacheBytes: SPARE_CACHE_BYTES });
    const all = withSpare(redisCache(link, bulk, clock, cacheBytes), spare, link);
    return {
      cache: { read: all.readCache, write: all.writeCache },
      archive: redisArchive(bulk, clock),
      counters: all,
      leases: all,
      rateLimits: { count: all.countUse },
      documents: redisDocuments(link, bulk, clock),
      isShared: true,
      isUnreachable: () => link.isUnreachable || bulk.isUnreachable,
      async close() {
        for (const open of links) open.close();
        await spare.close();
      },
    };
  } catch (error) {
    for (const open of links) open.close();
    throw error instanceof UsageError ? error : new UsageError(`Cannot use WORLDMON_REDIS_URL: ${messageOf(error)}`);
  }
}

/** The spare also hears of every wait and of this node's spending, so that an outage resets neither. */
function withSpare(redis: CacheOperations, spare: Store, link: RedisLink): CacheOperations {
  return {
    take: redis.take,
    release: (name, holder) => redis.release(name, holder).catch(() => undefined),
    countUse: (name, limit) => redis.countUse(name, limit).catch(() => spare.rateLimits.count(name, limit)),
    spent: (key) => redis.spent(key).catch(() => spare.counters.spent(key)),

    // A silent Redis is noticed sooner on the main connection than on the one that these use.
    readCache: async (key) =>
      (link.isUnreachable ? undefined : await redis.readCache(key).catch(() => undefined)) ?? spare.cache.read(key),
    writeCache: (...args) =>
      link.isUnreachable
        ? spare.cache.write(...args)
        : redis.writeCache(...args).catch(() => spare.cache.write(...args)),

    async spend(counters, cost) {
      try {
        const full = await redis.spend(counters, cost);
        const unlimited = counters.map((counter) => ({ ...counter, limit: Number.POSITIVE_INFINITY }));
        return full ?? (await spare.counters.spend(unlimited, cost));
      } catch {
        return spare.counters.spend(counters, cost);
      }
    },

    async holdUntil(name, untilMs) {
      await spare.counters.holdUntil(name, untilMs);
      await redis.holdUntil(name, untilMs).catch(() => undefined);
    },

    async heldUntil(name) {
      const untilMs = await redis.heldUntil(name).catch(() => undefined);
      if (untilMs) await spare.counters.holdUntil(name, untilMs);
      return spare.counters.heldUntil(name);
    },
  };
}

function warningsAbout(info: string, cacheBytes: number): string[] {
  const maxBytes = Number(/^maxmemory:(\d+)/m.exec(info)?.[1]);
  return [
    /^aof_enabled:0/m.test(info) &&
      "Redis has appendonly off: if it restarts, recent keys, revocations and baselines are lost.",
    maxBytes > 0 &&
      /^maxmemory_policy:allkeys/m.test(info) &&
      "Redis may evict API keys and baselines. Set its maxmemory-policy to noeviction.",
    maxBytes > 0 &&
      maxBytes < 1.5 * cacheBytes &&
      "The cache could fill Redis. Raise its maxmemory, or lower WORLDMON_CACHE_MB.",
  ].filter((warning) => typeof warning === "string");
}
