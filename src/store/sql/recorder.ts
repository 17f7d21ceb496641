// Every write passes through here, to take its turn and its time of recording.

import type { Clock } from "../../base/clock.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { StoreError, type StoreProblem, WriteConflict } from "../error.js";
import type { LeaseClaim } from "../history.js";
import type { Sql, SqlDatabase } from "./database.js";

/** A longer time between two writes is downtime or a jump of the clock. Nothing can tell which. */
const JUMP_MS = 3 * HOUR_MS;
/** After a shorter jump is corrected, recording times simply stand still until the clock has caught up. */
const UNDONE_JUMP_MS = 2 * DAY_MS;
/** A jump that nobody has corrected in this much running time was downtime. */
const ACCEPTED_AFTER_MS = 30 * DAY_MS;
const UNWRITABLE: readonly StoreProblem[] = ["full", "damaged", "failed"];

interface Head {
  /** Nothing more is recorded before this time. */
  recorded_at: number;
  /** The time that has passed outside jumps. */
  running_ms: number;
  last_sequence: number;
}

export interface Turn {
  sql: Sql;
  recordedAtMs: number;
  lastSequence: number;
}

/** Who took a lease last. `sql` is the writer's transaction. */
export type LeaseHolder = (name: string, sql: Sql) => Promise<string | undefined>;

export class Recorder {
  constructor(
    private readonly database: SqlDatabase,
    private readonly clock: Clock,
    private readonly holderOf: LeaseHolder | undefined,
  ) {}

  /** One transaction. Writers queue on the head row, so the order of sequence numbers is the order of commits. */
  write<Result>(work: (turn: Turn) => Promise<Result>, lease?: LeaseClaim): Promise<Result> {
    return this.database.transaction(async (sql) => {
      const [head] = await sql.query<Head>("UPDATE history_head SET id = id RETURNING *");
      if (!head) throw new WriteConflict("The history has just been restored.");
      if (lease) await this.#fence(sql, lease);
      const recordedAtMs = await advance(sql, head, Math.floor(this.clock.now()));
      return work({ sql, recordedAtMs, lastSequence: head.last_sequence });
    });
  }

  async seal(asOfMs: number): Promise<void> {
    // Another machine's clock may be a little ahead. Sealing further would hold back all that is recorded until then.
    const sealedMs = Math.floor(Math.min(asOfMs, this.clock.now() + MINUTE_MS));
    const later = await this.database.query("SELECT id FROM history_head WHERE recorded_at > $1", [sealedMs]);
    if (later.length > 0) return;
    await this.write(({ sql }) =>
      sql.query("UPDATE history_head SET recorded_at = $1 WHERE recorded_at < $1", [sealedMs + 1]),
    ).catch((error: unknown) => {
      // A full or damaged store records nothing more either, and can still be read. A locked one is being written.
      if (!(error instanceof StoreError && UNWRITABLE.includes(error.problem))) throw error;
    });
  }

  trustedNow(): Promise<number> {
    return this.write(async ({ sql, recordedAtMs }) => {
      const accepted = "DELETE FROM clock_jumps WHERE running_ms + $1 <= (SELECT running_ms FROM history_head)";
      await sql.query(accepted, [ACCEPTED_AFTER_MS]);
      const jumps = await sql.query<{ ms: number }>("SELECT to_ms - from_ms AS ms FROM clock_jumps");
      return Math.min(
        this.clock.now(),
        jumps.reduce((timeMs, { ms }) => timeMs - ms, recordedAtMs),
      );
    });
  }

  async #fence(sql: Sql, { name, holder }: LeaseClaim): Promise<void> {
    if (!this.holderOf) return;
    const [last] = await sql.query<LeaseClaim>("SELECT holder FROM lease_writers WHERE name = $1", [name]);
    // A lease that nobody holds just now belongs to the last who wrote under it.
    const rightful = (await this.holderOf(name, sql)) ?? last?.holder ?? holder;
    if (rightful !== holder) throw new WriteConflict(`Another process has taken over ${name}.`);
    if (last?.holder === holder) return;
    const text = "INSERT INTO lease_writers VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET holder = excluded.holder";
    await sql.query(text, [name, holder]);
  }
}

/** Moves the head to the time of this write, and returns that time. */
async function advance(sql: Sql, head: Head, nowMs: number): Promise<number> {
  let [recordedAtMs, runningMs] = [Math.max(nowMs, head.recorded_at), head.running_ms];
  const passedMs = nowMs - head.recorded_at;
  if (passedMs < -UNDONE_JUMP_MS / 2 && (await undoJump(sql, head, nowMs))) recordedAtMs = nowMs + 1;
  else if (passedMs <= JUMP_MS) runningMs += Math.max(0, passedMs);
  else if (head.recorded_at > 0)
    await sql.query("INSERT INTO clock_jumps VALUES ($1, $2, $3)", [head.recorded_at, nowMs, runningMs]);
  await sql.query("UPDATE history_head SET recorded_at = $1, running_ms = $2", [recordedAtMs, runningMs]);
  return recordedAtMs;
}

/**
 * The clock is far behind the record. If it is now about where it would be without a recent jump, that jump was the
 * error, and what was recorded since is dated just after now. No answer as of a time that has really passed changes.
 * Otherwise it is the clock that is wrong now, and this returns false.
 */
async function undoJump(sql: Sql, head: Head, nowMs: number): Promise<boolean> {
  const [jump] = await sql.query<{ from_ms: number }>(
    `SELECT from_ms FROM clock_jumps WHERE to_ms - from_ms > ${UNDONE_JUMP_MS} AND from_ms <= $1
     AND from_ms + ($2 - running_ms) - ${JUMP_MS} <= $1 AND $1 < from_ms + (to_ms - from_ms) / 2`,
    [nowMs, head.running_ms],
  );
  if (!jump) return false;
  await sql.query("DELETE FROM clock_jumps WHERE from_ms >= $1", [jump.from_ms]);
  for (const text of REDATE) await sql.query(text, [nowMs + 1]);
  return true;
}

const REDATE = [
  `UPDATE event_revisions SET first_seen_at = $1 WHERE recorded_at > $1 AND first_seen_at > $1`,
  "UPDATE event_revisions SET superseded_at = $1 WHERE lifetime IS NOT NULL AND superseded_at > $1",
  "UPDATE event_revisions SET recorded_at = $1 WHERE recorded_at > $1",
  "UPDATE assessments SET recorded_at = $1 WHERE recorded_at > $1",
  // The true time of such a point is not known, and it would stand in the way of the real one.
  "DELETE FROM series_points WHERE recorded_at > $1 AND at_ms > $1",
  // Providers were asked about the wrong times, so those replies cover nothing.
  "DELETE FROM covered_ends WHERE period_id IN (SELECT id FROM covered_periods WHERE extended_at > $1) AND recorded_at > $1",
  "DELETE FROM covered_periods WHERE recorded_at > $1",
  `UPDATE covered_periods SET (end_ms, extended_at) =
     (SELECT max(end_ms), max(recorded_at) FROM covered_ends WHERE period_id = covered_periods.id)
   WHERE extended_at > $1`,
];
