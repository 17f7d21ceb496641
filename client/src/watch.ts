import {
  errorFromJson,
  errorFromResponse,
  networkError,
  objectFromJson,
  requestIdOf,
  WorldmonError,
} from "./errors.js";
import { EventParser } from "./events.js";
import type { ClientOptions, Fields, Route, WatchOptions } from "./operation.js";
import { type Prepared, prepare, send } from "./request.js";
import { backoffMs, outlasts, pause } from "./waiting.js";

const EVENT_STREAM = "text/event-stream";
// Several of the server's heartbeats. A connection that dies in silence is noticed no other way.
const SILENCE_MS = 75_000;
// Longer than the server waits for a provider before its first reply.
const SLOW_START_MS = 15_000;
const SLOW_START =
  "no connection after 15 s, still waiting. Over HTTP/1.1 a browser has six to a host, and each watch holds one";
// A connection that lasted this long was no failure, so the next one need not wait long.
const STEADY_MS = 5000;

export async function* watch(
  client: ClientOptions,
  route: Route,
  fields: Fields,
  options: WatchOptions,
): AsyncGenerator<Fields, void> {
  const { signal, onError } = options;
  const request = prepare(client, route, fields, options);
  const { headers } = request.init;
  headers.set("accept", EVENT_STREAM);
  let isFailing = false;
  const report = (error: WorldmonError): void => {
    // Without an id the server sends the reply again, which tells the caller that the trouble is over.
    // A change log's id is the caller's place in it, and must be kept.
    if (!route.logList) headers.delete("last-event-id");
    if (onError) onError(error);
    else if (!isFailing) console.warn(`worldmon-client: a watch is failing, and keeps trying. ${error.message}`);
    isFailing = true;
  };

  for (let failures = 0; !signal?.aborted; ) {
    const openedAtMs = Date.now();
    let waitMs = 0;
    for await (const heard of connect(client, request, signal)) {
      if (signal?.aborted) return;
      if (heard instanceof WorldmonError) {
        if (isFinal(heard)) throw heard;
        waitMs = heard.retryAfterMs ?? 0;
        report(heard);
        continue;
      }
      if (heard.id) headers.set("last-event-id", heard.id);
      isFailing = false;
      yield heard.reply;
    }
    if (Date.now() - openedAtMs >= STEADY_MS) failures = 0;
    await pause(Math.max(waitMs, backoffMs(failures++)), signal);
  }
}

/** A key that is revoked ends the stream, and is refused like any other bad key on the next connection. */
function isFinal({ status }: WorldmonError): boolean {
  return status !== undefined && status < 500 && status !== 408 && status !== 429;
}

/** One connection's replies and errors, and last the error that ended it, unless the server closed it in good order. */
async function* connect(
  client: ClientOptions,
  { url, init }: Prepared,
  signal: AbortSignal | undefined,
): AsyncGenerator<{ id: string | undefined; reply: Fields } | WorldmonError, void> {
  const connection = new AbortController();
  const close = (): void => connection.abort();
  signal?.addEventListener("abort", close);
  // Only time spent waiting on the server counts, not time that the caller's loop takes.
  const unlessSilent = <Value>(waiting: Promise<Value>): Promise<Value> => {
    const timer = setTimeout(() => connection.abort(new Error("the stream went silent")), SILENCE_MS);
    return waiting.finally(() => clearTimeout(timer));
  };
  let response: Response | undefined;
  try {
    // Through a browser's cache, a second watch of one address would wait for the first to end.
    const uncached = { ...init, signal: connection.signal, cache: "no-store" as const };
    const opening = unlessSilent(send(client, { url, init: uncached }));
    if (await outlasts(opening, SLOW_START_MS)) yield networkError(url, new Error(SLOW_START));
    response = await opening;
    if (!response.ok || !response.body || !response.headers.get("content-type")?.startsWith(EVENT_STREAM)) {
      yield await unlessSilent(errorFromResponse(response));
      return;
    }
    const details = { requestId: requestIdOf(response) };
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    const parser = new EventParser();
    for (let piece = await unlessSilent(reader.read()); !piece.done; piece = await unlessSilent(reader.read())) {
      for (const { type, id, data } of parser.push(decoder.decode(piece.value, { stream: true }))) {
        if (type !== "reply" && type !== "error") continue;
        const reply = type === "reply" && objectFromJson(data);
        const heard = reply ? { id, reply } : errorFromJson(data, details);
        yield heard ?? new WorldmonError("bad_reply", "An event of the stream is not readable.", details);
        // Reading on would pass over what the event held. The next connection asks for it again.
        if (!heard) return;
      }
    }
  } catch (cause) {
    yield networkError(url, cause, response);
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}
