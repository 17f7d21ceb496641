import type { Clock } from "../../base/clock.js";
import { holdLimits } from "../expiry.js";
import type { Sql } from "../sql/database.js";
import type { Counters } from "../store.js";
import type { PostgresDatabase } from "./sql-database.js";

const ADD = `INSERT INTO counters AS old VALUES ($1, $2, $3) ON CONFLICT (key) DO UPDATE SET
  spent = excluded.spent + CASE WHEN old.expires_at > $4 THEN old.spent ELSE 0 END,
  expires_at = CASE WHEN old.expires_at > $4 THEN old.expires_at ELSE excluded.expires_at END`;
const HOLD = `INSERT INTO holds VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET until = excluded.until
  WHERE holds.until NOT BETWEEN excluded.until AND $3`;

export function postgresCounters(database: PostgresDatabase, clock: Clock): Counters {
  async function spent(sql: Sql, key: string): Promise<number> {
    const text = "SELECT spent FROM counters WHERE key = $1 AND expires_at > $2";
    return (await sql.query<{ spent: number }>(text, [key, clock.now()]))[0]?.spent ?? 0;
  }

  return {
    async spend(counters, cost) {
      if (counters.length === 0) return undefined;
      return database.exclusively("counters", async (sql) => {
        for (const counter of counters) {
          const { key, limit, reserve } = counter;
          const reserved = reserve ? (await spent(sql, reserve.key)) / reserve.divisor : 0;
          if ((await spent(sql, key)) + cost + reserved > limit) return counter;
        }
        for (const { key, expiresAtMs } of counters) await sql.query(ADD, [key, cost, expiresAtMs, clock.now()]);
        return undefined;
      });
    },

    spent: (key) => spent(database, key),

    list: () =>
      database.query('SELECT key, spent, expires_at AS "expiresAtMs" FROM counters WHERE expires_at > $1', [
        clock.now(),
      ]),

    async holdUntil(name, untilMs) {
      const { latestMs, voidAfterMs } = holdLimits(clock);
      await database.query(HOLD, [name, Math.min(untilMs, latestMs), voidAfterMs]);
    },

    async heldUntil(name) {
      const text = "SELECT until FROM holds WHERE name = $1 AND until > $2 AND until <= $3";
      const values = [name, clock.now(), holdLimits(clock).voidAfterMs];
      return (await database.query<{ until: number }>(text, values))[0]?.until;
    },
  };
}
