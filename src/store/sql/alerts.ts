import type { AlertReader, AlertState, AlertStore, AlertWriter, Receipt } from "../alerts.js";
import { insertAlerts, selectAlerts } from "./alert-rows.js";
import { insertRows, Parameters, queryIn, type Sql } from "./database.js";
import { outboxWriter } from "./outbox.js";
import type { Recorder, Turn } from "./recorder.js";
import { removeWatchlist, saveWatchlist, selectSites, selectWatchlists } from "./watchlists.js";

export function sqlAlerts(sql: Sql, recorder: Recorder, nowMs: () => number): AlertStore {
  return { ...reader(sql), write: (work, lease) => recorder.write((turn) => work(writer(turn, nowMs())), lease) };
}

function reader(sql: Sql): AlertReader {
  return {
    watchlist: async (owner, id) => (await selectWatchlists(sql, "WHERE id = $1 AND owner = $2", id, owner))[0],
    watchlistsOf: (owner) => selectWatchlists(sql, "WHERE owner = $1", owner),
    allWatchlists: () => selectWatchlists(sql, ""),
    sitesOf: (id) => selectSites(sql, id),
    alert: async (owner, id) => (await selectAlerts(sql, "WHERE id = $1 AND owner = $2", [id, owner]))[0]?.alert,

    alertsOf(owner, { watchlistId, beforeSequence = Number.MAX_SAFE_INTEGER, limit }) {
      const parameters = new Parameters(sql.dialect);
      // With a watchlist, the owner's index would be the slower one.
      const whose = watchlistId ? `watchlist_id = ${parameters.add(watchlistId)} AND owner || ''` : "owner";
      const rest = `WHERE ${whose} = ${parameters.add(owner)} AND sequence < ${parameters.add(beforeSequence)}
        ORDER BY sequence DESC LIMIT ${parameters.add(limit)}`;
      return selectAlerts(sql, rest, parameters.values);
    },

    states: (subjects) =>
      queryIn<AlertState>(
        sql,
        ['SELECT watchlist_id AS "watchlistId", subject, state FROM alert_states', "subject"],
        subjects,
      ),

    async matchedSequence() {
      const [head] = await sql.query<{ matched_sequence: number }>("SELECT matched_sequence FROM alert_head");
      return head?.matched_sequence ?? 0;
    },

    async receipt(owner, keyHash, sinceMs) {
      const text = `SELECT owner, key_hash AS "keyHash", request_hash AS "requestHash", result FROM watchlist_receipts
        WHERE owner = $1 AND key_hash = $2 AND created_at >= $3`;
      return (await sql.query<Receipt>(text, [owner, keyHash, sinceMs]))[0];
    },
  };
}

/** Deliveries fall due by the clock, so `nowMs` is not the time of recording, which can run ahead of it. */
function writer({ sql, lastSequence }: Turn, nowMs: number): AlertWriter {
  return {
    ...reader(sql),
    ...outboxWriter(sql, nowMs),
    nowMs,
    lastSequence,
    save: (watchlist, sites) => saveWatchlist(sql, watchlist, sites),
    remove: (id) => removeWatchlist(sql, id),
    raise: (owner, alerts) => insertAlerts(sql, owner, alerts),

    async transfer(from, to) {
      await sql.query("UPDATE alerts SET owner = $2 WHERE owner = $1", [from, to]);
      return (await sql.query("UPDATE watchlists SET owner = $2 WHERE owner = $1 RETURNING id", [from, to])).length;
    },

    saveStates: (states) =>
      insertRows(
        sql,
        "alert_states",
        states.map(({ watchlistId, subject, state }) => ({ watchlist_id: watchlistId, subject, state })),
        "ON CONFLICT (watchlist_id, subject) DO UPDATE SET state = excluded.state",
      ),

    async removeStates(watchlistId, subjects) {
      for (const subject of subjects)
        await sql.query("DELETE FROM alert_states WHERE watchlist_id = $1 AND subject = $2", [watchlistId, subject]);
    },

    async setMatchedSequence(sequence) {
      await sql.query("INSERT INTO alert_head VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET matched_sequence = $1", [
        sequence,
      ]);
    },

    async saveReceipt({ owner, keyHash, requestHash, result }, expiredBeforeMs) {
      await sql.query("DELETE FROM watchlist_receipts WHERE created_at < $1", [expiredBeforeMs]);
      const values = [owner, keyHash, requestHash, nowMs, result];
      await sql.query("INSERT INTO watchlist_receipts VALUES ($1, $2, $3, $4, $5)", values);
    },
  };
}
