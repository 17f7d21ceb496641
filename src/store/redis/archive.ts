import type { Clock } from "../../base/clock.js";
import { asideKey, type Purge } from "../expiry.js";
import type { Archive } from "../store.js";
import { type RedisLink, script } from "./link.js";

// Values have no TTL, so neither a volatile-* policy nor Redis's own clock can delete them.
const PRELUDE = `
  local values, expiries = prefix .. 'archive:', prefix .. 'archive-expiries'
  local key, aside, now = args[1], args[2], tonumber(args[3])
  local function expiry(name) return tonumber(redis.call('ZSCORE', expiries, name)) end`;

const READ = script(`${PRELUDE}
  for _, name in ipairs({ aside, key }) do
    if (expiry(name) or 0) > now then return redis.call('GET', values .. name) end
  end`);

const WRITE = script(`${PRELUDE}
  if expiry(key) and expiry(key) <= now and not expiry(aside) and redis.call('EXISTS', values .. key) == 1 then
    redis.call('ZADD', expiries, redis.call('ZSCORE', expiries, key), aside)
    redis.call('RENAME', values .. key, values .. aside)
  end
  redis.call('SET', values .. key, args[4])
  redis.call('ZADD', expiries, args[5], key)
  if (expiry(aside) or 0) > now then
    redis.call('UNLINK', values .. aside)
    redis.call('ZREM', expiries, aside)
  end`);

const LIST = script(`
  local found = {}
  for at, key in ipairs(redis.call('ZRANGEBYSCORE', prefix .. 'archive-expiries', '(' .. args[1], '+inf')) do
    found[at] = { key, redis.call('ZSCORE', prefix .. 'archive-expiries', key) }
  end
  return found`);

const PURGE = script(`
  local keys = redis.call('ZRANGEBYSCORE', prefix .. 'archive-expiries', '-inf', args[1], 'LIMIT', 0, args[2])
  for _, key in ipairs(keys) do
    redis.call('UNLINK', prefix .. 'archive:' .. key)
    redis.call('ZREM', prefix .. 'archive-expiries', key)
  end
  return #keys`);

export function redisArchive(bulk: RedisLink, clock: Clock): Archive {
  return {
    read: async (key) =>
      (await bulk.run<Buffer | null>(READ, [key, asideKey(key), clock.now()], "Buffer")) ?? undefined,

    list: async () =>
      (await bulk.run<[string, string][]>(LIST, [clock.now()])).map(([key, at]) => ({ key, expiresAtMs: Number(at) })),

    async write(key, bytes, expiresAtMs) {
      const blob = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      await bulk.run(WRITE, [key, asideKey(key), clock.now(), blob, Math.min(expiresAtMs, Number.MAX_SAFE_INTEGER)]);
    },
  };
}

export function purgeArchive(bulk: RedisLink): Purge {
  return (beforeMs, limit) => bulk.run<number>(PURGE, [beforeMs, limit]);
}
