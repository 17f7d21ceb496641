import { ApiError, quoted } from "../base/errors.js";
import { SECOND_MS } from "../base/time.js";
import type { DocumentKey } from "./store.js";

export type StoreProblem = "locked" | "damaged" | "full" | "unreachable" | "failed";

/** Our own storage failed, which is never a provider's fault. The message names the file or the server, and the cause. */
export class StoreError extends ApiError {
  constructor(
    readonly problem: StoreProblem,
    message: string,
  ) {
    super("store_unavailable", message, 5 * SECOND_MS);
  }
}

/** Another writer came first. The remedy is to read again. */
export class WriteConflict extends StoreError {
  constructor(cause: string) {
    super("locked", `${cause} Nothing was changed.`);
  }
}

export function damagedDocument({ collection, id }: DocumentKey): StoreError {
  return new StoreError(
    "damaged",
    `The record ${quoted(`${collection} ${id}`, 160)} is damaged. It was left as it is.`,
  );
}
