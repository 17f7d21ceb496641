import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../base/time.js";
import type { Outgoing, Settlement } from "../store/outbox.js";
import type { Outcome } from "../upstream/receivers/outcome.js";

/** After the first failed attempt, the second, and so on. Then hourly. */
const WAITS_MS = [5 * SECOND_MS, 15 * SECOND_MS, MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS, 30 * MINUTE_MS];
/** The day may have passed while this server was down, so a delivery always gets this many. */
const MIN_ATTEMPTS = 5;

/** What becomes of a delivery after an attempt that ends now. */
export function settlementOf({ id, attempts, createdAtMs }: Outgoing, outcome: Outcome, nowMs: number): Settlement {
  const attempt = { atMs: nowMs, status: outcome.status, error: outcome.cause ?? "" };
  if (outcome.result === "delivered") return { id, attempt, state: "delivered" };
  const isSpent = nowMs - createdAtMs >= DAY_MS && attempts >= MIN_ATTEMPTS;
  if (outcome.isFinal || isSpent) return { id, attempt, state: "failed" };
  const waitMs = Math.max(WAITS_MS[attempts - 1] ?? HOUR_MS, Math.min(outcome.retryAfterMs ?? 0, DAY_MS));
  return { id, attempt, state: "pending", retryAtMs: nowMs + waitMs };
}
