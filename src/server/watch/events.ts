import { createHash } from "node:crypto";
import type { ApiError } from "../../base/errors.js";

/** A server-sent event. Its id depends on its content alone, so it means the same after a restart and on any node. */
export interface ServerEvent {
  readonly id: string;
  readonly bytes: Buffer;
}

export const HEARTBEAT = Buffer.from(": heartbeat\n\n");

// These say when and how a reply was made. On their own they are no news.
const VOLATILE_FIELDS =
  /"(fetched_at|generated_at|computed_at|assessed_at|checked_at|scraped_at|snapshot_at|latency_ms|cached)":[^,}]*|"timestamp":"[^"]*"/g;

export function replyEvent(json: string): ServerEvent {
  return eventOf("reply", json, json.replace(VOLATILE_FIELDS, ""));
}

export function errorEvent({ code, message }: ApiError): ServerEvent {
  const json = JSON.stringify({ error: code, message });
  return eventOf("error", json, json);
}

function eventOf(type: string, json: string, news: string): ServerEvent {
  const id = createHash("sha256").update(news).digest("base64url").slice(0, 16);
  return { id, bytes: Buffer.from(`id: ${id}\nevent: ${type}\ndata: ${json}\n\n`) };
}
