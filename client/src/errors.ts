import type { ErrorCode as ServerErrorCode } from "../../src/base/errors.js";

/**
 * The server's `error`, or one of the client's own: `network` when no whole reply came, `bad_reply` when something
 * else answered, such as a proxy. A later server may add codes.
 */
export type ErrorCode = ServerErrorCode | "network" | "bad_reply";

/** Every failure of a call but an abort, which throws the signal's reason. */
export class WorldmonError extends Error {
  override readonly name = "WorldmonError";
  readonly code: ErrorCode;
  /** The HTTP status of the refusal, where there was one. */
  readonly status: number | undefined;
  /** How long the server asked to wait. */
  readonly retryAfterMs: number | undefined;
  /** The reply's `X-Request-Id`, by which the server's log names the request. Undefined when no reply began. */
  readonly requestId: string | undefined;

  constructor(
    code: ErrorCode,
    message: string,
    details: {
      status?: number;
      retryAfterMs?: number | undefined;
      requestId?: string | undefined;
      cause?: unknown;
    } = {},
  ) {
    super(message, "cause" in details ? { cause: details.cause } : {});
    this.code = code;
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
    this.requestId = details.requestId;
  }
}

/** Reads an error body. Undefined when it is not one of the server's. */
export function errorFromJson(
  text: string,
  details?: ConstructorParameters<typeof WorldmonError>[2],
): WorldmonError | undefined {
  const { error, message } = objectFromJson(text) ?? {};
  return typeof error === "string" && typeof message === "string"
    ? new WorldmonError(error as ErrorCode, message, details)
    : undefined;
}

export function objectFromJson(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value)
      ? (value as Record<string, unknown>)
      : undefined;
  } catch {
    return undefined;
  }
}

export function requestIdOf(response: Response | undefined): string | undefined {
  return response?.headers.get("x-request-id") ?? undefined;
}

export async function errorFromResponse(response: Response): Promise<WorldmonError> {
  const { status, headers } = response;
  const wait = headers.get("retry-after") ?? "";
  const waitMs = /^\d+$/.test(wait) ? Number(wait) * 1000 : Math.max(0, Date.parse(wait) - Date.now());
  const details = { status, retryAfterMs: Number.isNaN(waitMs) ? undefined : waitMs, requestId: requestIdOf(response) };
  const text = await response.text().catch(() => "");
  return (
    errorFromJson(text, details) ??
    new WorldmonError("bad_reply", `Got status ${status}, but no Worldmon reply. Check baseUrl and any proxy.`, details)
  );
}

export function networkError(url: string, cause: unknown, response?: Response): WorldmonError {
  // Node's fetch says only "fetch failed", and keeps the reason in its own cause.
  const { message, code } = ((cause as Error | undefined)?.cause ?? cause ?? {}) as { message?: string; code?: string };
  return new WorldmonError(
    "network",
    `No reply from ${url.split("?")[0]}: ${message || code || "the connection failed"}`,
    { cause, requestId: requestIdOf(response) },
  );
}
