// A record goes only when it both ended and was recorded before the time, so what a backfill loads is kept as long
// as anything else.

import { eventSubject } from "../alerts.js";
import { queryIn, type Sql } from "./database.js";
import { type Indexed, removeFromIndex } from "./event-rows.js";

/** Small enough that other writers hardly wait. */
const EVENTS_AT_ONCE = 500;
const ROWS_AT_ONCE = 5000;

/** True while more remain. */
export async function removeBefore(sql: Sql, timeMs: number): Promise<boolean> {
  // Coverage goes first, so that it never vouches for a time whose events are gone.
  await sql.query("UPDATE covered_periods SET start_ms = $1 WHERE start_ms < $1 AND recorded_at < $1", [timeMs]);
  let hasMore = await removeEvents(sql, timeMs);
  if (await removeAlerts(sql, timeMs)) hasMore = true;
  for (const text of REMOVE_ROWS) if ((await sql.query(text, [timeMs])).length === ROWS_AT_ONCE) hasMore = true;
  await sql.query("DELETE FROM covered_periods WHERE NOT EXISTS (SELECT 1 FROM covered_ends WHERE period_id = id)");
  return hasMore;
}

async function removeEvents(sql: Sql, timeMs: number): Promise<boolean> {
  const ended = await sql.query<Indexed>(
    `SELECT id, minus_started_at, ended_at, index_keys FROM event_revisions
     WHERE recorded_at < $1 AND superseded_at IS NULL AND ended_at < $1 LIMIT ${EVENTS_AT_ONCE}`,
    [timeMs],
  );
  for (const row of ended) await removeFromIndex(sql, row);
  const ids = ended.map(({ id }) => id);
  await queryIn(sql, ["DELETE FROM related_ids", "id"], ids);
  await queryIn(sql, ["DELETE FROM alert_states", "subject"], ids.map(eventSubject));
  const rows = await queryIn<{ sequence: number }>(
    sql,
    ["DELETE FROM event_revisions", "id", "RETURNING sequence"],
    ids,
  );
  const sequences = rows.map(({ sequence }) => sequence);
  await queryIn(sql, ["DELETE FROM event_geometries", "sequence"], sequences);
  return ended.length === EVENTS_AT_ONCE;
}

/** An alert stays while one of its deliveries is pending. */
async function removeAlerts(sql: Sql, timeMs: number): Promise<boolean> {
  const removed = await sql.query<{ id: string }>(
    `DELETE FROM alerts WHERE sequence IN (SELECT a.sequence FROM alerts a WHERE a.created_at < $1 AND NOT EXISTS (
       SELECT 1 FROM delivery_alerts JOIN deliveries d ON d.id = delivery_id WHERE alert_id = a.id AND due_at IS NOT NULL)
     LIMIT ${EVENTS_AT_ONCE}) RETURNING id`,
    [timeMs],
  );
  const links = await queryIn<{ delivery_id: string }>(
    sql,
    ["DELETE FROM delivery_alerts", "alert_id", "RETURNING delivery_id"],
    removed.map(({ id }) => id),
  );
  const isEmpty = "AND NOT EXISTS (SELECT 1 FROM delivery_alerts WHERE delivery_id = deliveries.id)";
  await queryIn(
    sql,
    ["DELETE FROM deliveries", "id", isEmpty],
    links.map(({ delivery_id }) => delivery_id),
  );
  return removed.length === EVENTS_AT_ONCE;
}

const deleteSome = (table: string, key: string, rows: string): string =>
  `DELETE FROM ${table} WHERE (${key}) IN (${rows} LIMIT ${ROWS_AT_ONCE}) RETURNING 1`;

// The last assessment, and the last end of a covered period, from before the time still answer for the time itself.
const REMOVE_ROWS = [
  deleteSome(
    "covered_ends",
    "period_id, recorded_at",
    `SELECT period_id, e.recorded_at FROM covered_periods p CROSS JOIN covered_ends e
     WHERE period_id = p.id AND p.recorded_at < $1 AND e.recorded_at < CASE
       WHEN p.end_ms < $1 AND extended_at < $1 THEN $1
       ELSE (SELECT max(recorded_at) FROM covered_ends WHERE period_id = p.id AND recorded_at <= $1) END`,
  ),
  deleteSome(
    "assessments",
    "id",
    `SELECT a.id FROM (SELECT DISTINCT name FROM assessments) names CROSS JOIN assessments a WHERE a.name = names.name
     AND a.recorded_at < (SELECT max(recorded_at) FROM assessments WHERE name = names.name AND recorded_at <= $1)`,
  ),
  deleteSome(
    "series_points",
    "series_id, at_ms",
    `SELECT series_id, at_ms FROM series CROSS JOIN series_points WHERE series_id = id AND at_ms < $1
     AND recorded_at < $1`,
  ),
];
