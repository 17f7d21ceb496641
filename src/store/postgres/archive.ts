import type { Clock } from "../../base/clock.js";
import { asideKey } from "../expiry.js";
import type { Archive } from "../store.js";
import type { PostgresDatabase } from "./sql-database.js";

interface Row {
  bytes: Uint8Array;
}

const REPLACE = "ON CONFLICT (key) DO UPDATE SET expires_at = excluded.expires_at, bytes = excluded.bytes";
const READ = "SELECT bytes FROM archive WHERE key IN ($1, $2) AND expires_at > $3 ORDER BY key = $1 LIMIT 1";
const SET_ASIDE = `UPDATE archive SET key = $2 WHERE key = $1 AND expires_at <= $3
  AND NOT EXISTS (SELECT 1 FROM archive WHERE key = $2)`;

export function postgresArchive(database: PostgresDatabase, clock: Clock): Archive {
  return {
    read: async (key) => (await database.query<Row>(READ, [key, asideKey(key), clock.now()]))[0]?.bytes,

    list: () =>
      database.query('SELECT key, expires_at AS "expiresAtMs" FROM archive WHERE expires_at > $1', [clock.now()]),

    write: (key, bytes, expiresAtMs) =>
      database.exclusively("archive", async (sql) => {
        const [aside, nowMs] = [asideKey(key), clock.now()];
        await sql.query(SET_ASIDE, [key, aside, nowMs]);
        await sql.query("DELETE FROM archive WHERE key = $1 AND expires_at > $2", [aside, nowMs]);
        await sql.query(`INSERT INTO archive VALUES ($1, $2, $3) ${REPLACE}`, [key, expiresAtMs, bytes]);
      }),
  };
}
