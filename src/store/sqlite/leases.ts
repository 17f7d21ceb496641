import type { Clock } from "../../base/clock.js";
import { SECOND_MS } from "../../base/time.js";
import type { Leases } from "../store.js";
import type { SqliteFile } from "./file.js";

// A lease that was taken in the future dates from before the clock was set back, and is void.
const DELETE_LAPSED = `DELETE FROM leases WHERE expires_at <= ? OR taken_at > ? + ${SECOND_MS}`;
const TAKE = `INSERT INTO leases VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
  SET taken_at = excluded.taken_at, expires_at = excluded.expires_at WHERE holder = excluded.holder RETURNING name`;

export function sqliteLeases(database: SqliteFile, clock: Clock): Leases {
  return {
    take: (name, holder, forMs) =>
      database.write((query) => {
        const nowMs = clock.now();
        query(DELETE_LAPSED, nowMs, nowMs);
        return query(TAKE, name, holder, nowMs, nowMs + forMs).length > 0;
      }),

    async release(name, holder) {
      const sql = "DELETE FROM leases WHERE name = ? AND holder = ?";
      await database.write((query) => query(sql, name, holder)).catch(() => undefined);
    },
  };
}

export function leaseHolder(database: SqliteFile, name: string): Promise<string | undefined> {
  const sql = "SELECT holder FROM leases WHERE name = ?";
  return database.read((query) => query<{ holder: string }>(sql, name)[0]?.holder);
}
