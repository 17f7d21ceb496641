import type { Clock } from "../../base/clock.js";
import { SECOND_MS } from "../../base/time.js";
import { WINDOW_SECONDS } from "../minute-counts.js";
import type { RateLimits } from "../store.js";
import { type RedisLink, script } from "./link.js";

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

export function redisRateLimits(link: RedisLink, clock: Clock, fallback: RateLimits): RateLimits {
  return {
    count: (name, limit) =>
      link.run<[number, number, number]>(COUNT_USE, [name, limit, Math.floor(clock.now() / SECOND_MS)]).then(
        ([allowed, remaining, resetSeconds]) => ({ allowed: allowed === 1, remaining, resetSeconds }),
        () => fallback.count(name, limit),
      ),
  };
}
