import type { Clock } from "../../base/clock.js";
import type { Cache, CacheShare } from "../store.js";
import { BlobFiles } from "./blob-files.js";
import type { Schema } from "./connection.js";
import type { SqliteFile } from "./file.js";

// `counters`, `leases` and `holds` are format 1's. They are kept, empty, so that its release can still open the file.
export const CACHE_SCHEMA: Schema = {
  migrations: [
    `CREATE TABLE cache (
     key TEXT PRIMARY KEY, share TEXT NOT NULL, size INTEGER NOT NULL, expires_at INTEGER NOT NULL, bytes BLOB NOT NULL);
   CREATE INDEX cache_by_share ON cache (share, expires_at, size);
   CREATE TABLE counters (key TEXT PRIMARY KEY, spent REAL NOT NULL, expires_at INTEGER NOT NULL);
   CREATE TABLE leases (name TEXT PRIMARY KEY, holder TEXT NOT NULL, expires_at INTEGER NOT NULL);
   CREATE TABLE holds (name TEXT PRIMARY KEY, until INTEGER NOT NULL);`,
    `ALTER TABLE cache ADD COLUMN file TEXT;
   CREATE INDEX cache_files ON cache (file) WHERE file IS NOT NULL;`,
  ],
  isDisposable: true,
  ifDamaged: "It is safe to delete.",
};

export function sqliteCache(database: SqliteFile, clock: Clock, cacheBytes: Record<CacheShare, number>): Cache {
  const blobs = new BlobFiles(database, "cache");
  // Summing sizes reads the whole index, so it is done once for each sixteenth of the budget written.
  const writtenSinceEviction = { ...cacheBytes };

  async function evict(share: CacheShare): Promise<void> {
    writtenSinceEviction[share] = 0;
    await blobs.delete((query) => [
      ...query("DELETE FROM cache WHERE share = ? AND expires_at <= ? RETURNING file", share, clock.now()),
      // A replaced row gets a new rowid, so rowid order is the order of writing.
      ...query(
        `DELETE FROM cache WHERE rowid IN (
           SELECT id FROM (SELECT rowid AS id, sum(size) OVER (ORDER BY rowid DESC) AS total FROM cache WHERE share = ?)
           WHERE total > ?) RETURNING file`,
        share,
        (cacheBytes[share] * 15) / 16,
      ),
    ]);
    await blobs.removeOrphans();
  }

  return {
    read: (key) => blobs.read("WHERE key = ? AND expires_at > ?", key, clock.now()),

    async write(key, bytes, share, expiresAtMs) {
      const size = key.length + bytes.length;
      await blobs.write(bytes, (query, blob, file) => {
        const replaced = query("DELETE FROM cache WHERE key = ? RETURNING file", key);
        query("INSERT INTO cache VALUES (?, ?, ?, ?, ?, ?)", key, share, size, expiresAtMs, blob, file);
        return replaced;
      });
      writtenSinceEviction[share] += size;
      if (writtenSinceEviction[share] >= cacheBytes[share] / 16) await evict(share);
    },
  };
}
