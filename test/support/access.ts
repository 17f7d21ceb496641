import { request } from "node:http";
import { text } from "node:stream/consumers";
import { SeismologyServiceRoutes } from "../../gen/worldmon/seismology/v1/seismology_routes.js";
import { defineDomain } from "../../src/request/domain.js";
import { createKey } from "../../src/server/access/keys.js";
import { seismology } from "../../src/services/index.js";
import { DAY, NOW } from "./api.js";

export const QUAKES = "seismology/list-earthquakes";
export const QUAKES_PATH = "/api/seismology/v1/list-earthquakes";

/** A moment on the day that is `daysAgo` before NOW, which takes one fetch. */
export const dayQuery = (daysAgo = 0) => ({ start: NOW - daysAgo * DAY, end: NOW - daysAgo * DAY });

/** Seismology as if its operation needed another scope, so that access is tested apart from any domain. */
export function withScope(scope) {
  const { routes } = SeismologyServiceRoutes;
  return defineDomain(
    { ...SeismologyServiceRoutes, routes: { listEarthquakes: { ...routes.listEarthquakes, scope } } },
    { providers: seismology.providers, create: seismology.create },
  );
}

/** Makes a key in a running server's store. Gives `{ id, key, headers }`. */
export async function issueKey({ app, clock }, terms = {}) {
  const made = await createKey(app.store.documents, { name: "test", scopes: ["read"], ...terms }, clock.now());
  return { ...made, headers: { "x-api-key": made.key } };
}

/** A request with headers that `fetch` will not send, such as Host. Gives `{ status, headers, text }`. */
export function rawRequest(url, headers = {}, method = "GET") {
  return new Promise((done, failed) => {
    request(url, { method, headers }, async (response) =>
      done({ status: response.statusCode, headers: response.headers, text: await text(response) }),
    )
      .on("error", failed)
      .end();
  });
}

/** How often each status came, as `{ 200: 3, 429: 1 }`. */
export function tally(replies) {
  const counts = {};
  for (const { status } of replies) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}
