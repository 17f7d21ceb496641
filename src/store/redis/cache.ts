import type { Clock } from "../../base/clock.js";
import { SECOND_MS } from "../../base/time.js";
import { WINDOW_SECONDS } from "../minute-counts.js";
import type { Cache, CacheShare, Counters, Leases, Usage } from "../store.js";
import { type RedisLink, script } from "./link.js";

// What Redis spends on an entry beside its name and bytes, roughly.
const ENTRY_BYTES = 400;

const READ_CACHE = script(`
  local expiry = redis.call('HGET', prefix .. 'cache:' .. args[1], 'expiry')
  return expiry and tonumber(expiry) > tonumber(args[2]) and redis.call('HGET', prefix .. 'cache:' .. args[1], 'bytes')`);

// An entry that expires stays in the books until its turn comes, so the books can only overstate what is held.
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

const SPENT_IN_LUA = `
  local function spent(key, now)
    local counter = redis.call('HMGET', prefix .. 'counter:' .. key, 'spent', 'expiry')
    if counter[1] and tonumber(counter[2]) > now then return tonumber(counter[1]), tonumber(counter[2]) end
    return 0
  end`;

const SPENT = script(`${SPENT_IN_LUA}
  return string.format('%.17g', (spent(args[1], tonumber(args[2]))))`);

const SPEND = script(`${SPENT_IN_LUA}
  local counters, cost, now = cjson.decode(args[1]), tonumber(args[2]), tonumber(args[3])
  for at, counter in ipairs(counters) do
    if spent(counter.key, now) + cost > (tonumber(counter.limit) or math.huge) then return at end
  end
  for _, counter in ipairs(counters) do
    local before, expiry = spent(counter.key, now)
    expiry = expiry or counter.expiresAtMs
    redis.call('HSET', prefix .. 'counter:' .. counter.key, 'spent', before + cost, 'expiry', expiry)
    redis.call('PEXPIRE', prefix .. 'counter:' .. counter.key, math.ceil(expiry - now))
  end
  return 0`);

const COUNT_USE = script(`
  local key, limit, second = prefix .. 'uses:' .. args[1], tonumber(args[2]), tonumber(args[3])
  local slots, total, oldest, past = redis.call('HGETALL', key), 0, second, {}
  for at = 1, #slots, 2 do
    local slot = tonumber(slots[at])
    if math.abs(second - slot) >= ${WINDOW_SECONDS} then past[#past + 1] = slots[at]
    else total, oldest = total + slots[at + 1], math.min(oldest, slot) end
  end
  if total >= limit then return { 0, 0, oldest + ${WINDOW_SECONDS} - second } end
  redis.call('HINCRBY', key, args[3], 1)
  if #past > 0 then redis.call('HDEL', key, unpack(past)) end
  redis.call('EXPIRE', key, ${WINDOW_SECONDS + 1})
  return { 1, limit - total - 1, oldest + ${WINDOW_SECONDS} - second }`);

// Leases run on Redis's own clock, so a node whose clock is ahead cannot take one early.
const TAKE_LEASE = script(`
  local key = prefix .. 'lease:' .. args[1]
  if (redis.call('GET', key) or args[2]) ~= args[2] then return 0 end
  redis.call('SET', key, args[2], 'PX', args[3])
  return 1`);

const RELEASE_LEASE = script(`
  if redis.call('GET', prefix .. 'lease:' .. args[1]) == args[2] then redis.call('DEL', prefix .. 'lease:' .. args[1]) end`);

const HOLD = script(`
  local key = prefix .. 'hold:' .. args[1]
  if tonumber(args[2]) > tonumber(redis.call('GET', key) or 0) then redis.call('SET', key, args[2], 'PX', args[3]) end`);

const HELD = script("return redis.call('GET', prefix .. 'hold:' .. args[1])");

export type CacheOperations = Counters &
  Leases & {
    readCache: Cache["read"];
    writeCache: Cache["write"];
    countUse(name: string, limit: number): Promise<Usage>;
  };

/** The part of the store that can be lost without losing anything of the user's. */
export function redisCache(
  link: RedisLink,
  bulk: RedisLink,
  clock: Clock,
  cacheBytes: Record<CacheShare, number>,
): CacheOperations {
  const msUntil = (atMs: number): number => Math.min(Math.ceil(atMs - clock.now()), 2 ** 45);

  return {
    readCache: async (key) => (await bulk.run<Buffer | null>(READ_CACHE, [key, clock.now()], "Buffer")) ?? undefined,

    async writeCache(key, bytes, share, expiresAtMs) {
      const blob = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      const size = ENTRY_BYTES + 3 * key.length + bytes.length;
      const expiry = Math.min(expiresAtMs, Number.MAX_SAFE_INTEGER);
      await bulk.run(WRITE_CACHE, [key, blob, share, expiry, msUntil(expiresAtMs), size, cacheBytes[share]]);
    },

    spend: async (counters, cost) =>
      counters[(await link.run<number>(SPEND, [JSON.stringify(counters), cost, clock.now()])) - 1],

    spent: async (key) => Number(await link.run<string>(SPENT, [key, clock.now()])),

    async countUse(name, limit) {
      const args = [name, limit, Math.floor(clock.now() / SECOND_MS)];
      const [allowed, remaining, resetSeconds] = await link.run<[number, number, number]>(COUNT_USE, args);
      return { allowed: allowed === 1, remaining, resetSeconds };
    },

    take: async (name, holder, forMs) => (await link.run(TAKE_LEASE, [name, holder, Math.ceil(forMs)])) === 1,

    async release(name, holder) {
      await link.run(RELEASE_LEASE, [name, holder]);
    },

    async holdUntil(name, untilMs) {
      await link.run(HOLD, [name, untilMs, Math.max(1, msUntil(untilMs))]);
    },

    async heldUntil(name) {
      const untilMs = Number(await link.run<string | null>(HELD, [name]));
      return untilMs > clock.now() ? untilMs : undefined;
    },
  };
}
