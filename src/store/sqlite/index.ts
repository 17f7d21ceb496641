import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Clock } from "../../base/clock.js";
import { messageOf, UsageError } from "../../base/errors.js";
import { type Purge, withPurging } from "../expiry.js";
import { MinuteCounts } from "../minute-counts.js";
import { sqlHistory } from "../sql/history.js";
import { CACHE_BYTES, type CacheShare, type CacheStore, type Documents, type Store } from "../store.js";
import { purgeArchive, sqliteArchive } from "./archive.js";
import { CACHE_SCHEMA, sqliteCache } from "./cache.js";
import type { Schema } from "./connection.js";
import { moveCounters, sqliteCounters } from "./counters.js";
import { DOCUMENT_SCHEMA, sqliteDocuments } from "./documents.js";
import { SqliteFile } from "./file.js";
import { leaseHolder, sqliteLeases } from "./leases.js";
import { HISTORY_SCHEMA, SqliteDatabase } from "./sql-database.js";
import { STATE_SCHEMA } from "./state.js";

export const DATA_FILE = "data.db";

export interface SqliteOptions {
  /** Undefined keeps everything in memory. */
  directory: string | undefined;
  clock: Clock;
  onlyDocumentsOnDisk?: boolean;
  cacheBytes?: Record<CacheShare, number>;
}

/** Four files, so that losing one never touches what is harder to replace. */
export function openSqliteStore({ directory, clock, onlyDocumentsOnDisk, cacheBytes }: SqliteOptions): Store {
  const files: SqliteFile[] = [];
  const close = (): void => {
    for (const file of files.splice(0)) file.close();
  };
  const open = (name: string, schema: Schema): SqliteFile => {
    const isOnDisk = directory && (schema.isUserData || !onlyDocumentsOnDisk);
    const file = new SqliteFile(isOnDisk ? join(directory, name) : undefined, schema, clock);
    files.push(file);
    return file;
  };
  try {
    if (directory) mkdirSync(directory, { recursive: true, mode: 0o700 });
    const data = open(DATA_FILE, DOCUMENT_SCHEMA);
    const state = open("state.db", STATE_SCHEMA);
    const cache = open("cache.db", CACHE_SCHEMA);
    const history = new SqliteDatabase(open("history.db", HISTORY_SCHEMA));
    moveCounters(cache, state);
    const store: Store = {
      cache: sqliteCache(cache, clock, cacheBytes ?? CACHE_BYTES),
      archive: sqliteArchive(state, clock),
      counters: sqliteCounters(state, clock),
      leases: sqliteLeases(state, clock),
      rateLimits: new MinuteCounts(clock),
      documents: sqliteDocuments(data, clock),
      history: sqlHistory(history, clock, (name) => leaseHolder(state, name)),
      isShared: false,
      isUnreachable: () => false,
      check: async () => void (await Promise.all([data.check(), state.check(), cache.check(), history.check()])),
      close: async () => close(),
    };
    return withPurging(store, clock, [purgeRows(data, "documents"), purgeRows(state, "counters"), purgeArchive(state)]);
  } catch (error) {
    close();
    throw cannotOpen(directory, error);
  }
}

/** The cache and rate limits of a node whose other data is in PostgreSQL. */
export function openSqliteCache({ directory, clock, cacheBytes = CACHE_BYTES }: SqliteOptions): CacheStore {
  try {
    if (directory) mkdirSync(directory, { recursive: true, mode: 0o700 });
    const file = new SqliteFile(directory && join(directory, "cache.db"), CACHE_SCHEMA, clock);
    const cache = sqliteCache(file, clock, cacheBytes);
    return { cache, rateLimits: new MinuteCounts(clock), isShared: false, close: async () => file.close() };
  } catch (error) {
    throw cannotOpen(directory, error);
  }
}

/** Opens a directory's documents alone, for as long as `work` takes. */
export async function withSqliteDocuments(
  directory: string,
  clock: Clock,
  work: (documents: Documents) => Promise<void>,
): Promise<void> {
  const file = new SqliteFile(join(directory, DATA_FILE), DOCUMENT_SCHEMA, clock);
  await work(sqliteDocuments(file, clock)).finally(() => file.close());
}

function cannotOpen(directory: string | undefined, error: unknown): UsageError {
  if (error instanceof UsageError) return error;
  return new UsageError(`Cannot open the data directory ${directory}: ${messageOf(error)}`);
}

function purgeRows(database: SqliteFile, table: string): Purge {
  const sql = `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE expires_at <= ? LIMIT ?) RETURNING 1`;
  return (beforeMs, limit) => database.write((query) => query(sql, beforeMs, limit).length);
}
