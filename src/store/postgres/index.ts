import type { Clock } from "../../base/clock.js";
import { messageOf, UsageError } from "../../base/errors.js";
import { StoreError } from "../error.js";
import { type Purge, withPurging } from "../expiry.js";
import { countersWithFallback } from "../fallback.js";
import type { Sql } from "../sql/database.js";
import { sqlHistory } from "../sql/history.js";
import { openSqliteStore } from "../sqlite/index.js";
import type { CacheShare, CacheStore, Store } from "../store.js";
import { postgresArchive } from "./archive.js";
import { postgresCounters } from "./counters.js";
import { postgresDocuments } from "./documents.js";
import { leaseHolder, postgresLeases } from "./leases.js";
import { type LinkOptions, PostgresLink } from "./link.js";
import { migrate } from "./schema.js";
import { postgresSharedCache } from "./shared-cache.js";
import { PostgresDatabase } from "./sql-database.js";

export interface PostgresOptions extends LinkOptions {
  clock: Clock;
  cacheBytes: Record<CacheShare, number>;
  /** Redis, or this node's own. It is closed with the store. */
  cacheStore: CacheStore;
}

/** All durable data and the leases, for several nodes. While PostgreSQL is away, quotas are counted in memory. */
export async function openPostgresStore(options: PostgresOptions): Promise<Store> {
  const { clock, cacheStore, cacheBytes } = options;
  const link = new PostgresLink(options);
  const database = new PostgresDatabase(link);
  try {
    await link.open();
    await migrate(database, options.schema);
  } catch (error) {
    await Promise.all([link.close(), cacheStore.close()]);
    if (error instanceof UsageError) throw error;
    const cause = (error instanceof StoreError && error.cause) || error;
    const why = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
    throw new UsageError(`Cannot use PostgreSQL at ${new URL(options.url).host} (WORLDMON_DATABASE_URL): ${why}`);
  }
  const fallbackStore = openSqliteStore({ directory: undefined, clock });
  const store: Store = {
    cache: cacheStore.cache,
    sharedCache: cacheStore.isShared ? undefined : postgresSharedCache(database, cacheStore.cache, clock, cacheBytes),
    rateLimits: cacheStore.rateLimits,
    archive: postgresArchive(database, clock),
    counters: countersWithFallback(postgresCounters(database, clock), fallbackStore.counters),
    leases: postgresLeases(database),
    documents: postgresDocuments(database, clock),
    history: sqlHistory(database, clock, leaseHolder),
    isShared: true,
    server: "PostgreSQL",
    isUnreachable: () => link.isUnreachable,
    check: () => checkWritable(database),
    close: async () => void (await Promise.all([link.close(), cacheStore.close(), fallbackStore.close()])),
  };
  const purges = ["documents", "counters", "archive"].map((table) => purgeRows(database, table));
  return withPurging(store, clock, [...purges, purgeLeases(database)]);
}

/** A standby answers reads. */
async function checkWritable(sql: Sql): Promise<void> {
  const rows = await sql.query("SELECT 1 WHERE current_setting('transaction_read_only') = 'on'");
  if (rows.length > 0) throw new StoreError("failed", "PostgreSQL is read-only.");
}

function purgeRows(sql: Sql, table: string): Purge {
  const text = `DELETE FROM ${table} WHERE expires_at <= $1
    AND ctid = ANY (ARRAY(SELECT ctid FROM ${table} WHERE expires_at <= $1 LIMIT $2)) RETURNING 1`;
  return async (beforeMs, limit) => (await sql.query(text, [beforeMs, limit])).length;
}

/** Those that dead processes left, under names that nobody has asked for since. */
function purgeLeases(sql: Sql): Purge {
  return async () =>
    (await sql.query("DELETE FROM leases WHERE expires_at < now() - interval '1 day' RETURNING 1")).length;
}
