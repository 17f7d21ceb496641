// The rows of alerts, and of their deliveries as an owner sees them.

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { type Alert, AlertSchema, type Delivery, DeliverySchema } from "../../../gen/worldmon/alerts/v1/alert_pb.js";
import { groupBy } from "../../base/maps.js";
import type { StoredAlert } from "../alerts.js";
import type { StoredAttempt } from "../outbox.js";
import { checked, withChecksum } from "./checksum.js";
import { insertRows, queryIn, type Sql, type SqlParameter } from "./database.js";

export interface AlertRow {
  sequence: number;
  id: string;
  bytes: Uint8Array;
}

export interface DeliveryRow {
  sequence: number;
  id: string;
  channel_id: string;
  channel_type: string;
  is_digest: number;
  state: number;
  created_at: number;
  attempts: number;
  last_attempt_at: number | null;
  /** Null unless it is pending. */
  due_at: number | null;
  /** A line of JSON for each `StoredAttempt`. */
  outcomes: string;
}

export const decodeAlert = ({ id, bytes }: AlertRow): Alert => fromBinary(AlertSchema, checked(bytes, `Alert ${id}`));

export async function selectAlerts(sql: Sql, rest: string, values: readonly SqlParameter[]): Promise<StoredAlert[]> {
  const rows = await sql.query<AlertRow>(`SELECT sequence, id, bytes FROM alerts ${rest}`, values);
  const join = "SELECT alert_id, d.* FROM delivery_alerts JOIN deliveries d ON d.id = delivery_id";
  const ids = rows.map(({ id }) => id);
  const found = await queryIn<DeliveryRow & { alert_id: string }>(sql, [join, "alert_id", "ORDER BY d.sequence"], ids);
  const deliveries = groupBy(found, ({ alert_id }) => alert_id);
  return rows.map((row) => ({
    sequence: row.sequence,
    alert: { ...decodeAlert(row), deliveries: (deliveries.get(row.id) ?? []).map(toDelivery) },
  }));
}

function toDelivery(row: DeliveryRow): Delivery {
  const lines = row.outcomes.split("\n").filter(Boolean);
  const outcomes = lines.map((line) => JSON.parse(line) as StoredAttempt);
  return create(DeliverySchema, {
    id: row.id,
    channelId: row.channel_id,
    channelType: row.channel_type,
    state: row.state,
    digest: row.is_digest === 1,
    attempts: row.attempts,
    lastAttemptAt: BigInt(row.last_attempt_at ?? 0),
    nextAttemptAt: BigInt(row.due_at ?? 0),
    error: outcomes.at(-1)?.error ?? "",
    outcomes: outcomes.map(({ atMs, status, error }) => ({ at: BigInt(Math.floor(atMs)), status, error })),
  });
}

export async function insertAlerts(sql: Sql, owner: string, alerts: readonly Alert[]): Promise<Alert[]> {
  const ids = alerts.map(({ id }) => id);
  const taken = new Set((await queryIn<AlertRow>(sql, ["SELECT id FROM alerts", "id"], ids)).map(({ id }) => id));
  const added = alerts.filter(({ id }) => !taken.has(id));
  const [last] = await sql.query<{ sequence: number | null }>("SELECT max(sequence) AS sequence FROM alerts");
  const rows = added.map((alert, index) => ({
    sequence: (last?.sequence ?? 0) + index + 1,
    id: alert.id,
    watchlist_id: alert.watchlistId,
    owner,
    created_at: Number(alert.createdAt),
    bytes: withChecksum(toBinary(AlertSchema, alert)),
  }));
  await insertRows(sql, "alerts", rows);
  return added;
}
