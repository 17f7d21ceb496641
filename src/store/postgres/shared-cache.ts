import type { Clock } from "../../base/clock.js";
import type { Sql } from "../sql/database.js";
import type { Cache, CacheShare } from "../store.js";

const READ = "SELECT bytes FROM shared_cache WHERE key = $1 AND expires_at > $2";
const WRITE = `INSERT INTO shared_cache VALUES ($1, $2, $3, $4)
  ON CONFLICT (key) DO UPDATE SET share = $2, expires_at = $3, bytes = $4`;
const EVICT = `DELETE FROM shared_cache WHERE key IN (
  SELECT key FROM (
    SELECT key, expires_at, sum(length(key) + length(bytes)) OVER (ORDER BY expires_at DESC, key) AS total
    FROM shared_cache WHERE share = $1) sized
  WHERE total > $2 OR expires_at <= $3)`;

/** Entries are also written to the node's `own` cache, which answers while PostgreSQL is away. */
export function postgresSharedCache(sql: Sql, own: Cache, clock: Clock, cacheBytes: Record<CacheShare, number>): Cache {
  // Summing sizes reads the whole table, so it is done once for each sixteenth of the budget written.
  const writtenSinceEviction = { ...cacheBytes };

  async function write(key: string, bytes: Uint8Array, share: CacheShare, expiresAtMs: number): Promise<void> {
    await sql.query(WRITE, [key, share, expiresAtMs, bytes]);
    writtenSinceEviction[share] += key.length + bytes.length;
    if (writtenSinceEviction[share] < cacheBytes[share] / 16) return;
    writtenSinceEviction[share] = 0;
    await sql.query(EVICT, [share, (cacheBytes[share] * 15) / 16, clock.now()]);
  }

  return {
    async read(key) {
      const [row] = await sql.query<{ bytes: Uint8Array }>(READ, [key, clock.now()]).catch(() => []);
      return row?.bytes ?? own.read(key);
    },

    async write(...entry) {
      await Promise.all([write(...entry).catch(() => undefined), own.write(...entry)]);
    },
  };
}
