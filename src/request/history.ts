import { ApiError, invalid } from "../base/errors.js";
import type { History } from "../store/history.js";
import type { Store } from "../store/store.js";

export function needHistory({ history }: Store): History {
  if (history) return history;
  throw new ApiError("not_configured", "This needs a history, which Redis cannot hold. Set WORLDMON_DATABASE_URL.");
}

/** Refuses a future time, and makes sure that the answer as of any other never changes. */
export async function sealAsOf(history: History, asOfMs: number, nowMs: number): Promise<void> {
  if (asOfMs > nowMs) throw invalid(`as_of must not be in the future. The server's time is ${nowMs}.`);
  await history.seal(asOfMs);
}
