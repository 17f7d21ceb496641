import { once } from "node:events";
import { cpSync } from "node:fs";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { watch as watchWithClient } from "../../client/src/watch.js";
import { Event_Severity as Severity, Event_Status as Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { DAY, NOW, queryOf, temporaryDirectory } from "../support/api.js";
import { CHANGES, eventAt, startEvents } from "../support/events.js";

const PATH = "/api/events/v1/list-changes";
const labels = (changes) => changes.map(({ type, matches, event }) => `${event.id} ${type}${matches ? "" : " gone"}`);

test("lists each change once with its type, and those by which an event stops matching", async () => {
  const { record, walk } = await startEvents();
  const severe = { where: [0, 0], severity: Severity.SEVERE, lastsMs: Infinity };
  await record(...["a", "b", "c", "d"].map((id) => eventAt(id, severe)), eventAt("e", { where: [0, 0] }));
  await record(
    eventAt("a", { ...severe, after: 1, lastsMs: 1 }),
    eventAt("b", { ...severe, after: 1, severity: Severity.MINOR }),
    eventAt("c", { ...severe, after: 1, where: [9, 9] }),
    eventAt("d", { ...severe, after: 1, status: Status.RETRACTED }),
    eventAt("e", { ...severe, after: 1 }),
    eventAt("b", { ...severe, after: 2, severity: Severity.MODERATE }),
  );
  for (const page_size of [1, 100]) {
    expect(labels(await walk(CHANGES, { min_severity: "severe", lat: 0, lon: 0, page_size }, "changes"))).toEqual([
      ...["a NEW", "b NEW", "c NEW", "d NEW"],
      ...["a ENDED", "b REVISED gone", "c REVISED gone", "d RETRACTED gone", "e REVISED"],
    ]);
  }
});

test("starts from a time or from now, and the last cursor outlasts a restart", async () => {
  const dataDir = temporaryDirectory();
  const { record, ok, clock, close } = await startEvents({ dataDir });
  await record(eventAt("a"));
  const since = clock.now();
  await record(eventAt("b"));
  const replies = [
    await ok(CHANGES, { since }),
    await ok(CHANGES, { from_now: true }),
    await ok(CHANGES, { as_of: since }),
  ];
  expect(replies.map(({ changes }) => labels(changes))).toEqual([["b NEW"], [], ["a NEW"]]);
  await close();

  const next = await startEvents({ dataDir, clock });
  await next.record(eventAt("c"));
  for (const { pagination } of replies.slice(0, 2)) {
    expect(pagination.has_more).toBe(false);
    expect(labels((await next.ok(CHANGES, { cursor: pagination.cursor })).changes)).toEqual(["c NEW"]);
  }
});

test("refuses a cursor that retention has passed, but not one that has seen all that was removed", async () => {
  const { record, ok, call, walk, history, clock } = await startEvents();
  await record(eventAt("a"), eventAt("kept", { lastsMs: Infinity }), eventAt("b"));
  const [behind, ahead] = [await ok(CHANGES, { page_size: 1 }), await ok(CHANGES)].map(
    (page) => page.pagination.cursor,
  );
  clock.advance({ days: 3 });
  await record(eventAt("c", { at: clock.now() }));
  await history.removeBefore(NOW + DAY);
  expect((await call(CHANGES, { cursor: behind })).body.message).toMatch(/^cursor is too old/);
  expect(labels((await ok(CHANGES, { cursor: ahead })).changes)).toEqual(["c NEW"]);
  expect(labels(await walk(CHANGES, { page_size: 1 }, "changes"))).toEqual(["kept NEW", "c NEW"]);
});

test("refuses a cursor from after the backup that was restored, even once the log is as long again", async () => {
  const [dataDir, backup] = [temporaryDirectory(), temporaryDirectory()];
  const { clock, close } = await startEvents({ dataDir });
  await close();
  cpSync(dataDir, backup, { recursive: true });
  const original = await startEvents({ dataDir, clock });
  await original.record(eventAt("a"));
  const { cursor } = (await original.ok(CHANGES)).pagination;

  const restored = await startEvents({ dataDir: backup, clock });
  expect((await restored.call(CHANGES, { cursor })).body.message).toMatch("after a restore");
  await restored.record(eventAt("b"), eventAt("c"));
  expect((await restored.call(CHANGES, { cursor })).body.message).toMatch("after a restore");
});

describe("as a stream", () => {
  const start = () => startEvents({ timing: { watchTickMs: 5 } });
  async function open({ url }, query = {}, headers = {}) {
    const request = get(`${url}${PATH}?${queryOf(query)}`, {
      agent: false,
      headers: { accept: "text/event-stream", ...headers },
    });
    onTestFinished(() => void request.on("error", () => undefined).destroy());
    const [response] = await once(request, "response");
    return response.on("error", () => undefined);
  }
  async function* eventsOf(response) {
    let id;
    for await (const line of createInterface(response).on("error", () => undefined)) {
      if (line.startsWith("id: ")) id = line.slice(4);
      if (line.startsWith("data: ")) yield { id, ...JSON.parse(line.slice(6)) };
    }
  }
  const next = async (events) => (await events.next()).value;

  test("sends only what is new and matches, and resumes from Last-Event-ID", async () => {
    const api = await start();
    await api.record(eventAt("before"));
    const query = { from_now: true, countries: "SD" };
    const events = eventsOf(await open(api, query));
    expect((await next(events)).changes).toEqual([]);
    await api.record(eventAt("elsewhere"));
    await api.record(eventAt("a", { countries: ["SD"] }));
    const { id, changes, pagination } = await next(events);
    expect([labels(changes), id]).toEqual([["a NEW"], pagination.cursor]);

    await api.record(eventAt("b", { countries: ["SD"] }));
    const resumed = eventsOf(await open(api, query, { "last-event-id": id }));
    expect(labels((await next(resumed)).changes)).toEqual(["b NEW"]);
    expect(labels((await next(events)).changes)).toEqual(["b NEW"]);
    expect((await open(api, query, { "last-event-id": "made-up" })).statusCode).toBe(400);
  });

  test("reads the log no faster than the watcher does, and loses nothing", async () => {
    const api = await startEvents({ timing: { watchTickMs: 1000 } });
    const ids = Array.from({ length: 40 }, (_, index) => `e${index}`);
    await api.record(...ids.map((id) => eventAt(id, { title: "x".repeat(500_000) })));
    const answer = vi.spyOn(api.app.pipeline, "answer");
    const response = await open(api, { page_size: 1 });
    let reads = -1;
    const hasSettled = () => {
      const before = reads;
      reads = answer.mock.calls.length;
      return reads === before;
    };
    await vi.waitUntil(hasSettled, { interval: 300, timeout: 60_000 });
    expect(reads).toBeLessThan(ids.length);
    const seen = [];
    for await (const { changes } of eventsOf(response)) if (seen.push(changes[0].event.id) === ids.length) break;
    expect(seen).toEqual(ids);
  });

  test("the client keeps its place when the connection breaks", async () => {
    const api = await start();
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    let connection;
    const breakable = (url, init) => {
      connection = new AbortController();
      return fetch(url, { ...init, signal: AbortSignal.any([init.signal, connection.signal]) });
    };
    const route = { path: PATH, verb: "GET", isRead: true, logList: "changes" };
    const replies = watchWithClient(
      { baseUrl: api.url, fetch: breakable },
      route,
      { from_now: true },
      { signal: stop.signal },
    );
    expect((await next(replies)).changes).toEqual([]);
    connection.abort();
    await api.record(eventAt("missed"));
    expect(labels((await next(replies)).changes)).toEqual(["missed NEW"]);
  });
});

test("a start written from now moves on while the log is followed, and the cursor stays valid", async () => {
  const { record, ok, clock } = await startEvents();
  const { pagination } = await ok(CHANGES, { start: "now-3650d" });
  await record(eventAt("over", { lastsMs: 1 }), eventAt("lasting", { lastsMs: Infinity }));
  const next = async () => labels((await ok(CHANGES, { start: "now-3650d", cursor: pagination.cursor })).changes);
  expect(await next()).toEqual(["over NEW", "lasting NEW"]);
  clock.advance({ days: 3660 });
  expect(await next()).toEqual(["lasting NEW"]);
});
