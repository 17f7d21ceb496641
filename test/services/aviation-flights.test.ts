import { expect, test } from "vitest";
import { BOXES, heardByOpensky, LONGITUDES } from "../support/aircraft.js";
import { NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";

const LIST = "aviation/list-flights";
const env = { OPENSKY_CLIENT_ID: "my-client-id", OPENSKY_CLIENT_SECRET: "my-client-secret" };
const LONDON = { sw_lat: 50, ne_lat: 53, sw_lon: -3, ne_lon: 2 };

test.each(BOXES)("a box from %i to %i holds %j", async (sw_lon, ne_lon, expected) => {
  const { ok, upstream } = await startApi();
  upstream.answer("/api/states", heardByOpensky(LONGITUDES.map((lon) => ({ lon }))));
  const { flights } = await ok(LIST, { sw_lat: -90, ne_lat: 90, sw_lon, ne_lon });
  expect(flights.map(({ location }) => location.longitude)).toEqual(expected);
});

test("gives feet and knots, leaves the unknown unset, and states the snapshot's age", async () => {
  const { ok, clock, upstream } = await startApi();
  upstream.answer(
    "/api/states",
    heardByOpensky([
      { hex: "201001", metres: 10_000, speed: 250, climb: 0 },
      { hex: "400100" },
      { lat: null, lon: null },
    ]),
  );
  await ok(LIST);
  clock.advance({ minutes: 10 });

  const { flights, snapshot_at } = await ok(LIST);

  expect(flights).toMatchObject([
    { country: "NA", altitude: 32_808, speed: 486, vertical_rate: 0, position_at: NOW },
    { country: "GB" },
  ]);
  expect([flights[1].altitude, flights[1].speed, flights[1].heading, snapshot_at]).toEqual([
    undefined,
    undefined,
    undefined,
    NOW,
  ]);
});

test("a walk repeats and misses nothing when the snapshot changes under it", async () => {
  const { ok, clock, upstream } = await startApi();
  const sky = (...names) =>
    upstream.answer("/api/states", heardByOpensky(names.map((name) => ({ hex: `a0000${name}` }))));
  sky(4, 2, 3);
  const first = await ok(LIST, { page_size: 2 });
  sky(1, 2, 3, 4);
  clock.advance({ minutes: 20 });
  const second = await ok(LIST, { page_size: 2, cursor: first.pagination.cursor });
  expect([...first.flights, ...second.flights].map(({ icao24 }) => icao24)).toEqual(["a00002", "a00003", "a00004"]);
});

test("one OpenSky call serves every box, and the military fallback too", async () => {
  const { ok, upstream } = await startApi({ env: { WORLDMON_DISABLED_PROVIDERS: "adsb-lol" } });
  await Promise.all([ok(LIST), ok(LIST, LONDON), ok(LIST, { callsign: "smp" }), ok("military/list-military-flights")]);
  expect(upstream.requests).toHaveLength(1);
});

test("without OpenSky a small box is served from its own share of adsb.lol, and a large one is refused", async () => {
  const { ok, call, upstream } = await startApi();
  upstream.fail("opensky");
  expect((await call(LIST, { ...LONDON, ne_lon: 20 })).status).toBe(503);
  expect((await ok(LIST, LONDON)).flights.length).toBeGreaterThan(0);

  // Look-ups have 100 calls a day, and one caller 90 of them.
  for (let west = 20; west < 109; west++) await ok(LIST, { sw_lat: 0, ne_lat: 1, sw_lon: west, ne_lon: west + 0.5 });

  expect((await call(LIST, { sw_lat: 9, ne_lat: 10, sw_lon: 0, ne_lon: 1 })).body.message).toContain(
    "adsb-lol: your share of its quota is used up",
  );
  expect(sourceOf(await ok("military/list-military-flights"), "adsb-lol").state).toBe("FRESH");
});

test("25 hours on, the token is renewed once for all who wait", async () => {
  const { ok, clock, upstream, logs } = await startApi({ env });
  await ok(LIST);
  clock.advance({ minutes: 5 });
  await ok(LIST);
  clock.advance({ hours: 25 });

  const replies = await Promise.all(Array.from({ length: 10 }, (_, index) => ok(LIST, { page_size: index + 1 })));

  expect(replies.map((reply) => sourceOf(reply, "opensky").state)).toEqual(Array(10).fill("FRESH"));
  expect(upstream.requestsTo("/token")).toHaveLength(2);
  expect(upstream.requestsTo("/api/states").map(({ headers }) => headers.authorization)).toEqual(
    [NOW, NOW, clock.now()].map((ms) => `Bearer sample-token-${ms}`),
  );
  expect(JSON.stringify(replies) + logs.join("")).not.toMatch(/sample-token|my-client-secret/);
});

test("a token that is refused early is renewed, and the call is made again", async () => {
  const { ok, clock, upstream } = await startApi({ env });
  await ok(LIST);
  upstream.fail(({ headers }) => headers.authorization === `Bearer sample-token-${NOW}`, 401);
  clock.advance({ minutes: 5 });
  expect(sourceOf(await ok(LIST), "opensky").state).toBe("FRESH");
  expect(upstream.requestsTo("/token")).toHaveLength(2);
});

test("OpenSky's own header for a wait is obeyed, across a restart", async () => {
  const dataDir = temporaryDirectory();
  const before = await startApi({ dataDir });
  before.upstream.answer("opensky", { status: 429, headers: { "x-rate-limit-retry-after-seconds": "22688" } });
  expect((await before.call(LIST)).headers.get("retry-after")).toBe("22688");
  await before.close();

  const { call, clock, upstream } = await startApi({ dataDir });
  clock.advance({ seconds: 22_687 });
  expect([(await call(LIST)).status, upstream.requests]).toEqual([503, []]);
  clock.advance({ seconds: 2 });
  expect((await call(LIST)).status).toBe(200);
});
