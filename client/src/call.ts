import { errorFromResponse, networkError, objectFromJson, requestIdOf, WorldmonError } from "./errors.js";
import type { CallOptions, ClientOptions, Fields, Route } from "./operation.js";
import { type Prepared, prepare, send } from "./request.js";
import { backoffMs, LONGEST_WAIT_MS, pause } from "./waiting.js";

const DEFAULT_RETRIES = 2;

export async function call(client: ClientOptions, route: Route, fields: Fields, options: CallOptions): Promise<Fields> {
  const request = prepare(client, route, fields, options);
  const retries = route.isRead ? (client.retries ?? DEFAULT_RETRIES) : 0;
  for (let failures = 0; ; failures++) {
    options.signal?.throwIfAborted();
    try {
      return await tryOnce(client, request);
    } catch (cause) {
      options.signal?.throwIfAborted();
      const error = cause instanceof WorldmonError ? cause : networkError(request.url, cause);
      const mayPass = (error.status === 429 || error.status === 503) && error.code !== "not_configured";
      const waitMs = error.retryAfterMs ?? backoffMs(failures);
      if (!(mayPass && failures < retries && waitMs <= LONGEST_WAIT_MS)) throw error;
      await pause(waitMs, options.signal);
    }
  }
}

async function tryOnce(client: ClientOptions, request: Prepared): Promise<Fields> {
  const response = await send(client, request);
  if (!response.ok) throw await errorFromResponse(response);
  const text = await response.text().catch((cause: unknown) => {
    throw networkError(request.url, cause, response);
  });
  const reply = objectFromJson(text);
  if (!reply)
    throw new WorldmonError("bad_reply", "The reply is not a JSON object. Check baseUrl and any proxy.", {
      status: response.status,
      requestId: requestIdOf(response),
    });
  return reply;
}

export async function* pages(
  client: ClientOptions,
  route: Route,
  fields: Fields,
  options: CallOptions,
): AsyncGenerator<Fields, void> {
  for (let request = fields; ; ) {
    const page = await call(client, route, request, options);
    const { cursor, has_more } = (page.pagination ?? {}) as Fields;
    yield page;
    // A change log has a cursor on its last page too.
    if (!cursor || has_more === false) return;
    request = { ...fields, cursor };
  }
}
