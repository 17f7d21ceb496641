export const STATUS_OF = {
  invalid_argument: 400,
  invalid_json: 400,
  unauthenticated: 401,
  insufficient_scope: 403,
  host_not_allowed: 403,
  origin_not_allowed: 403,
  not_found: 404,
  method_not_allowed: 405,
  request_timeout: 408,
  version_conflict: 409,
  payload_too_large: 413,
  unsupported_media_type: 415,
  rate_limited: 429,
  internal: 500,
  upstream_unavailable: 503,
  too_many_watchers: 503,
  not_configured: 503,
  warming_up: 503,
  store_unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_OF;

/** An error that is not a bug. It has no stack trace, as capturing one can cost more than serving a request. */
export class ExpectedError extends Error {
  constructor(message: string) {
    const engine = Error as { stackTraceLimit?: number };
    const { stackTraceLimit } = engine;
    engine.stackTraceLimit = 0;
    super(message);
    engine.stackTraceLimit = stackTraceLimit;
  }
}

/** An error that is shown to the caller. Any other is a bug, and becomes a 500 with no details. */
export class ApiError extends ExpectedError {
  readonly status: number;
  /** Response headers, as alternating names and values. */
  readonly headers: readonly string[] = [];

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
    this.status = STATUS_OF[code];
  }
}

export function invalid(message: string): ApiError {
  return new ApiError("invalid_argument", message);
}

/** A mistake in a flag, a setting or a file. The command prints the message with no stack. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Quotes untrusted text for a message, shortened and on one line. */
export function quoted(text: string, maxLength = 60): string {
  return JSON.stringify(shortened(text, maxLength));
}

/** The ellipsis also tells redaction where to look for the start of a secret. */
export function shortened(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
}
