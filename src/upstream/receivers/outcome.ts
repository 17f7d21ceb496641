/** How one attempt to reach a receiver ended. Callers see it, so it holds no address and nothing that the receiver wrote. */
export interface Outcome {
  /** `refused` is by this server's own rules. `rejected` is by the receiver. */
  readonly result: "delivered" | "rejected" | "unreachable" | "timeout" | "refused";
  /** Why it was not delivered. */
  readonly cause?: string;
  /** The HTTP status or SMTP reply code. */
  readonly status?: number;
  readonly retryAfterMs?: number | undefined;
  /** The receiver says that no later attempt can succeed. */
  readonly isFinal?: boolean;
}

/** Only the error's code, as its message can name an address or quote the receiver. */
export function unreachable(what: string, error: unknown): Outcome {
  const { code } = error as { code?: unknown };
  return { result: "unreachable", cause: typeof code === "string" ? `${what} (${code})` : what };
}
