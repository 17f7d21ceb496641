import type { Clock } from "../../base/clock.js";
import { messageOf, UsageError } from "../../base/errors.js";
import { withPurging } from "../expiry.js";
import { countersWithFallback } from "../fallback.js";
import { openSqliteStore } from "../sqlite/index.js";
import type { CacheShare, Store } from "../store.js";
import { purgeArchive, redisArchive } from "./archive.js";
import { redisCache } from "./cache.js";
import { redisCounters } from "./counters.js";
import { FORMAT, formatOf, purgeDocuments, redisDocuments } from "./documents.js";
import { cacheWithFallback } from "./fallback.js";
import { redisLeases } from "./leases.js";
import { type LinkOptions, RedisLink, script } from "./link.js";
import { redisRateLimits } from "./rate-limits.js";

export interface RedisOptions extends LinkOptions {
  clock: Clock;
  cacheBytes: Record<CacheShare, number>;
}

const BULK_TIMEOUT_FACTOR = 5;
// A Redis that is full, read-only or unable to save still answers reads, so the check writes.
const CHECK = script("redis.call('SET', prefix .. 'checked', 1)");
const FALLBACK_CACHE_BYTES = { shared: 8 * 2 ** 20, lookup: 8 * 2 ** 20 };

/** One store for several nodes. Without Redis, documents, the archive and leases fail; the rest is kept in memory. */
export async function openRedisStore(options: RedisOptions): Promise<Store> {
  const { clock, cacheBytes, log } = options;
  const links: RedisLink[] = [];
  try {
    links.push(await RedisLink.open(options));
    // Large values have their own connection, so that no request's rate limit waits behind one.
    links.push(await RedisLink.open({ ...options, silenceMs: options.silenceMs * BULK_TIMEOUT_FACTOR }));
    const [link, bulk] = links as [RedisLink, RedisLink];
    const format = await formatOf(link);
    if (format > FORMAT)
      throw new UsageError(`Redis holds format ${format}; this release reads up to ${FORMAT}. Upgrade.`);
    for (const warning of warningsAbout(await link.info(), cacheBytes.shared + cacheBytes.lookup)) log.warn(warning);
    link.reportChanges();
    const fallbackStore = openSqliteStore({ directory: undefined, clock, cacheBytes: FALLBACK_CACHE_BYTES });
    const store: Store = {
      cache: cacheWithFallback(redisCache(bulk, clock, cacheBytes), fallbackStore.cache, link),
      archive: redisArchive(bulk, clock),
      counters: countersWithFallback(redisCounters(link, clock), fallbackStore.counters),
      leases: redisLeases(link),
      rateLimits: redisRateLimits(link, clock, fallbackStore.rateLimits),
      documents: redisDocuments(link, bulk, clock),
      isShared: true,
      server: "Redis",
      isUnreachable: () => link.isUnreachable || bulk.isUnreachable,
      check: () => link.run(CHECK, []),
      async close() {
        for (const open of links) open.close();
        await fallbackStore.close();
      },
    };
    return withPurging(store, clock, [purgeDocuments(bulk), purgeArchive(bulk)]);
  } catch (error) {
    for (const open of links) open.close();
    throw error instanceof UsageError ? error : new UsageError(`Cannot use WORLDMON_REDIS_URL: ${messageOf(error)}`);
  }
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
