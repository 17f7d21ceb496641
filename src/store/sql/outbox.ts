import { Delivery_State as State } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import { groupBy } from "../../base/maps.js";
import type { AlertWriter } from "../alerts.js";
import type { Outbox } from "../outbox.js";
import { type AlertRow, type DeliveryRow, decodeAlert } from "./alert-rows.js";
import { insertRows, queryIn, type Sql } from "./database.js";
import type { Recorder } from "./recorder.js";
import { type ChannelRow, decodeChannel } from "./watchlists.js";

const STATES = { delivered: State.DELIVERED, pending: State.PENDING, failed: State.FAILED };

export function sqlOutbox(database: Sql, recorder: Recorder): Outbox {
  return {
    async dueChannels(nowMs) {
      const rows = await database.query<Pick<DeliveryRow, "channel_id">>(
        `SELECT channel_id FROM deliveries WHERE due_at IS NOT NULL
         GROUP BY channel_id HAVING min(due_at) <= $1 ORDER BY min(due_at), channel_id`,
        [nowMs],
      );
      return rows.map(({ channel_id }) => channel_id);
    },

    take: (channelId, { nowMs, retryAtMs, limit }, lease) =>
      recorder.write(async ({ sql }) => {
        const [channel] = await sql.query<ChannelRow>("SELECT * FROM channels WHERE id = $1", [channelId]);
        if (!channel) return [];
        const rows = await sql.query<DeliveryRow>(
          `UPDATE deliveries SET attempts = attempts + 1, last_attempt_at = $2, due_at = $3 WHERE sequence IN (
             SELECT sequence FROM deliveries WHERE channel_id = $1 AND due_at IS NOT NULL AND due_at <= $2
             ORDER BY due_at, sequence LIMIT $4) RETURNING *`,
          [channelId, Math.floor(nowMs), Math.ceil(retryAtMs), limit],
        );
        const alerts = await alertsIn(sql, rows);
        return rows
          .sort((a, b) => a.sequence - b.sequence)
          .map((row) => ({
            id: row.id,
            channel: decodeChannel(channel),
            alerts: (alerts.get(row.id) ?? []).map(decodeAlert),
            isDigest: row.is_digest === 1,
            createdAtMs: row.created_at,
            attempts: row.attempts,
          }));
      }, lease),

    settle: (id, outcome, lease) =>
      recorder.write(async ({ sql }) => {
        await sql.query(
          "UPDATE deliveries SET state = $2, due_at = $3, error = $4 WHERE id = $1 AND due_at IS NOT NULL",
          [
            id,
            STATES[outcome.state],
            outcome.state === "pending" ? Math.ceil(outcome.retryAtMs) : null,
            outcome.state === "delivered" ? "" : outcome.error,
          ],
        );
      }, lease),
  };
}

async function alertsIn(sql: Sql, deliveries: readonly DeliveryRow[]): Promise<Map<string, AlertRow[]>> {
  const join = "SELECT delivery_id, a.sequence, a.id, a.bytes FROM delivery_alerts JOIN alerts a ON a.id = alert_id";
  const ids = deliveries.map(({ id }) => id);
  const rows = await queryIn<AlertRow & { delivery_id: string }>(
    sql,
    [join, "delivery_id", "ORDER BY a.sequence"],
    ids,
  );
  return groupBy(rows, ({ delivery_id }) => delivery_id);
}

/** The side of the outbox that is written together with alerts. */
export function outboxWriter(sql: Sql, nowMs: number): Pick<AlertWriter, "enqueue" | "recentDeliveries"> {
  return {
    async enqueue(delivery, alertIds) {
      if ("channel" in delivery) {
        const { id, watchlistId, channel, isDigest, dueAtMs } = delivery;
        await sql.query(
          `INSERT INTO deliveries VALUES ((SELECT coalesce(max(sequence), 0) + 1 FROM deliveries),
             $1, $2, $3, $4, $5, ${State.PENDING}, $6, 0, NULL, $7, '')`,
          [id, watchlistId, channel.id, channel.type, Number(isDigest), nowMs, dueAtMs],
        );
      }
      const rows = alertIds.map((alertId) => ({ delivery_id: delivery.id, alert_id: alertId }));
      await insertRows(sql, "delivery_alerts", rows);
    },

    async recentDeliveries(watchlistId, channelId, sinceMs) {
      const recent = "FROM deliveries d WHERE watchlist_id = $1 AND channel_id = $2 AND created_at >= $3";
      const values = [watchlistId, channelId, sinceMs];
      const [all] = await sql.query<{ n: number }>(`SELECT count(*) AS n ${recent}`, values);
      const [openDigest] = await sql.query<{ id: string; size: number }>(
        `SELECT id, (SELECT count(*) FROM delivery_alerts WHERE delivery_id = d.id) AS size ${recent}
         AND is_digest = 1 AND attempts = 0 AND due_at IS NOT NULL ORDER BY sequence DESC LIMIT 1`,
        values,
      );
      return { count: all?.n ?? 0, openDigest };
    },
  };
}
