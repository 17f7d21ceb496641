import { messageOf } from "../base/errors.js";
import { SECOND_MS } from "../base/time.js";
import { asFailure, Failure } from "./failure.js";
import { Reply } from "./reply.js";
import { contentOf, type ReadReply, type UpstreamRequest, urlOf } from "./request.js";
import { retryAfterMsOf } from "./retry-after.js";
import type { Incoming, Outgoing, Transport } from "./transport.js";

const MAX_REDIRECTS = 4;
const REDIRECTS = [301, 302, 303, 307, 308];
const HEADERS_SAFE_ELSEWHERE = ["accept", "user-agent"];
/** Without a reason, each abort would build an exception with a stack trace. */
const OVER = new Error("the exchange is over");

export interface ExchangeOptions {
  transport: Transport;
  redact(text: string): string;
  userAgent: string;
  maxDeadlineMs: number;
  nowMs: number;
  closing: AbortSignal;
}

/** One try at one request, with a deadline and a size cap over the whole body. It throws only Failures. */
export async function exchange<Result>(
  request: UpstreamRequest,
  read: ReadReply<Result>,
  options: ExchangeOptions,
): Promise<Result> {
  const { endpoint } = request;
  const deadlineMs = Math.min(endpoint.timeoutMs ?? 15 * SECOND_MS, options.maxDeadlineMs);
  const controller = new AbortController();
  const stop = (): void => controller.abort(new Failure("not_attempted", "the server is shutting down"));
  const timer = setTimeout(
    () => controller.abort(new Failure("timeout", `timed out after ${deadlineMs / 1000} s`)),
    deadlineMs,
  );
  options.closing.addEventListener("abort", stop);
  try {
    const startedAt = performance.now();
    const { status, headers, body } = await send(
      outgoing(request, options.userAgent, deadlineMs, controller.signal),
      options.transport,
    );
    const maxBytes = endpoint.maxBytes ?? 16 * 2 ** 20;
    if (Number(headers["content-length"]) > maxBytes) throw tooLarge(maxBytes);
    const reply = new Reply(status, headers, performance.now() - startedAt, capped(body, maxBytes));
    if ((status >= 200 && status < 300) || request.accept?.includes(status)) return await read(reply);
    throw await statusFailure(reply, request, options);
  } catch (error) {
    throw asFailure(controller.signal.aborted ? controller.signal.reason : error);
  } finally {
    clearTimeout(timer);
    options.closing.removeEventListener("abort", stop);
    controller.abort(OVER);
  }
}

function outgoing(request: UpstreamRequest, userAgent: string, deadlineMs: number, signal: AbortSignal): Outgoing {
  const content = contentOf(request);
  // arXiv and Overpass are reported to answer 406 to a request with no Accept.
  const headers: Record<string, string> = { accept: "*/*", "user-agent": userAgent };
  for (const [name, value] of Object.entries({ "content-type": content?.type, ...request.headers })) {
    if (value !== undefined) headers[name] = value;
  }
  const direct = request.endpoint.direct ?? false;
  return {
    url: urlOf(request),
    method: content ? "POST" : "GET",
    headers,
    body: content?.body,
    direct,
    deadlineMs,
    signal,
  };
}

async function send(first: Outgoing, transport: Transport): Promise<Incoming> {
  let request = first;
  for (let hops = 0; ; hops++) {
    const reply = await transport.send(request).catch((error: unknown) => {
      throw connectionFailure("cannot be reached", error);
    });
    const { location } = reply.headers;
    if (!location || !REDIRECTS.includes(reply.status) || request.method !== "GET" || hops === MAX_REDIRECTS)
      return reply;
    const url = new URL(location, request.url);
    if (url.origin === request.url.origin) {
      request = { ...request, url };
      continue;
    }
    // A provider must not be able to point us at the operator's own network, nor be handed on with our credentials.
    if (
      url.protocol !== "https:" ||
      url.port ||
      !/\.[a-z]{2,}$/.test(url.hostname) ||
      /\.(local|localhost|internal)$/.test(url.hostname)
    ) {
      throw new Failure("unreadable", "redirected to an address that is not public https");
    }
    const headers = Object.entries(request.headers).filter(([name]) => HEADERS_SAFE_ELSEWHERE.includes(name));
    request = { ...request, url, headers: Object.fromEntries(headers), direct: false };
  }
}

async function* capped(body: AsyncIterable<Uint8Array>, maxBytes: number): AsyncIterable<Uint8Array> {
  let size = 0;
  try {
    for await (const chunk of body) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge(maxBytes);
      yield chunk;
    }
  } catch (error) {
    throw error instanceof Failure ? error : connectionFailure("broke off its reply", error);
  }
}

function tooLarge(maxBytes: number): Failure {
  return new Failure("unreadable", `reply is larger than ${maxBytes} bytes`);
}

function connectionFailure(what: string, error: unknown): Failure {
  // The code alone, where there is one: the message would show callers the address of the operator's gateway.
  const { code } = error as { code?: unknown };
  if (typeof code !== "string") return new Failure("unreachable", `${what} (${messageOf(error)})`);
  return new Failure("unreachable", `${what} (${code})`, { code });
}

async function statusFailure(reply: Reply, { endpoint }: UpstreamRequest, options: ExchangeOptions): Promise<Failure> {
  const { status, headers } = reply;
  const wait = headers[endpoint.retryAfterHeader ?? "retry-after"] ?? headers["retry-after"];
  const retryAfterMs = retryAfterMsOf(wait, options.nowMs);
  // Redact before cutting, or half a secret could survive.
  const text = endpoint.privateErrors ? "" : options.redact(await reply.text().catch(() => ""));
  const excerpt = /^\s*</.test(text) ? "" : text.slice(0, 1000).replace(/\s+/g, " ").trim().slice(0, 160);
  const kind = status === 429 ? "rate_limited" : status >= 500 ? "unreachable" : "refused";
  return new Failure(kind, `answered ${status}${excerpt && ` (${excerpt})`}`, { status, retryAfterMs });
}
