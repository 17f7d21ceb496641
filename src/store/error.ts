import { ApiError } from "../base/errors.js";
import { SECOND_MS } from "../base/time.js";

export type StoreProblem = "locked" | "damaged" | "full" | "unreachable" | "failed";

/** Our own storage failed, which is never a provider's fault. The message names the file, or Redis, and the cause. */
export class StoreError extends ApiError {
  constructor(
    readonly problem: StoreProblem,
    message: string,
  ) {
    super("store_unavailable", message, 5 * SECOND_MS);
  }
}
