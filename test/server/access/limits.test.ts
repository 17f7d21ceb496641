import { describe, expect, test } from "vitest";
import { Addresses } from "../../../src/server/access/addresses.js";
import { MinuteCounts } from "../../../src/store/minute-counts.js";
import { operations } from "../../contract/cases.js";
import { dayQuery, issueKey, QUAKES, tally, withScope } from "../../support/access.js";
import { saveExamples } from "../../support/alerts.js";
import { everyCredential, sourceOf, startApi, testClock } from "../../support/api.js";

const today = dayQuery();
const limitOf = (perMinute, more) => ({ WORLDMON_RATE_LIMIT: String(perMinute), ...more });
const times = (count, act) => Promise.all(Array.from({ length: count }, (_, index) => act(index)));

test("the default is 600 a minute", async () => {
  const { headers } = await (await startApi({ env: limitOf("") })).call(QUAKES, today);
  expect(headers.get("ratelimit-policy")).toBe('"requests";q=600;w=60');
  expect(headers.get("ratelimit")).toBe('"requests";r=599;t=60');
});

test("the window slides, refusals are free, and Retry-After is exact", async () => {
  const { call, clock } = await startApi({ env: limitOf(3) });
  await call(QUAKES, today);
  clock.advance({ seconds: 45 });
  expect(tally(await times(4, () => call(QUAKES, today)))).toEqual({ 200: 2, 429: 2 });

  const { headers, body } = await call(QUAKES, today);
  expect(body.error).toBe("rate_limited");
  expect([headers.get("retry-after"), headers.get("ratelimit")]).toEqual(["15", '"requests";r=0;t=15']);
  clock.advance({ seconds: 14 });
  expect((await call(QUAKES, today)).status).toBe(429);
  clock.advance({ seconds: 1 });
  expect(tally(await times(3, () => call(QUAKES, today)))).toEqual({ 200: 1, 429: 2 });
});

test("each key has its own count and may have its own limit; bad keys count against the address", async () => {
  const api = await startApi({ env: limitOf(2), timing: { keysKeptMs: 0 } });
  const [usual, larger] = [await issueKey(api), await issueKey(api, { rateLimit: 4 })];
  const five = async (headers) => tally(await times(5, (index) => api.call(QUAKES, today, headers(index))));

  expect(await five((index) => ({ "x-api-key": `guess-${index}` }))).toEqual({ 401: 2, 429: 3 });
  expect(await five(() => usual.headers)).toEqual({ 200: 2, 429: 3 });
  expect(await five(() => larger.headers)).toEqual({ 200: 4, 429: 1 });
});

test("AI calls have a tenth", async () => {
  const { call } = await startApi({ env: limitOf(30), domains: [withScope("ai")] });
  const replies = await times(5, () => call(QUAKES, today));
  expect(tally(replies)).toEqual({ 200: 3, 429: 2 });
  expect(replies.find(({ status }) => status === 429).headers.get("ratelimit-policy")).toBe('"ai";q=3;w=60');
});

describe("requests that start a fetch have a fifth", () => {
  test("past it, what is kept is still served, and the provider is left alone", async () => {
    const { call, upstream } = await startApi({ env: limitOf(10) });
    const statuses = [];
    for (const daysAgo of [1, 2, 3, 1]) statuses.push((await call(QUAKES, dayQuery(daysAgo))).status);
    expect(statuses).toEqual([200, 200, 429, 200]);
    expect(upstream.requests).toHaveLength(2);
    expect((await call(QUAKES, dayQuery(4))).headers.get("ratelimit-policy")).toBe('"fetches";q=2;w=60');
  });

  test("every operation at once on a cold server fits in the default", async () => {
    const api = await startApi({ env: limitOf("", everyCredential) });
    // Some of these change or delete the watchlist that the others name, so they take turns.
    const inTurn = operations.filter(({ name }) => name.startsWith("alerts/"));
    const atOnce = operations.filter((operation) => !inTurn.includes(operation));
    const replies = await Promise.all(atOnce.map(({ name, base }) => api.call(name, base)));
    for (const { name, base } of inTurn) {
      await saveExamples(api);
      replies.push(await api.call(name, base));
    }
    expect(tally(replies)).toEqual({ 200: operations.length });
    expect(JSON.stringify(replies)).not.toContain("a minute is reached");
  });

  test("joining one is free, and a request that starts several pays once", async () => {
    const { call, upstream } = await startApi({ env: limitOf(10) });
    expect(tally(await times(8, () => call(QUAKES, today)))).toEqual({ 200: 8 });
    const query = { start: dayQuery(3).start, end: dayQuery(1).end, min_magnitude: 9.9 };
    expect((await call(QUAKES, query)).status).toBe(200);
    expect(upstream.requests).toHaveLength(4);
  });

  test("past it, an old copy is served as stale, and another caller still gets a new one", async () => {
    const api = await startApi({ env: limitOf(5), timing: { keysKeptMs: 0 } });
    const [first, second] = [await issueKey(api), await issueKey(api)];
    await api.ok(QUAKES, today, first.headers);
    api.clock.advance({ minutes: 30 });
    await api.ok(QUAKES, dayQuery(1), first.headers);

    expect(sourceOf(await api.ok(QUAKES, today, first.headers), "usgs")).toMatchObject({ state: "STALE" });
    expect(sourceOf(await api.ok(QUAKES, today, second.headers), "usgs")).toMatchObject({ state: "FRESH" });
  });
});

test.each([
  ["a trusted proxy are two callers", "127.0.0.0/8", 200],
  ["any proxy, when all are trusted, are two callers", "0.0.0.0/0,::/0", 200],
  ["anyone else are one", "10.0.0.1", 429],
])("two clients forwarded by %s", async (_, proxies, second) => {
  const { call } = await startApi({ env: limitOf(1, { WORLDMON_TRUSTED_PROXIES: proxies }) });
  const from = async (address) => (await call(QUAKES, today, { "x-forwarded-for": address })).status;
  expect([await from("192.0.2.1"), await from("192.0.2.2"), await from("192.0.2.1")]).toEqual([200, second, 429]);
});

test.each([
  ["10.0.0.1", "198.51.100.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"],
  ["::ffff:10.0.0.1", "192.0.2.1:4711", "192.0.2.1"],
  ["10.0.0.1", "192.0.2.1, unknown", "10.0.0.1"],
  ["10.0.0.1", "[2001:DB8:0:1:aaaa::1]:443", "2001:db8:0:1::/64"],
  ["2001:db8::1:2:3:4", "192.0.2.1", "2001:db8:0:0::/64"],
  ["fe80::1%eth0", undefined, "fe80:0:0:0::/64"],
  [undefined, "192.0.2.1", "unknown"],
  ["::ffff:192.0.2.7", undefined, "192.0.2.7"],
])("behind 10.0.0.0/8, %s forwarding %s is %s", (peer, forwardedFor, client) => {
  const request = { socket: { remoteAddress: peer }, headers: { "x-forwarded-for": forwardedFor } };
  expect(new Addresses(["10.0.0.0/8"]).clientOf(request)).toBe(client);
});

test("endless distinct callers take bounded room, and do not reset a busy one", () => {
  const counts = new MinuteCounts(testClock());
  let allowed = 0;
  for (let index = 0; index < 250_000; index++) {
    counts.count(`caller ${index}`, 1);
    if (index % 10_000 === 0 && counts.count("busy", 2).allowed) allowed++;
  }
  expect(counts.size).toBeLessThanOrEqual(100_000);
  expect(allowed).toBe(2);
});
