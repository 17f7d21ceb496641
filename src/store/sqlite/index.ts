import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Clock } from "../../base/clock.js";
import { messageOf, UsageError } from "../../base/errors.js";
import { MinuteCounts } from "../minute-counts.js";
import type { CacheShare, Store } from "../store.js";
import { CACHE_MIGRATIONS, sqliteCache } from "./cache.js";
import { CacheFiles } from "./cache-files.js";
import { DOCUMENT_MIGRATIONS, sqliteDocuments } from "./documents.js";
import { type Connection, openDatabase } from "./file.js";

export interface SqliteOptions {
  /** Undefined keeps everything in memory. */
  directory: string | undefined;
  clock: Clock;
  cacheInMemory?: boolean;
  cacheBytes?: Record<CacheShare, number>;
}

/** Two files, so that deleting the cache can never touch what users stored. */
export function openSqliteStore({ directory, clock, cacheInMemory, cacheBytes }: SqliteOptions): Store {
  try {
    if (directory) mkdirSync(directory, { recursive: true, mode: 0o700 });
    const data = openDatabase(directory ? join(directory, "data.db") : ":memory:", DOCUMENT_MIGRATIONS, "FULL");
    const cacheDirectory = cacheInMemory ? undefined : directory;
    const cache = openCache(cacheDirectory ? join(cacheDirectory, "cache.db") : ":memory:");
    const files = cacheDirectory ? new CacheFiles(join(cacheDirectory, "cache.db-files")) : undefined;
    const state = openCache(cacheDirectory ? join(cacheDirectory, "state.db") : ":memory:");
    const kept = sqliteCache(state, clock, { shared: Number.MAX_SAFE_INTEGER, lookup: 0 });
    const counts = new MinuteCounts(clock);
    return {
      cache: sqliteCache(cache, clock, cacheBytes, files),
      archive: { read: kept.read, write: (key, bytes, expiresAtMs) => kept.write(key, bytes, "shared", expiresAtMs) },
      counters: kept,
      leases: kept,
      rateLimits: { count: (name, limit) => counts.count(name, limit) },
      documents: sqliteDocuments(data, clock),
      isShared: false,
      isUnreachable: () => false,
      async close() {
        cache.close();
        state.close();
        data.close();
      },
    };
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`Cannot open the data directory ${directory}: ${messageOf(error)}`);
  }
}

function openCache(path: string): Connection {
  try {
    return openDatabase(path, CACHE_MIGRATIONS, "NORMAL");
  } catch (error) {
    if (!/not a database|malformed/.test(messageOf(error))) throw error;
    // A damaged cache is no reason not to start.
    for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
    return openDatabase(path, CACHE_MIGRATIONS, "NORMAL");
  }
}
