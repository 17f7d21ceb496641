import { ZodError } from "zod";
import { ExpectedError, messageOf, shortened } from "../base/errors.js";

export type FailureKind =
  /** No connection, a broken one, or a 5xx. */
  | "unreachable"
  | "timeout"
  /** A 4xx: our request or our credential. */
  | "refused"
  | "rate_limited"
  /** We did not call: our share of the quota is spent, or the queue is full. */
  | "withheld"
  /** It answered, but not with data that we can use. */
  | "unreadable"
  /** It rejected what our caller asked, so the caller gets a 400. */
  | "bad_query"
  | "not_configured"
  | "warming_up";

/** Why a provider gave us nothing. The message is a clause that can follow "Provider: ". */
export class Failure extends ExpectedError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly details: { retryAfterMs?: number; status?: number } = {},
  ) {
    super(message);
  }
}

/** Anything else thrown while reading a reply means that the reply was not what its adapter expects. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const issue = error instanceof ZodError ? error.issues[0] : undefined;
  const cause = issue ? `${issue.path.join(".") || "reply"}: ${issue.message}` : messageOf(error);
  return new Failure("unreadable", `unexpected reply (${shortened(cause, 200)})`);
}
