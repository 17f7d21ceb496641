import type { Clock } from "../../base/clock.js";
import { asideKey, type Purge } from "../expiry.js";
import type { Archive } from "../store.js";
import { BlobFiles, type FileRow } from "./blob-files.js";
import type { SqliteFile } from "./file.js";

export function sqliteArchive(database: SqliteFile, clock: Clock): Archive {
  const blobs = new BlobFiles(database, "archive");
  return {
    read: (key) =>
      blobs.read("WHERE key IN (?, ?) AND expires_at > ? ORDER BY key = ?", key, asideKey(key), clock.now(), key),

    list: () =>
      database.read((query) =>
        query("SELECT key, expires_at AS expiresAtMs FROM archive WHERE expires_at > ?", clock.now()),
      ),

    write: (key, bytes, expiresAtMs) =>
      blobs.write(bytes, (query, blob, file) => {
        const [aside, nowMs] = [asideKey(key), clock.now()];
        query("UPDATE OR IGNORE archive SET key = ? WHERE key = ? AND expires_at <= ?", aside, key, nowMs);
        const sql = "DELETE FROM archive WHERE key = ? OR (key = ? AND expires_at > ?) RETURNING file";
        const replaced = query(sql, key, aside, nowMs);
        query("INSERT INTO archive VALUES (?, ?, ?, ?)", key, expiresAtMs, file, blob);
        return replaced;
      }),
  };
}

export function purgeArchive(database: SqliteFile): Purge {
  const blobs = new BlobFiles(database, "archive");
  const sql = "DELETE FROM archive WHERE key IN (SELECT key FROM archive WHERE expires_at <= ? LIMIT ?) RETURNING file";
  return async (beforeMs, limit) => {
    let deleted: FileRow[] = [];
    await blobs.delete((query) => {
      deleted = query(sql, beforeMs, limit);
      return deleted;
    });
    await blobs.removeOrphans();
    return deleted.length;
  };
}
