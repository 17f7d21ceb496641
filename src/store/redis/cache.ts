import type { Clock } from "../../base/clock.js";
import type { Cache, CacheShare } from "../store.js";
import { type RedisLink, script } from "./link.js";

// What Redis spends on an entry beside its name and bytes, roughly.
const ENTRY_BYTES = 400;

const READ_CACHE = script(`
  local expiry = redis.call('HGET', prefix .. 'cache:' .. args[1], 'expiry')
  return expiry and tonumber(expiry) > tonumber(args[2]) and redis.call('HGET', prefix .. 'cache:' .. args[1], 'bytes')`);

// An entry that expires is counted until it is evicted, so the totals can only overstate what is held.
const WRITE_CACHE = script(`
  local key, bytes, share, expiry, ttl, size, budget = unpack(args)
  local order, sizes, books = prefix .. 'cache-order:' .. share, prefix .. 'cache-sizes:' .. share, prefix .. 'cache-books'
  local function remove(old)
    redis.call('UNLINK', prefix .. 'cache:' .. old)
    local freed = tonumber(redis.call('HGET', sizes, old) or 0)
    redis.call('HDEL', sizes, old)
    redis.call('ZREM', order, old)
    return redis.call('HINCRBY', books, share, 0 - freed)
  end
  local turn = redis.call('HINCRBY', books, 'turn', 1)
  local total = remove(key)
  if tonumber(size) > tonumber(budget) or tonumber(ttl) <= 0 then return end
  while total + size > tonumber(budget) do
    local oldest = redis.call('ZRANGE', order, 0, 0)[1]
    if not oldest then redis.call('HSET', books, share, 0) break end
    total = remove(oldest)
  end
  redis.call('HSET', prefix .. 'cache:' .. key, 'bytes', bytes, 'expiry', expiry)
  redis.call('PEXPIRE', prefix .. 'cache:' .. key, ttl)
  redis.call('ZADD', order, turn, key)
  redis.call('HSET', sizes, key, size)
  redis.call('HINCRBY', books, share, size)`);

export function redisCache(bulk: RedisLink, clock: Clock, cacheBytes: Record<CacheShare, number>): Cache {
  return {
    read: async (key) => (await bulk.run<Buffer | null>(READ_CACHE, [key, clock.now()], "Buffer")) ?? undefined,

    async write(key, bytes, share, expiresAtMs) {
      const blob = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      const size = ENTRY_BYTES + 3 * key.length + bytes.length;
      const expiry = Math.min(expiresAtMs, Number.MAX_SAFE_INTEGER);
      const ttlMs = Math.min(Math.ceil(expiresAtMs - clock.now()), 2 ** 45);
      await bulk.run(WRITE_CACHE, [key, blob, share, expiry, ttlMs, size, cacheBytes[share]]);
    },
  };
}
