import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test, vi } from "vitest";
import { createKey, revokeKey } from "../../src/server/access/keys.js";
import { issueKey } from "../support/access.js";
import { DAY, NOW, queryOf, startApi } from "../support/api.js";
import { catalogueOf, idsOf, QUAKES_PATH, quake, TODAY } from "../support/quakes.js";

async function watching(features, env = {}, watchTickMs = 5) {
  const api = await startApi({ timing: { watchTickMs }, env: { WORLDMON_RATE_LIMIT: "100000", ...env } });
  api.upstream.answer("usgs.gov", catalogueOf(features));
  async function open(query = {}, headers = {}) {
    const request = get(`${api.url}${QUAKES_PATH}?${queryOf({ ...TODAY, ...query })}`, {
      agent: false,
      headers: { accept: "text/event-stream", ...headers },
    });
    request.on("error", () => undefined);
    onTestFinished(() => void request.destroy());
    const [response] = await once(request, "response");
    return response.on("error", () => undefined);
  }
  async function watch(query, headers) {
    const response = await open(query, headers);
    const lines = createInterface(response)
      .on("error", () => undefined)
      [Symbol.asyncIterator]();
    /** The next block: an event, or `{ heartbeat: true }`. Undefined at the end. */
    async function block() {
      const fields = {};
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        if (line.value === "") return fields.data ? { ...fields, data: JSON.parse(fields.data) } : { heartbeat: true };
        const [, name, value] = line.value.match(/^(\w*): (.*)$/s);
        fields[name] = value;
      }
    }
    async function next() {
      const event = await block();
      return event?.heartbeat ? next() : event;
    }
    return { response, block, next };
  }
  return { ...api, open, watch };
}

test("sends the reply now, nothing for a refresh that changes nothing, and again when data or source state changes", async () => {
  const features = [quake("a", NOW - 2)];
  const { watch, clock, upstream, app } = await watching(features);
  const { next } = await watch();
  expect(idsOf((await next()).data)).toEqual(["a"]);

  clock.advance({ minutes: 3 });
  await vi.waitUntil(() => app.feeds.generation === 2, 60_000);
  features.push(quake("b", NOW - 1));
  clock.advance({ minutes: 3 });
  expect(idsOf((await next()).data)).toEqual(["b", "a"]);

  upstream.failAllWith(503);
  clock.advance({ minutes: 3 });
  expect((await next()).data.sources[0]).toMatchObject({ provider: "usgs", state: "STALE" });
});

test("Last-Event-ID spares a client the reply that it has, and heartbeats keep the line open", async () => {
  const { watch } = await watching([quake("a", NOW)]);
  const { id } = await (await watch()).next();
  const { block } = await watch({}, { "last-event-id": id });
  expect([await block(), await block()]).toEqual([{ heartbeat: true }, { heartbeat: true }]);
  expect((await (await watch({}, { "last-event-id": "older" })).next()).id).toBe(id);
});

test("a failing provider is an event, after which the stream recovers; a bad request is a 400", async () => {
  const { watch, open, upstream, clock } = await watching([]);
  upstream.failAllWith(500);
  const { next } = await watch();
  expect(await next()).toMatchObject({ event: "error", data: { error: "upstream_unavailable" } });
  upstream.reset();
  clock.advance({ minutes: 1 });
  expect((await next()).event).toBe("reply");
  expect((await open({ min_magnitude: "big" })).statusCode).toBe(400);
});

test("1,000 watchers share each evaluation and add no provider call", async () => {
  const features = [quake("a", NOW - 1)];
  const { watch, upstream, clock, app } = await watching(features);
  const evaluations = vi.spyOn(app.pipeline, "answer");
  const watchers = await Promise.all(Array.from({ length: 1000 }, (_, index) => watch({ _client: index })));
  await Promise.all(watchers.map(({ next }) => next()));
  features.push(quake("b", NOW));
  clock.advance({ minutes: 3 });

  const events = await Promise.all(watchers.map(({ next }) => next()));

  expect(new Set(events.map(({ data }) => idsOf(data).join()))).toEqual(new Set(["b,a"]));
  expect(upstream.requests).toHaveLength(2);
  expect(evaluations).toHaveBeenCalledTimes(2);
});

test("a watcher that does not read is dropped", async () => {
  const { open } = await watching([quake("a", NOW, { place: "x".repeat(12e6) })]);
  const response = await open();
  // A paused client learns that it was dropped only when it writes.
  const closed = new Promise((done) => response.socket.on("error", () => undefined).once("close", done));
  const nudges = setInterval(() => response.socket.write("\r\n"), 20);
  await closed;
  clearInterval(nudges);
  expect(response.complete).toBe(false);
});

test("a caller may watch nine tenths of the queries, and a place is freed when its watcher leaves", async () => {
  const api = await watching([], {}, 1000);
  const [ann, bob] = [await issueKey(api), await issueKey(api)];
  const statusOf = async ({ headers }, min_magnitude) => (await api.open({ min_magnitude }, headers)).statusCode;
  const held = await Promise.all(
    Array.from({ length: 450 }, (_, index) => api.open({ min_magnitude: index }, ann.headers)),
  );
  expect(new Set(held.map(({ statusCode }) => statusCode))).toEqual(new Set([200]));
  expect([await statusOf(ann, -1), await statusOf(bob, -2)]).toEqual([503, 200]);
  for (const response of held.slice(0, 2)) response.destroy();
  await vi.waitUntil(async () => (await statusOf(ann, -1)) === 200, 60_000);
});

test("watches pipelined on one connection hold one slot, open or closed", async () => {
  const { url, open, app } = await watching([]);
  const evaluations = vi.spyOn(app.pipeline, "answer");
  const socket = connect(new URL(url).port, "127.0.0.1");
  const requestFor = (_, index) =>
    `GET ${QUAKES_PATH}?${queryOf({ ...TODAY, min_magnitude: index })} HTTP/1.1\r\nHost: localhost\r\nAccept: text/event-stream\r\n\r\n`;
  socket.write(Array.from({ length: 500 }, requestFor).join(""));
  await once(socket, "data");
  expect((await open({ min_magnitude: -1 })).statusCode).toBe(200);
  await once(socket.destroy(), "close");
  expect((await open({ min_magnitude: -2 })).statusCode).toBe(200);
  expect(evaluations).toHaveBeenCalledTimes(3);
});

test("a watch is not evaluated when another feed changes or seconds pass, and its own feed stays refreshed", async () => {
  const { watch, clock, app, ok, upstream } = await watching([quake("a", NOW)]);
  const { next, block } = await watch();
  await next();
  await ok("seismology/list-earthquakes", { start: NOW - 9 * DAY, end: NOW - 9 * DAY });
  const evaluations = vi.spyOn(app.pipeline, "answer");
  clock.advance({ seconds: 30 });
  for (let beats = 0; beats < 3; beats++) expect(await block()).toEqual({ heartbeat: true });
  expect(evaluations).not.toHaveBeenCalled();

  const before = upstream.requests.length;
  clock.advance({ minutes: 3 });
  await vi.waitUntil(() => upstream.requests.length === before + 1, 60_000);
});

test("a caller whose evaluations are spent is told so, and catches up when there are more", async () => {
  const features = [quake("a", NOW - 1)];
  const api = await watching(features);
  const { id, headers } = await issueKey(api, { rateLimit: 5 });
  const { next } = await api.watch({}, headers);
  await next();
  api.clock.advance({ seconds: 30 });
  for (let used = 0; used < 5; used++) await api.app.store.rateLimits.count(`updates:key:${id}`, 5);
  features.push(quake("b", NOW));
  api.clock.advance({ seconds: 31 });
  expect((await next()).data).toMatchObject({ error: "rate_limited", message: expect.stringContaining("watched") });
  api.clock.advance({ minutes: 3 });
  expect(idsOf((await next()).data)).toEqual(["b", "a"]);
});

test("a caller may run 28 of the 32 exports, and revoking the key frees them while they are stuck", async () => {
  const api = await watching([]);
  api.timing.keysKeptMs = 0;
  const [ann, bob] = [await issueKey(api), await issueKey(api)];
  const stuck = vi.spyOn(api.app.pipeline, "answerForExport").mockReturnValue(new Promise(() => undefined));
  const start = ({ headers }) => api.open({}, { ...headers, accept: "text/csv" });
  const startStuck = async (key, count) => {
    stuck.mockClear();
    for (let index = 0; index < count; index++) start(key).catch(() => undefined);
    await vi.waitUntil(() => stuck.mock.calls.length === count, 60_000);
  };
  await startStuck(ann, 28);
  expect((await start(ann)).statusCode).toBe(429);
  await startStuck(bob, 3);
  expect((await start(bob)).statusCode).toBe(429);

  await revokeKey(api.app.store.documents, ann.id, NOW);
  stuck.mockRestore();
  await vi.waitUntil(async () => (await start(bob)).statusCode === 200, 60_000);
});

test("revoking a key ends its streams and no others", async () => {
  const { watch, app, timing } = await watching([]);
  timing.keysKeptMs = 0;
  const make = (name) => createKey(app.store.documents, { name, scopes: ["read"] }, NOW);
  const [doomed, kept] = [await make("doomed"), await make("kept")];
  const [ending, lasting] = [await watch({}, { "x-api-key": doomed.key }), await watch({}, { "x-api-key": kept.key })];
  await Promise.all([ending.next(), lasting.next()]);

  await revokeKey(app.store.documents, doomed.id, NOW);

  expect([await ending.next(), await ending.next()]).toMatchObject([{ data: { error: "unauthenticated" } }, undefined]);
  expect(await lasting.block()).toEqual({ heartbeat: true });
});

test("shutting down ends the streams", async () => {
  const { watch, close } = await watching([]);
  const { next } = await watch();
  await next();
  await close();
  expect(await next()).toBeUndefined();
});

test("a range written from now moves on, and its cursor moving is no news", async () => {
  const { watch, clock } = await watching([1, 2, 55].map((minutes) => quake(`m${minutes}`, NOW - minutes * 60_000)));
  const { next, block } = await watch({ start: "now-1h", end: "now", page_size: 2 });
  expect((await next()).data.pagination.has_more).toBe(true);
  clock.advance({ seconds: 61 });
  expect(await block()).toEqual({ heartbeat: true });
  clock.advance({ minutes: 59 });
  let event = await next();
  while (event.data.sources[0].state !== "FRESH") event = await next();
  expect(idsOf(event.data)).toEqual([]);
});
