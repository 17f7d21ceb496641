import type { Clock } from "../../base/clock.js";
import { holdLimits } from "../expiry.js";
import type { Counters } from "../store.js";
import { type RedisLink, script } from "./link.js";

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
    local reserved = counter.reserve and spent(counter.reserve.key, now) / counter.reserve.divisor or 0
    if spent(counter.key, now) + cost + reserved > (tonumber(counter.limit) or math.huge) then return at end
  end
  for _, counter in ipairs(counters) do
    local before, expiry = spent(counter.key, now)
    expiry = expiry or counter.expiresAtMs
    redis.call('HSET', prefix .. 'counter:' .. counter.key, 'spent', before + cost, 'expiry', expiry)
    redis.call('PEXPIRE', prefix .. 'counter:' .. counter.key, math.ceil(expiry - now))
  end
  return 0`);

const LIST_SOME = script(`
  local start, found = prefix .. 'counter:', {}
  local scan = redis.call('SCAN', args[1], 'MATCH', start .. '*', 'COUNT', 1000)
  for at, key in ipairs(scan[2]) do
    found[at] = { string.sub(key, #start + 1), unpack(redis.call('HMGET', key, 'spent', 'expiry')) }
  end
  return { scan[1], found }`);

const HOLD = script(`
  local key = prefix .. 'hold:' .. args[1]
  local held = tonumber(redis.call('GET', key) or 0)
  if tonumber(args[2]) > held or held > tonumber(args[4]) then redis.call('SET', key, args[2], 'PX', args[3]) end`);

const HELD = script("return redis.call('GET', prefix .. 'hold:' .. args[1])");

export function redisCounters(link: RedisLink, clock: Clock): Counters {
  return {
    spend: async (counters, cost) =>
      counters[(await link.run<number>(SPEND, [JSON.stringify(counters), cost, clock.now()])) - 1],

    spent: async (key) => Number(await link.run<string>(SPENT, [key, clock.now()])),

    async list() {
      const all = [];
      let cursor = "0";
      do {
        const [next, found] = await link.run<[string, [string, string, string][]]>(LIST_SOME, [cursor]);
        for (const [key, spent, expiry] of found) all.push({ key, spent: Number(spent), expiresAtMs: Number(expiry) });
        cursor = next;
      } while (cursor !== "0");
      return all.filter(({ expiresAtMs }) => expiresAtMs > clock.now());
    },

    async holdUntil(name, untilMs) {
      const { latestMs, voidAfterMs } = holdLimits(clock);
      const endMs = Math.min(untilMs, latestMs);
      await link.run(HOLD, [name, endMs, Math.max(1, Math.ceil(endMs - clock.now())), voidAfterMs]);
    },

    async heldUntil(name) {
      const untilMs = Number(await link.run<string | null>(HELD, [name]));
      return untilMs > clock.now() && untilMs <= holdLimits(clock).voidAfterMs ? untilMs : undefined;
    },
  };
}
