import type { Sql } from "../sql/database.js";
import type { LeaseHolder } from "../sql/recorder.js";
import type { Leases } from "../store.js";

// Leases run on PostgreSQL's own clock, so a node whose clock is ahead cannot take one early. One that was taken in the
// future dates from before that clock was set back, and is void.
const TAKE = `INSERT INTO leases AS old VALUES ($1, $2, now(), now() + $3 * interval '1 millisecond')
  ON CONFLICT (name) DO UPDATE SET holder = $2, taken_at = clock_timestamp(),
    expires_at = clock_timestamp() + (excluded.expires_at - excluded.taken_at)
  WHERE old.holder = $2 OR old.expires_at <= now() OR old.taken_at > clock_timestamp() + interval '1 second'
  RETURNING name`;

export function postgresLeases(sql: Sql): Leases {
  return {
    take: async (name, holder, forMs) => (await sql.query(TAKE, [name, holder, forMs])).length > 0,

    async release(name, holder) {
      await sql.query("DELETE FROM leases WHERE name = $1 AND holder = $2", [name, holder]).catch(() => undefined);
    },
  };
}

/** The lock keeps the lease from changing hands until the writer's transaction has ended. */
export const leaseHolder: LeaseHolder = async (name, sql) =>
  (await sql.query<{ holder: string }>("SELECT holder FROM leases WHERE name = $1 FOR SHARE", [name]))[0]?.holder;
