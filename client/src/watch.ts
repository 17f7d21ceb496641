import { errorFromJson, errorFromResponse, networkError, objectFromJson, WorldmonError } from "./errors.js";
import { EventParser, type ServerEvent } from "./events.js";
import type { ClientOptions, Fields, Route, WatchOptions } from "./operation.js";
import { type Prepared, prepare, send } from "./request.js";
import { backoffMs, pause } from "./waiting.js";

const EVENT_STREAM = "text/event-stream";
// Several of the server's heartbeats. A connection that dies in silence is noticed no other way.
const SILENCE_MS = 75_000;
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
  let idIsCursor = false;
  const report = (error: WorldmonError): void => {
    // Without an id the server sends the reply again, which tells the caller that the trouble is over.
    // A change log's id is the caller's place in it, and must be kept.
    if (!idIsCursor) headers.delete("last-event-id");
    onError?.(error);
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
      const reply = heard.type === "reply" && objectFromJson(heard.data);
      if (reply) {
        if (heard.id) headers.set("last-event-id", heard.id);
        idIsCursor = heard.id === (reply.pagination as Fields | undefined)?.cursor;
        yield reply;
      } else if (heard.type === "reply" || heard.type === "error") {
        report(errorFromJson(heard.data) ?? new WorldmonError("bad_reply", "An event of the stream is not readable."));
      }
    }
    if (Date.now() - openedAtMs >= STEADY_MS) failures = 0;
    await pause(Math.max(waitMs, backoffMs(failures++)), signal);
  }
}

/** A key that is revoked ends the stream, and is refused like any other bad key on the next connection. */
function isFinal({ status }: WorldmonError): boolean {
  return status !== undefined && status < 500 && status !== 408 && status !== 429;
}

/** One connection's events, and last the error that ended it, unless the server closed it in good order. */
async function* connect(
  client: ClientOptions,
  { url, init }: Prepared,
  signal: AbortSignal | undefined,
): AsyncGenerator<ServerEvent | WorldmonError, void> {
  const connection = new AbortController();
  const close = (): void => connection.abort();
  signal?.addEventListener("abort", close);
  // Only time spent waiting on the server counts, not time that the caller's loop takes.
  const unlessSilent = <Value>(waiting: Promise<Value>): Promise<Value> => {
    const timer = setTimeout(() => connection.abort(new Error("the stream went silent")), SILENCE_MS);
    return waiting.finally(() => clearTimeout(timer));
  };
  try {
    // Through a browser's cache, a second watch of one address would wait for the first to end.
    const uncached = { ...init, signal: connection.signal, cache: "no-store" as const };
    const response = await unlessSilent(send(client, { url, init: uncached }));
    if (!response.ok || !response.body || !response.headers.get("content-type")?.startsWith(EVENT_STREAM)) {
      yield await unlessSilent(errorFromResponse(response));
      return;
    }
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    const parser = new EventParser();
    for (let piece = await unlessSilent(reader.read()); !piece.done; piece = await unlessSilent(reader.read())) {
      yield* parser.push(decoder.decode(piece.value, { stream: true }));
    }
  } catch (cause) {
    yield networkError(url, cause);
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}
