// Standard Webhooks 1.0.
import { Webhook } from "standardwebhooks";
import { type Alert, AlertSchema, Alert_Type as Type } from "../../gen/worldmon/alerts/v1/alert_pb.js";
import { encodeMessage } from "../api/json/wire.js";
import { SECOND_MS } from "../base/time.js";
import type { Outgoing } from "../store/outbox.js";
import type { Post } from "../upstream/receivers/post.js";

/** Each attempt has the same id and body, and is signed anew. */
export function webhookPost(outgoing: Outgoing, nowMs: number): Post {
  const { id, channel } = outgoing;
  const { address, secret, previousSecret } = channel;
  const body = JSON.stringify(payloadOf(outgoing));
  const secrets = [secret, previousSecret && nowMs < previousSecret.untilMs ? previousSecret.secret : undefined];
  const signatures = secrets.flatMap((key) => (key ? new Webhook(key).sign(id, new Date(nowMs), body) : []));
  const headers = {
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(nowMs / SECOND_MS)),
    "webhook-signature": signatures.join(" "),
  };
  return { url: address, headers, body };
}

function payloadOf({ alerts, isDigest, createdAtMs }: Outgoing): { type: string; timestamp: string; data: object } {
  const [first] = alerts as [Alert];
  if (!isDigest) {
    const type = Type[first.type].toLowerCase().replace("_", ".");
    return { type, timestamp: new Date(Number(first.createdAt)).toISOString(), data: dataOf(first) };
  }
  const { watchlistId, watchlistName, sample } = first;
  const data = { watchlist_id: watchlistId, watchlist_name: watchlistName, sample, alerts: alerts.map(dataOf) };
  return { type: "digest", timestamp: new Date(createdAtMs).toISOString(), data };
}

/** As `list-alerts` gives it. */
function dataOf(alert: Alert): object {
  const { deliveries: _, ...data } = JSON.parse(encodeMessage(AlertSchema, alert)) as Record<string, unknown>;
  return data;
}
