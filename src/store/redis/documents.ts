import type { Clock } from "../../base/clock.js";
import { firstIndex } from "../../base/order.js";
import { damagedDocument } from "../error.js";
import type { Purge } from "../expiry.js";
import type { DocumentKey, Documents, StoredDocument } from "../store.js";
import { type RedisLink, script } from "./link.js";

// Format 1. `documents:C` is a hash from id to "VERSION EXPIRY JSON", where EXPIRY may be empty. `expiries:C` ranks
// the ids that expire, and `collections` is the set of every C. None has a TTL, so no volatile-* policy evicts them.
export const FORMAT = 1;

const SET_FORMAT = script(`
  if not redis.call('GET', prefix .. 'format') then redis.call('SET', prefix .. 'format', args[1]) end
  return redis.call('GET', prefix .. 'format')`);

const READ = script(`
  local found = {}
  for at, key in ipairs(cjson.decode(args[1])) do
    found[at] = redis.call('HGET', prefix .. 'documents:' .. key.collection, key.id)
  end
  return found`);

const LIST = script(`
  local found = {}
  for _, collection in ipairs(#args > 0 and args or redis.call('SMEMBERS', prefix .. 'collections')) do
    found[#found + 1] = { collection, redis.call('HGETALL', prefix .. 'documents:' .. collection) }
  end
  return found`);

const COUNT = script(`
  local expired = redis.call('ZCOUNT', prefix .. 'expiries:' .. args[1], '-inf', args[2])
  return redis.call('HLEN', prefix .. 'documents:' .. args[1]) - expired`);

// The changes come as one JSON list, as a restore has more of them than a call can have arguments.
const COMMIT = script(`
  local now, changes = tonumber(args[1]), cjson.decode(args[2])
  for _, change in ipairs(changes) do
    local stored = redis.call('HGET', prefix .. 'documents:' .. change.collection, change.id) or '0  '
    local version, expiry = string.match(stored, '^(%d+) (%S*) ')
    if not version then return redis.error_reply('DAMAGED record in ' .. change.collection) end
    if expiry ~= '' and tonumber(expiry) <= now then version = 0 end
    if tonumber(version) ~= change.version then return 0 end
  end
  -- A full Redis refuses a script only at its first write, so that must be one that takes memory.
  redis.call('SET', prefix .. 'committed-at', args[1])
  for _, change in ipairs(changes) do
    if change.stored or change.version > 0 then
      redis.call('HDEL', prefix .. 'documents:' .. change.collection, change.id)
      redis.call('ZREM', prefix .. 'expiries:' .. change.collection, change.id)
    end
    if change.stored then
      redis.call('SADD', prefix .. 'collections', change.collection)
      redis.call('HSET', prefix .. 'documents:' .. change.collection, change.id, change.stored)
      if change.expiry then redis.call('ZADD', prefix .. 'expiries:' .. change.collection, change.expiry, change.id) end
    end
  end
  return 1`);

const PURGE = script(`
  local deleted = 0
  for _, collection in ipairs(redis.call('SMEMBERS', prefix .. 'collections')) do
    local expiries = prefix .. 'expiries:' .. collection
    for _, id in ipairs(redis.call('ZRANGEBYSCORE', expiries, '-inf', args[1], 'LIMIT', 0, args[2])) do
      redis.call('HDEL', prefix .. 'documents:' .. collection, id)
      deleted = deleted + redis.call('ZREM', expiries, id)
    end
  end
  return deleted`);

export function purgeDocuments(link: RedisLink): Purge {
  return (beforeMs, limit) => link.run<number>(PURGE, [beforeMs, limit]);
}

/** The format of what is stored, which is ours if nothing is. */
export async function formatOf(link: RedisLink): Promise<number> {
  return Number(await link.run<string>(SET_FORMAT, [FORMAT]));
}

export function redisDocuments(link: RedisLink, bulk: RedisLink, clock: Clock): Documents {
  function parse({ collection, id }: DocumentKey, stored: string | null | undefined): StoredDocument | undefined {
    const [head, version, expiry] = /^(\d+) (\S*) /.exec(stored ?? "") ?? [];
    if (typeof stored !== "string") return undefined;
    if (!head) throw damagedDocument({ collection, id });
    if (expiry && Number(expiry) <= clock.now()) return undefined;
    const document = { collection, id, value: stored.slice(head.length), version: Number(version) };
    return expiry ? { ...document, expiresAtMs: Number(expiry) } : document;
  }

  async function list(only?: string): Promise<StoredDocument[]> {
    const found = await (only ? link : bulk).run<[string, string[]][]>(LIST, only ? [only] : []);
    const documents = found.flatMap(([collection, pairs]) =>
      pairs.flatMap((id, at) => (at % 2 === 0 && parse({ collection, id }, pairs[at + 1])) || []),
    );
    // By UTF-8 bytes, as SQLite orders them.
    return documents
      .map((document) => ({ document, order: Buffer.from(`${document.collection}\0${document.id}`) }))
      .sort((a, b) => Buffer.compare(a.order, b.order))
      .map(({ document }) => document);
  }

  return {
    async read(keys) {
      const found = await link.run<(string | null)[]>(READ, [JSON.stringify(keys.map(wellFormed))]);
      return keys.map((key, index) => parse(key, found[index]));
    },

    list,

    // A hash has no order, so all of it is read.
    async listAfter(collection, id, limit) {
      const [all, after] = [await list(collection), Buffer.from(id)];
      const from = firstIndex(all.length, (index) => after.compare(Buffer.from(all[index]?.id ?? "")) < 0);
      return all.slice(from, from + limit);
    },

    count: (collection) => link.run<number>(COUNT, [collection, clock.now()]),

    async commit(changes) {
      const encoded = changes.map(({ collection, id, version, value, expiresAtMs }) => ({
        ...wellFormed({ collection, id }),
        version,
        stored: value === undefined ? undefined : `${version + 1} ${expiresAtMs ?? ""} ${value}`,
        expiry: expiresAtMs?.toString(),
      }));
      const json = JSON.stringify(encoded);
      return (await (json.length > 2 ** 20 ? bulk : link).run<number>(COMMIT, [clock.now(), json])) === 1;
    },
  };
}

/** Redis will not read half a surrogate pair as JSON. SQLite, too, stores U+FFFD for it. */
function wellFormed({ collection, id }: DocumentKey): DocumentKey {
  return { collection, id: Buffer.from(id).toString() };
}
