import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { defineFeed } from "../../src/feeds/feed.js";
import { usgsEarthquakes } from "../../src/providers/usgs/index.js";
import { SourceReport } from "../../src/request/source-report.js";
import { json } from "../../src/sandbox/sample.js";
import { StoreError } from "../../src/store/error.js";
import { defineProvider } from "../../src/upstream/provider.js";
import { DAY, HOUR, MINUTE, NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";
import { catalogueOf, QUAKES, quake, TODAY } from "../support/quakes.js";

const YEAR = 365 * DAY;
const endpoint = { id: "api", baseUrl: "https://api.example.com/", retry: false };
const numbers = defineFeed({
  id: "example/numbers",
  provider: defineProvider({ id: "example", commercialUse: "allowed", quotas: () => [{ calls: 100, perMs: DAY }] }),
  freshForMs: () => 10 * MINUTE,
  load: async (path, io) => ({ value: await io.json({ endpoint, path }, z.number()), read: 1 }),
});

async function start(options) {
  const api = await startApi(options);
  api.upstream.answer("example.com", json(7));
  return { ...api, read: (key = "a") => api.app.feeds.read(numbers, key) };
}

test("two processes on one data directory fetch once, and refresh once", async () => {
  const dataDir = temporaryDirectory();
  const first = await start({ dataDir });
  const second = await start({ dataDir, upstream: first.upstream, clock: first.clock });
  for (const fetches of [1, 2]) {
    const outcomes = await Promise.all([first.read(), second.read()]);
    expect(outcomes.map(({ snapshot, failure }) => failure ?? snapshot.value)).toEqual([7, 7]);
    expect(first.upstream.requests).toHaveLength(fetches);
    first.clock.advance({ minutes: 11 });
  }
});

describe("what a caller chooses does not evict what all share", () => {
  test("in the store", async () => {
    const { ok, walk, upstream, app, clock } = await start({ env: { WORLDMON_CACHE_MB: "1" } });
    const old = Array.from({ length: 3000 }, (_, index) =>
      quake(`old${index}`, NOW - YEAR - index * 10 * MINUTE, { place: "x".repeat(500) }),
    );
    upstream.answer("usgs", catalogueOf([quake("today", NOW - HOUR), ...old]));
    const writes = vi.spyOn(app.store.cache, "write");
    await ok(QUAKES, TODAY);
    const [name] = writes.mock.calls.find(([key]) => key.startsWith("feed:usgs"));
    clock.advance({ seconds: 1 });

    const range = { start: NOW - YEAR - 21 * DAY, end: NOW - YEAR, page_size: 100 };
    expect(await walk(QUAKES, range, "earthquakes")).toHaveLength(3000);
    expect(await app.store.cache.read(name)).toBeDefined();
  });

  test("in memory", async () => {
    const { app } = await start();
    vi.spyOn(app.store.cache, "write").mockResolvedValue(undefined);
    // Each counts as 20 MiB, so nine would fill the shared 160 MiB.
    const feed = { ...usgsEarthquakes, load: async () => ({ value: new Uint8Array(5 * 2 ** 20), read: 1 }) };
    const read = (daysAgo, options) =>
      app.feeds.read(feed, { startMs: NOW - (daysAgo + 1) * DAY, endMs: NOW - daysAgo * DAY }, options);
    await read(0);
    for (let daysAgo = 100; daysAgo < 109; daysAgo++) await read(daysAgo);
    expect((await read(0, { cacheOnly: true })).snapshot?.read).toBe(1);
  });
});

describe("after the clock was a year ahead", () => {
  test("a snapshot is STALE until it is fetched again, and then FRESH", async () => {
    const { app, read, clock, upstream } = await start({ now: NOW + YEAR });
    await read();
    clock.advance({ days: -365 });
    expect((await app.feeds.health.recordOf(numbers)).good).toBeUndefined();
    upstream.answer("example.com", { status: 503, body: "" });
    expect(await read()).toMatchObject({ snapshot: { value: 7 }, failure: { kind: "unreachable" } });

    clock.advance({ minutes: 1 });
    upstream.answer("example.com", json(8));
    expect(await read()).toEqual({ snapshot: expect.objectContaining({ value: 8 }), fetchedNow: true });
  });

  test("a stored snapshot is fetched again after a restart", async () => {
    const dataDir = temporaryDirectory();
    const ahead = await start({ dataDir, now: NOW + YEAR });
    await ahead.ok(QUAKES, TODAY);
    await ahead.close();
    const { ok } = await start({ dataDir });
    expect(sourceOf(await ok(QUAKES, TODAY), "usgs")).toMatchObject({ state: "FRESH", fetched_at: NOW });
  });

  test("a back-off and an open breaker no longer apply", async () => {
    const { read, clock, upstream } = await start({ now: NOW + YEAR });
    upstream.answer("example.com", { status: 503, body: "" });
    for (const key of "abcde") await read(key);
    expect((await read("f")).failure.message).toContain("calls are paused");
    clock.advance({ days: -365 });
    upstream.answer("example.com", json(8));
    expect((await read("a")).snapshot.value).toBe(8);
  });

  test("a Retry-After no longer applies, but a new one does", async () => {
    const { read, clock, upstream } = await start({ now: NOW + YEAR });
    upstream.answer("example.com", { status: 429, headers: { "retry-after": "600" }, body: "" });
    await read("a");
    clock.advance({ days: -365 });
    await read("b");
    expect((await read("c")).failure.message).toBe("asked us to wait until 2026-10-14T12:30:00Z");
    expect(upstream.requests).toHaveLength(2);
  });
});

describe("a store that fails", () => {
  const locked = new StoreError("locked", "state.db is locked.");

  test("is named as the cause, and leaves the provider's breaker and status alone", async () => {
    const { app, read, upstream } = await start();
    const spend = vi.spyOn(app.store.counters, "spend").mockRejectedValue(locked);
    const report = new SourceReport();
    for (const key of "abcdef") report.add(numbers.provider, await read(key));
    expect(report.toUnavailableError()).toMatchObject({
      code: "store_unavailable",
      message: "example: not asked, as this server's store failed (state.db is locked).",
    });
    expect(upstream.requests).toEqual([]);
    expect((await app.feeds.health.recordOf(numbers)).failing).toEqual([]);
    spend.mockRestore();
    expect((await read("g")).snapshot.value).toBe(7);
  });

  test("does not stop a provider that has no quota", async () => {
    const { app, ok } = await start();
    const { cache, counters, leases } = app.store;
    for (const [part, method] of [
      [cache, "read"],
      [cache, "write"],
      [counters, "heldUntil"],
      [leases, "take"],
    ])
      vi.spyOn(part, method).mockRejectedValue(locked);
    expect(sourceOf(await ok(QUAKES, TODAY), "usgs").state).toBe("FRESH");
  });
});
