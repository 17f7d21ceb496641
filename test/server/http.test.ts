import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:net";
import { buffer, text } from "node:stream/consumers";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { allDomains } from "../../src/app.js";
import { NOW, queryOf, startApi, temporaryDirectory } from "../support/api.js";
import { idsOf, QUAKES, QUAKES_PATH, TODAY } from "../support/quakes.js";

const range = queryOf(TODAY);

test.each([
  ["end=1", "start is required."],
  ["start=&end=1", "start is required."],
  ["start=2&end=1", "start must not be after end."],
  ["start=0.5&end=1", 'start must be a whole number within ±2^53, not "0.5".'],
  ["start=0&end=1e30", 'end must be a whole number within ±2^53, not "1e30".'],
  [`${range}&page_size=101`, "page_size must be at most 100, not 101."],
  [`${range}&page_size=-1`, "page_size must be at least 0, not -1."],
  [`${range}&page_size=1.5`, 'page_size must be a whole number within ±2^53, not "1.5".'],
  [`${range}&min_magnitude=NaN`, 'min_magnitude must be a finite number, not "NaN".'],
  [`${range}&min_magnitude=0x10`, 'min_magnitude must be a finite number, not "0x10".'],
  [`${range}&min_magnitude=1&minMagnitude=2`, "min_magnitude was given more than once."],
  [`${range}&min_mag=1`, 'Unknown parameter "min_mag". Did you mean min_magnitude?'],
  [`${range}&ne_lat=1&sw_lat=0`, "A box needs all four edges; missing: ne_lon, sw_lon."],
  [`${range}&ne_lat=91&sw_lat=0&ne_lon=1&sw_lon=0`, "ne_lat must be at most 90, not 91."],
  [`${range}&ne_lat=0&sw_lat=1&ne_lon=1&sw_lon=0`, "sw_lat must not be north of ne_lat."],
])("%s is a 400 that names field and rule, and calls no provider", async (query, message) => {
  const { call, upstream } = await startApi();
  const { status, body, headers } = await call(QUAKES, query);
  expect([status, body, headers.get("cache-control"), upstream.requests]).toEqual([
    400,
    { error: "invalid_argument", message },
    "no-store",
    [],
  ]);
});

test("takes camelCase, spaces round values, empty values and names that start with an underscore", async () => {
  const { ok } = await startApi();
  const reply = await ok(QUAKES, `${range}&pageSize=+2+&cursor=&min_magnitude=&_=123`);
  expect(reply.earthquakes).toHaveLength(2);
});

test("a cursor is tied to its filters, cannot be altered, and works after a restart", async () => {
  const dataDir = temporaryDirectory();
  const before = await startApi({ dataDir });
  const query = { ...TODAY, page_size: 1 };
  const { cursor } = (await before.ok(QUAKES, query)).pagination;
  const [, second] = idsOf(await before.ok(QUAKES, TODAY));
  await before.close();

  const { ok, call } = await startApi({ dataDir });
  expect(idsOf(await ok(QUAKES, { ...query, cursor }))).toEqual([second]);
  for (const changed of [
    { cursor, min_magnitude: 0 },
    { cursor, start: 0 },
    { cursor: `A${cursor.slice(1)}` },
    { cursor: "é".repeat(16) },
  ]) {
    expect((await call(QUAKES, { ...query, ...changed })).status).toBe(400);
  }
});

test("unknown routes are 404 with the nearest, and wrong methods 405", async () => {
  const { url } = await startApi();
  const missing = await fetch(`${url}/api/seismology/v1/list-earthquake`);
  expect([missing.status, (await missing.json()).message]).toEqual([
    404,
    expect.stringContaining(`nearest is ${QUAKES_PATH}`),
  ]);
  const wrong = await fetch(url + QUAKES_PATH, { method: "POST" });
  expect([wrong.status, wrong.headers.get("allow")]).toEqual([405, "GET, HEAD"]);
});

test("sends its cache tier, and 304 until the data changes", async () => {
  const { url, clock } = await startApi();
  const address = `${url}${QUAKES_PATH}?${queryOf({ ...TODAY, end: NOW * 2, _debug: 1 })}`;
  const { headers } = await fetch(address);
  expect(Object.fromEntries(headers)).toMatchObject({ "cache-control": "public, max-age=120", "x-cache-tier": "fast" });
  const again = () => fetch(address, { headers: { "if-none-match": headers.get("etag") } });
  expect((await again()).status).toBe(304);
  clock.advance({ hours: 1 });
  expect((await again()).status).toBe(200);
});

test.each([
  ["gzip, deflate, br", "br", brotliDecompressSync],
  ["br;q=0, GZIP", "gzip", gunzipSync],
  ["br;q=0.2, gzip;q=0.8", "gzip", gunzipSync],
  ["*", "br", brotliDecompressSync],
  ["gzip;q=0.5, identity", undefined, (bytes) => bytes],
  ["identity", undefined, (bytes) => bytes],
])("Accept-Encoding: %s gives %s", async (accepted, coding, decode) => {
  const { url, ok } = await startApi();
  const [response] = await once(
    get(`${url}${QUAKES_PATH}?${range}`, { headers: { "accept-encoding": accepted } }),
    "response",
  );
  expect(response.headers["content-encoding"]).toBe(coding);
  expect(JSON.parse(decode(await buffer(response)))).toEqual(await ok(QUAKES, TODAY));
});

test.each([
  ["nothing", ""],
  ["half its headers", "GET /healthz HTTP/1.1\r\nHost: localhost\r\n"],
])("a client that sends %s is cut off", async (_, sent) => {
  const { url } = await startApi({ timing: { slowClientMs: 50 } });
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  socket.write(sent);
  expect(await text(socket)).toMatch(/^$|^HTTP\/1.1 408/);
});

test("a fault of ours is a 500 whose detail goes to the log alone", async () => {
  const seismology = allDomains.find(({ domain }) => domain === "seismology");
  const broken = {
    ...seismology,
    create: () => ({ listEarthquakes: () => Promise.reject(new Error("private detail")) }),
  };
  const { call, logs } = await startApi({ domains: [broken] });
  const { status, body } = await call(QUAKES, TODAY);
  expect([status, body.error]).toEqual([500, "internal"]);
  expect(body.message).not.toContain("private detail");
  expect(logs.join("")).toContain("private detail");
});
