import { expect, test } from "vitest";
import { requestIdFor } from "../../src/server/http/request-id.js";
import { seismology } from "../../src/services/index.js";
import { dayQuery, issueKey, QUAKES, QUAKES_PATH, rawRequest } from "../support/access.js";
import { startApi } from "../support/api.js";

async function scrape({ url }, headers) {
  const response = await fetch(`${url}/metrics`, { headers });
  const samples = (await response.text()).split("\n").filter((line) => line && !line.startsWith("#"));
  return Object.fromEntries(
    samples.map((line) => line.split(/ (?=\S+$)/)).map(([name, value]) => [name, Number(value)]),
  );
}

test("metrics count requests, cache reads, provider calls, dropped records and the age of data", async () => {
  const api = await startApi({ env: { WORLDMON_DISABLED_PROVIDERS: "emsc" } });
  const quake = { id: "q", properties: { time: dayQuery().start - 90_000 }, geometry: { coordinates: [0, 0, 0] } };
  api.upstream.answer("usgs", { body: JSON.stringify({ features: [quake, { bad: true }] }) });
  await api.ok(QUAKES, dayQuery());
  await api.ok(QUAKES, { ...dayQuery(), page_size: 1 });
  api.upstream.failAllWith(500);
  await api.call(QUAKES, dayQuery(1));
  for (const path of ["/one", "/two"]) await fetch(api.url + path);
  api.clock.advance({ seconds: 10 });

  const [route, feed] = [`route="${QUAKES_PATH}"`, 'feed="usgs/earthquakes"'];
  expect(await scrape(api)).toMatchObject({
    [`worldmon_requests_total{${route},status="200"}`]: 2,
    [`worldmon_requests_total{${route},status="503"}`]: 1,
    'worldmon_requests_total{route="unknown",status="404"}': 2,
    [`worldmon_request_duration_seconds_bucket{${route},le="+Inf"}`]: 3,
    [`worldmon_request_duration_seconds_count{${route}}`]: 3,
    [`worldmon_cache_reads_total{${feed},result="fetched"}`]: 1,
    [`worldmon_cache_reads_total{${feed},result="hit"}`]: 1,
    [`worldmon_cache_reads_total{${feed},result="empty"}`]: 1,
    'worldmon_provider_calls_total{provider="usgs",outcome="ok"}': 1,
    // The failed call was tried twice.
    'worldmon_provider_calls_total{provider="usgs",outcome="unreachable"}': 2,
    [`worldmon_feed_loads_total{${feed},outcome="unreachable"}`]: 1,
    [`worldmon_dropped_records_total{${feed}}`]: 1,
    [`worldmon_fetch_age_seconds{${feed}}`]: 10,
    [`worldmon_data_age_seconds{${feed}}`]: 100,
    worldmon_store_up: 1,
    process_resident_memory_bytes: expect.any(Number),
  });
});

test("once there are keys, metrics take one that reads and does not live in a page", async () => {
  const api = await startApi({ allowAnonymous: true, timing: { keysKeptMs: 0 } });
  const origin = "https://page.example";
  const statusWith = async (headers) => (await fetch(`${api.url}/metrics`, { headers })).status;
  expect(await statusWith((await issueKey(api)).headers)).toBe(200);
  expect(await statusWith({})).toBe(401);
  expect(await statusWith((await issueKey(api, { scopes: ["write"] })).headers)).toBe(403);
  expect(await statusWith({ origin, ...(await issueKey(api, { origins: [origin] })).headers })).toBe(403);
});

test("readiness needs no key under any Host, and follows the store", async () => {
  const { url, app } = await startApi({ env: { WORLDMON_API_KEYS: "a-long-key-from-the-environment" } });
  const probe = async (path) => (await rawRequest(url + path, { host: "balancer.example" })).status;
  expect(await probe("/readyz")).toBe(200);
  app.store.documents.count = () => Promise.reject(new Error("disk I/O error"));
  expect([await probe("/readyz"), await probe("/healthz")]).toEqual([503, 200]);
});

test("every reply has a request id: the caller's if it is plain, else a new one", async () => {
  const { call } = await startApi();
  const idWith = async (headers) => (await call(QUAKES, dayQuery(), headers)).headers.get("x-request-id");
  expect(await idWith({ "x-request-id": "proxy-42" })).toBe("proxy-42");
  const made = [await idWith({}), await idWith({}), await idWith({ "x-request-id": '<b> "' })];
  expect(new Set(made.filter((id) => /^[\da-f]{32}$/.test(id))).size).toBe(3);
});

test("request ids stay whole and distinct from one draw of random bytes to the next", () => {
  const made = Array.from({ length: 1000 }, () => requestIdFor(undefined));
  expect(new Set(made.filter((id) => /^[\da-f]{32}$/.test(id))).size).toBe(1000);
});

test("a 500 can be found in the log by its request id", async () => {
  const broken = { ...seismology, create: () => ({ listEarthquakes: () => Promise.reject(new Error("our fault")) }) };
  const { call, logs } = await startApi({ domains: [broken] });
  const { status, headers } = await call(QUAKES, dayQuery());
  expect(status).toBe(500);
  expect(logs.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ request_id: headers.get("x-request-id"), cause: expect.stringContaining("our fault") }),
  );
});
