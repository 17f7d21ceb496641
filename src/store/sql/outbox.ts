import { Delivery_State as State } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import type { Clock } from "../../base/clock.js";
import { messageOf } from "../../base/errors.js";
import { groupBy } from "../../base/maps.js";
import type { AlertWriter } from "../alerts.js";
import type { Outbox, Outgoing, Settlement } from "../outbox.js";
import { type AlertRow, type DeliveryRow, decodeAlert } from "./alert-rows.js";
import { insertRows, queryIn, type Sql } from "./database.js";
import type { Recorder } from "./recorder.js";
import { type ChannelRow, decodeChannel } from "./watchlists.js";

const STATES = { delivered: State.DELIVERED, pending: State.PENDING, failed: State.FAILED };

export function sqlOutbox(database: Sql, recorder: Recorder, clock: Clock): Outbox {
  return {
    dueChannels: (nowMs) =>
      database.query(
        `SELECT channel_id AS id, min(channel_type) AS type FROM deliveries WHERE due_at <= $1
         GROUP BY channel_id ORDER BY min(due_at), channel_id`,
        [Math.floor(nowMs)],
      ),

    take: (limits, claimMs) => recorder.write(({ sql }) => take(sql, limits, claimMs, Math.floor(clock.now()))),

    settle: (settlements) =>
      recorder.write(async ({ sql }) => {
        for (const settlement of settlements) await settle(sql, settlement);
      }),

    depths: () =>
      database.query(
        `SELECT channel_type AS type, count(*) AS count, min(created_at) AS "oldestAtMs" FROM deliveries
         WHERE due_at IS NOT NULL GROUP BY channel_type`,
      ),
  };
}

async function take(
  sql: Sql,
  limits: ReadonlyMap<string, number>,
  claimMs: number,
  nowMs: number,
): Promise<Outgoing[]> {
  const found = await queryIn<ChannelRow>(sql, ["SELECT * FROM channels", "id"], [...limits.keys()]);
  const channels = new Map(found.map((channel) => [channel.id, channel]));
  const rows: DeliveryRow[] = [];
  for (const [channelId, limit] of limits) {
    const taken = await sql.query<DeliveryRow>(
      `UPDATE deliveries SET attempts = attempts + 1, last_attempt_at = $2, due_at = $3 WHERE sequence IN (
         SELECT sequence FROM deliveries WHERE channel_id = $1 AND due_at IS NOT NULL AND due_at <= $2
         ORDER BY due_at, sequence LIMIT $4) RETURNING *`,
      [channelId, nowMs, nowMs + claimMs, limit],
    );
    rows.push(...taken.sort((a, b) => a.sequence - b.sequence));
  }
  const alerts = await alertsIn(sql, rows);
  const outgoing: Outgoing[] = [];
  for (const { id, channel_id, is_digest, created_at, attempts } of rows) {
    try {
      const [channel, own] = [channels.get(channel_id), alerts.get(id)];
      if (!channel || !own) throw new Error("Its channel or its alerts are no longer kept.");
      const content = { channel: decodeChannel(channel), alerts: own.map(decodeAlert) };
      outgoing.push({ id, ...content, isDigest: is_digest === 1, createdAtMs: created_at, attempts });
    } catch (error) {
      // One damaged row must not stop everyone's deliveries.
      await settle(sql, { id, state: "failed", attempt: { atMs: nowMs, error: messageOf(error) } });
    }
  }
  return outgoing;
}

async function settle(sql: Sql, settlement: Settlement): Promise<void> {
  const { id, state, attempt } = settlement;
  await sql.query(
    "UPDATE deliveries SET state = $2, due_at = $3, outcomes = outcomes || $4 WHERE id = $1 AND due_at IS NOT NULL",
    [id, STATES[state], state === "pending" ? Math.ceil(settlement.retryAtMs) : null, `${JSON.stringify(attempt)}\n`],
  );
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
