import type { Clock } from "../../base/clock.js";
import type { Archive } from "../store.js";
import { type RedisLink, script } from "./link.js";

const READ = script(`
  local expiry = redis.call('ZSCORE', prefix .. 'archive-expiries', args[1])
  return expiry and tonumber(expiry) > tonumber(args[2]) and redis.call('GET', prefix .. 'archive:' .. args[1])`);

const WRITE = script(`
  redis.call('SET', prefix .. 'archive:' .. args[1], args[2])
  redis.call('ZADD', prefix .. 'archive-expiries', args[3], args[1])`);

export function redisArchive(bulk: RedisLink, clock: Clock): Archive {
  return {
    read: async (key) => (await bulk.run<Buffer | null>(READ, [key, clock.now()], "Buffer")) ?? undefined,
    async write(key, bytes, expiresAtMs) {
      await bulk.run(WRITE, [key, Buffer.from(bytes), Math.min(expiresAtMs, Number.MAX_SAFE_INTEGER)]);
    },
  };
}
