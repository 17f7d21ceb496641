import type { Leases } from "../store.js";
import { type RedisLink, script } from "./link.js";

// Leases run on Redis's own clock, so a node whose clock is ahead cannot take one early. One that has longer to run
// than it was taken for dates from before that clock was set back, and is void.
const TAKE_LEASE = script(`
  local key, length = prefix .. 'lease:' .. args[1], prefix .. 'lease-ms:' .. args[1]
  local isVoid = redis.call('PTTL', key) > tonumber(redis.call('GET', length) or args[3]) + 1000
  if not isVoid and (redis.call('GET', key) or args[2]) ~= args[2] then return 0 end
  redis.call('SET', key, args[2], 'PX', args[3])
  redis.call('SET', length, args[3], 'PX', args[3])
  return 1`);

const RELEASE_LEASE = script(`
  if redis.call('GET', prefix .. 'lease:' .. args[1]) == args[2] then redis.call('DEL', prefix .. 'lease:' .. args[1]) end`);

export function redisLeases(link: RedisLink): Leases {
  return {
    take: async (name, holder, forMs) => (await link.run(TAKE_LEASE, [name, holder, Math.ceil(forMs)])) === 1,

    async release(name, holder) {
      await link.run(RELEASE_LEASE, [name, holder]).catch(() => undefined);
    },
  };
}
