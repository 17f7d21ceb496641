import type { alerts } from "../../gen/client/types.js";

/** The request did not come from the holder of the secret, or is too old. Answer it with a 400. */
export class WebhookError extends Error {
  override readonly name = "WebhookError";
}

export interface WebhookRequest {
  /** Exactly as it arrived. JSON that was parsed and written again has another signature. */
  body: string | Uint8Array | ArrayBuffer;
  /** The Fetch API's headers, or Node's. */
  headers: { get(name: string): string | null } | Record<string, string | string[] | undefined>;
}

export interface VerifyOptions {
  /** How far the time of signing may be from now. Default 5 minutes. */
  toleranceMs?: number;
}

export type WebhookAlert = Omit<alerts.Alert, "deliveries">;

/** `event.matched` for EVENT_MATCHED, and so on. */
type Dotted<Name> = Name extends `${infer Subject}_${infer Verb}` ? Lowercase<`${Subject}.${Verb}`> : "test";

/** `timestamp` is when the alert was raised, in ISO 8601. A later server may add types. */
export type WebhookPayload =
  | { type: Dotted<WebhookAlert["type"]>; timestamp: string; data: WebhookAlert }
  | {
      type: "digest";
      timestamp: string;
      data: { watchlist_id: string; watchlist_name: string; sample: boolean; alerts: WebhookAlert[] };
    };

/** Checks a Standard Webhooks signature against the channel's `whsec_` secret, and gives the payload. */
export async function verifyWebhook(
  secret: string,
  { body, headers }: WebhookRequest,
  { toleranceMs = 300_000 }: VerifyOptions = {},
): Promise<WebhookPayload> {
  const secretBytes = typeof secret === "string" && fromBase64(secret.trim().replace(/^whsec_/, ""));
  if (!secretBytes || secretBytes.length === 0) throw new TypeError("The secret must be the channel's whsec_ secret.");
  if (typeof body !== "string" && typeof body?.byteLength !== "number")
    throw new TypeError("The body must be the request's text or bytes, not parsed JSON.");

  const [id, timestamp, signatures] = [
    header(headers, "id"),
    header(headers, "timestamp"),
    header(headers, "signature"),
  ];
  if (!(Math.abs(Date.now() - Number(timestamp) * 1000) <= toleranceMs))
    throw new WebhookError("webhook-timestamp is too far from now: this is a replay, or a clock is wrong.");

  const text = typeof body === "string" ? body : new TextDecoder().decode(body);
  const signed = new TextEncoder().encode(`${id}.${timestamp}.${text}`);
  const key = await crypto.subtle.importKey("raw", secretBytes, { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
  for (const entry of signatures.split(" ")) {
    const signature = entry.startsWith("v1,") && fromBase64(entry.slice(3));
    if (signature && (await crypto.subtle.verify("HMAC", key, signature, signed))) return JSON.parse(text);
  }
  throw new WebhookError("No signature matches. Check the secret, and that the body is passed as it arrived.");
}

function header(headers: WebhookRequest["headers"], suffix: string): string {
  const name = `webhook-${suffix}`;
  const value =
    typeof headers.get === "function"
      ? headers.get(name)
      : Object.entries(headers).find(([given]) => given.toLowerCase() === name)?.[1];
  if (!value) throw new WebhookError(`The header ${name} is missing.`);
  return [value].flat().join(" ");
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  } catch {
    return undefined;
  }
}
