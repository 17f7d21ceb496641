import { ZodError } from "zod";
import { ExpectedError, messageOf, shortened } from "../base/errors.js";
import { SECOND_MS } from "../base/time.js";
import { StoreError } from "../store/error.js";

export type FailureKind =
  /** No connection, a broken one, or a 5xx. */
  | "unreachable"
  | "timeout"
  /** A 4xx: our request or our credential. */
  | "refused"
  | "rate_limited"
  /** We did not call: our share of the quota is spent, the queue is full, or our store failed. */
  | "not_attempted"
  /** It answered, but not with data that we can use. */
  | "unreadable"
  /** It rejected what our caller asked, so the caller gets a 400. */
  | "bad_query"
  | "not_configured"
  | "warming_up";

/** A kind as metrics and replies spell it. */
export function publicKind(kind: FailureKind): string {
  return kind === "not_attempted" ? "withheld" : kind;
}

export interface FailureDetails {
  retryAfterMs?: number;
  status?: number;
  /** A connection's error code, such as ECONNRESET. */
  code?: string;
  /** The model tokens that the provider charged for a reply that we could not use. */
  tokens?: number;
  /** Our own store failed, so the provider is not at fault. */
  inStore?: boolean;
  /** One caller, or ingestion, has used up its share of a budget. That says nothing of the provider, and binds no other caller. */
  isShare?: boolean;
}

/** Why a provider gave us nothing. The message is a clause that can follow "Provider: ". */
export class Failure extends ExpectedError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }
}

/** `budget` names what is shared, such as "its queue". */
export function shareSpent(budget: string, retryAfterMs: number): Failure {
  const message = `your share of ${budget} is used up; try again in ${Math.ceil(retryAfterMs / SECOND_MS)} s`;
  return new Failure("not_attempted", message, { retryAfterMs, isShare: true });
}

/** Apart from a StoreError, anything else thrown while reading a reply means that the reply was not what its adapter expects. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof StoreError) {
    const message = `not asked, as this server's store failed (${error.message.replace(/\.$/, "")})`;
    return new Failure("not_attempted", message, { retryAfterMs: error.retryAfterMs, inStore: true });
  }
  const issue = error instanceof ZodError ? error.issues[0] : undefined;
  const cause = issue ? `${issue.path.join(".") || "reply"}: ${issue.message}` : messageOf(error);
  return new Failure("unreadable", `unexpected reply (${shortened(cause, 200)})`);
}
