import type { Clock } from "../../base/clock.js";
import { CACHE_BYTES, type Cache, type CacheShare, type Counters, type Leases } from "../store.js";
import type { CacheFiles } from "./cache-files.js";
import { atomically, type Connection, queryRunner } from "./file.js";

export const CACHE_MIGRATIONS = [
  `CREATE TABLE cache (
     key TEXT PRIMARY KEY, share TEXT NOT NULL, size INTEGER NOT NULL, expires_at INTEGER NOT NULL, bytes BLOB NOT NULL);
   CREATE INDEX cache_by_share ON cache (share, expires_at, size);
   CREATE TABLE counters (key TEXT PRIMARY KEY, spent REAL NOT NULL, expires_at INTEGER NOT NULL);
   CREATE TABLE leases (name TEXT PRIMARY KEY, holder TEXT NOT NULL, expires_at INTEGER NOT NULL);
   CREATE TABLE holds (name TEXT PRIMARY KEY, until INTEGER NOT NULL);`,
  `ALTER TABLE cache ADD COLUMN file TEXT;
   CREATE INDEX cache_files ON cache (file) WHERE file IS NOT NULL;`,
];

const FILE_FROM_BYTES = 2 ** 18;

type CacheOperations = Cache & Counters & Leases;

/** The part of the store that can be lost without losing anything of the user's. */
export function sqliteCache(
  database: Connection,
  clock: Clock,
  cacheBytes = CACHE_BYTES,
  files?: CacheFiles,
): CacheOperations {
  const query = queryRunner(database);
  // Summing sizes reads the whole index, so it is done once for each sixteenth of the budget written.
  const writtenSinceSweep = { ...cacheBytes };

  const spent = (key: string): number =>
    query<{ spent: number }>("SELECT spent FROM counters WHERE key = ? AND expires_at > ?", key, clock.now())[0]
      ?.spent ?? 0;

  const sweep = (share: CacheShare): void => {
    writtenSinceSweep[share] = 0;
    query("DELETE FROM cache WHERE share = ? AND expires_at <= ?", share, clock.now());
    // A replaced row gets a new rowid, so rowid order is the order of writing.
    query(
      `DELETE FROM cache WHERE rowid IN (
         SELECT id FROM (SELECT rowid AS id, sum(size) OVER (ORDER BY rowid DESC) AS total FROM cache WHERE share = ?)
         WHERE total > ?)`,
      share,
      (cacheBytes[share] * 15) / 16,
    );
  };

  const filesInUse = (): string[] =>
    query<{ file: string }>("SELECT file FROM cache WHERE file IS NOT NULL").map(({ file }) => file);

  return {
    async read(key) {
      const sql = "SELECT bytes, file FROM cache WHERE key = ? AND expires_at > ?";
      const [row] = query<{ bytes: ArrayBuffer; file: string | null }>(sql, key, clock.now());
      return row?.file ? files?.read(row.file) : row && new Uint8Array(row.bytes);
    },

    async write(key, bytes, share, expiresAtMs) {
      const size = key.length + bytes.length;
      const insert = (blob: Buffer, file: string | null): void =>
        void query("INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?, ?, ?)", key, share, size, expiresAtMs, blob, file);
      const isLarge = bytes.length >= FILE_FROM_BYTES;
      try {
        if (files && isLarge) await files.write(bytes, (name) => insert(Buffer.alloc(0), name));
        else insert(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), null);
        writtenSinceSweep[share] += size;
        if (writtenSinceSweep[share] >= cacheBytes[share] / 16) sweep(share);
      } finally {
        if (isLarge || writtenSinceSweep[share] === 0) await files?.keepOnly(filesInUse);
      }
    },

    async spend(counters, cost) {
      return atomically(database, () => {
        query("DELETE FROM counters WHERE expires_at <= ?", clock.now());
        const full = counters.find((counter) => spent(counter.key) + cost > counter.limit);
        if (full) return full;
        const sql = "INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET spent = spent + excluded.spent";
        for (const counter of counters) query(sql, counter.key, cost, counter.expiresAtMs);
        return undefined;
      });
    },

    spent: async (key) => spent(key),

    async take(name, holder, forMs) {
      const sql = `INSERT INTO leases VALUES (?, ?, ?) ON CONFLICT DO UPDATE
        SET holder = excluded.holder, expires_at = excluded.expires_at
        WHERE holder = excluded.holder OR expires_at <= ? RETURNING name`;
      return query(sql, name, holder, clock.now() + forMs, clock.now()).length > 0;
    },

    async release(name, holder) {
      query("DELETE FROM leases WHERE name = ? AND holder = ?", name, holder);
    },

    async holdUntil(name, untilMs) {
      query(
        "INSERT INTO holds VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)",
        name,
        untilMs,
      );
    },

    async heldUntil(name) {
      return query<{ until: number }>("SELECT until FROM holds WHERE name = ? AND until > ?", name, clock.now())[0]
        ?.until;
    },
  };
}
