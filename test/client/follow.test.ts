import { expect, test } from "vitest";
import { createClient } from "../../client/src/index.js";
import { temporaryDirectory } from "../support/api.js";
import { eventAt, startEvents } from "../support/events.js";
import { refusal, startScripted } from "./scripted.js";

const follow = (client, request, options) => createClient(client).events.listChanges.follow(request, options);
const nextId = async (changes) => (await changes.next()).value.event.id;
const page = (id) => `id: ${id}\nevent: reply\ndata: {"changes":[{"event":{"id":"${id}"}}]}\n\n`;
const stream = (text) => (response) =>
  response
    .writeHead(200, { "content-type": "text/event-stream", "x-request-id": "r1" })
    .write(text, () => response.destroy());

test("it gives each change once across a restart of the server, and of the program", async () => {
  const dataDir = temporaryDirectory();
  let api = await startEvents({ dataDir });
  const client = { baseUrl: "", fetch: (path, init) => fetch(api.url + path, init) };
  let cursor;
  const options = { onError: () => undefined, onPage: ({ pagination }) => (cursor = pagination.cursor) };
  await api.record(eventAt("a"), eventAt("b"), eventAt("c"));
  const changes = follow(client, { page_size: 2 }, options);
  expect([await nextId(changes), await nextId(changes), cursor]).toEqual(["a", "b", undefined]);
  expect(await nextId(changes)).toBe("c");

  await api.close();
  api = await startEvents({ dataDir, clock: api.clock });
  await api.record(eventAt("d"), eventAt("e"));
  expect(await nextId(changes)).toBe("d");
  await changes.return();

  // The page that was left half read comes again.
  const resumed = follow(client, { cursor }, options);
  expect([await nextId(resumed), await nextId(resumed)]).toEqual(["d", "e"]);
  await resumed.return();
});

test.each([
  ["cut off", page("b").slice(0, -9), "network"],
  ["unreadable", `id: b\nevent: reply\ndata: {"cha\n\n${page("c")}`, "bad_reply"],
])("a page that is %s is asked for again, and a refused cursor throws", async (_, text, code) => {
  const { baseUrl, requests } = await startScripted(stream(page("a") + text), refusal(400, "invalid_argument"));
  const errors = [];
  const changes = follow({ baseUrl }, { from_now: true }, { onError: (error) => errors.push(error) });
  expect(await nextId(changes)).toBe("a");
  await expect(changes.next()).rejects.toMatchObject({ code: "invalid_argument" });
  expect(requests[1].headers["last-event-id"]).toBe("a");
  expect(errors).toMatchObject([{ code, requestId: "r1" }]);
});

test("a refusal carries the id that the server gave the request", async () => {
  const { url } = await startEvents();
  const ids = [];
  const noting = async (...request) => {
    const response = await fetch(...request);
    ids.push(response.headers.get("x-request-id"));
    return response;
  };
  const { listChanges } = createClient({ baseUrl: url, fetch: noting }).events;
  for (const ask of [listChanges, (request) => listChanges.follow(request).next()]) {
    const error = await ask({ cursor: "nonsense" }).catch((error) => error);
    expect([error.code, error.requestId]).toEqual(["invalid_argument", ids.pop()]);
  }
});
