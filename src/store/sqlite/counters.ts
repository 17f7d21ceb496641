import type { Clock } from "../../base/clock.js";
import { DAY_MS } from "../../base/time.js";
import { holdLimits } from "../expiry.js";
import type { Counters } from "../store.js";
import type { Query } from "./connection.js";
import type { SqliteFile } from "./file.js";

export function sqliteCounters(database: SqliteFile, clock: Clock): Counters {
  const spent = (query: Query, key: string): number =>
    query<{ spent: number }>("SELECT spent FROM counters WHERE key = ? AND expires_at > ?", key, clock.now())[0]
      ?.spent ?? 0;

  return {
    spend: (counters, cost) =>
      database.write((query) => {
        const nowMs = clock.now();
        // Only those that have just expired, so that a clock far ahead leaves today's counts. The purge takes the rest.
        query("DELETE FROM counters WHERE expires_at BETWEEN ? AND ?", nowMs - DAY_MS, nowMs);
        const full = counters.find(({ key, limit, reserve }) => {
          const reserved = reserve ? spent(query, reserve.key) / reserve.divisor : 0;
          return spent(query, key) + cost + reserved > limit;
        });
        if (full) return full;
        const sql = "INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET spent = spent + excluded.spent";
        for (const { key, expiresAtMs } of counters) {
          query("DELETE FROM counters WHERE key = ? AND expires_at <= ?", key, nowMs);
          query(sql, key, cost, expiresAtMs);
        }
        return undefined;
      }),

    spent: (key) => database.read((query) => spent(query, key)),

    list() {
      const sql = "SELECT key, spent, expires_at AS expiresAtMs FROM counters WHERE expires_at > ?";
      return database.read((query) => query(sql, clock.now()));
    },

    async holdUntil(name, untilMs) {
      const { latestMs, voidAfterMs } = holdLimits(clock);
      const sql = `INSERT INTO holds VALUES (?, ?) ON CONFLICT DO UPDATE SET until = excluded.until
        WHERE until NOT BETWEEN excluded.until AND ?`;
      await database.write((query) => query(sql, name, Math.min(untilMs, latestMs), voidAfterMs));
    },

    heldUntil(name) {
      const sql = "SELECT until FROM holds WHERE name = ? AND until > ? AND until <= ?";
      const values = [name, clock.now(), holdLimits(clock).voidAfterMs];
      return database.read((query) => query<{ until: number }>(sql, ...values)[0]?.until);
    },
  };
}

/** Format 1 kept counters and holds in the cache. After a crash part of the way through, this can run again. */
export function moveCounters(cache: SqliteFile, state: SqliteFile): void {
  for (const [table, column] of [
    ["counters", "spent"],
    ["holds", "until"],
  ]) {
    const rows = cache.atStart(({ query }) => query<object>(`SELECT * FROM ${table}`).map(Object.values));
    if (rows.length === 0) continue;
    const sql = `INSERT INTO ${table} VALUES (${rows[0]?.map(() => "?")})
      ON CONFLICT DO UPDATE SET ${column} = max(${column}, excluded.${column})`;
    state.atStart((connection) => connection.transaction((query) => rows.map((row) => query(sql, ...row))));
    cache.atStart(({ query }) => query(`DELETE FROM ${table}`));
  }
}
