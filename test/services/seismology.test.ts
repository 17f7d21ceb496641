import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY, HOUR, NOW, sourceOf, startApi } from "../support/api.js";
import { HANDLED } from "../support/gateway.js";
import { catalogueOf, idsOf, QUAKES, quake, TODAY } from "../support/quakes.js";

async function serving(features, options) {
  const api = await startApi({ env: { WORLDMON_RATE_LIMIT: "1000000" }, ...options });
  api.upstream.answer("usgs.gov", catalogueOf(features));
  return api;
}

test("both bounds are inclusive, to the millisecond, also at midnight", async () => {
  const at = TODAY.start;
  const { ok } = await serving([quake("after", at + 1), quake("at", at), quake("before", at - 1)]);
  expect(idsOf(await ok(QUAKES, { start: at, end: at }))).toEqual(["at"]);
  expect(idsOf(await ok(QUAKES, { start: at - 1, end: at + 1 }))).toEqual(["after", "at", "before"]);
});

test("leaves out blasts, and an unmeasured magnitude is neither 0 nor above any minimum", async () => {
  const { ok } = await serving([
    quake("blast", NOW, { type: "quarry blast" }),
    quake("null", NOW - 1, { mag: null }),
    quake("zero", NOW - 2, { mag: 0 }),
  ]);
  const { earthquakes } = await ok(QUAKES, TODAY);
  expect(earthquakes.map(({ id, magnitude }) => [id, magnitude])).toEqual([
    ["null", undefined],
    ["zero", 0],
  ]);
  expect(idsOf(await ok(QUAKES, { ...TODAY, min_magnitude: 0 }))).toEqual(["zero"]);
});

test.each([
  [170, -170, ["east", "west"]],
  [-190, -170, ["east", "west"]],
  [-200, 200, ["east", "west", "zero"]],
  [-10, 10, ["zero"]],
])("the box from %d to %d holds %j", async (sw_lon, ne_lon, ids) => {
  const { ok } = await serving([
    quake("east", NOW, { lon: 175 }),
    quake("west", NOW, { lon: -175 }),
    quake("zero", NOW, { lon: 0 }),
  ]);
  expect(idsOf(await ok(QUAKES, { ...TODAY, sw_lon, ne_lon, sw_lat: -90, ne_lat: 90 }))).toEqual(ids);
});

test("a newer record that arrives between pages causes no repeat, and `end` may move", async () => {
  const features = [quake("a", NOW - 3), quake("b", NOW - 2), quake("c", NOW - 1)];
  const { ok, clock } = await serving(features);
  const first = await ok(QUAKES, { ...TODAY, page_size: 2 });
  features.push(quake("d", NOW));
  clock.advance({ minutes: 5 });
  const second = await ok(QUAKES, { ...TODAY, end: clock.now(), page_size: 2, cursor: first.pagination.cursor });
  expect([idsOf(first), idsOf(second), second.pagination]).toEqual([
    ["c", "b"],
    ["a"],
    { cursor: "", has_more: false },
  ]);
});

test("any walk gives exactly the matching records, in order", async () => {
  const time = fc.oneof(
    fc.integer({ min: -3, max: 0 }).map((days) => TODAY.start + days * DAY),
    fc.integer({ min: NOW - 400 * DAY, max: NOW }),
  );
  const features = fc
    .sample(fc.tuple(time, fc.integer({ min: -10, max: 70 })), { seed: 1, numRuns: 120 })
    .map(([at, size], index) => quake(`q${index}`, at, { mag: size / 10 }));
  const { walk } = await serving(features);
  const property = fc.asyncProperty(
    time,
    time,
    fc.constantFrom(undefined, 0, 2.5, 5, 6.1),
    fc.integer({ min: 3, max: 100 }),
    async (a, b, least, page_size) => {
      const [start, end] = [Math.min(a, b), Math.max(a, b)];
      const expected = features
        .filter(({ properties: { time, mag } }) => time >= start && time <= end && mag >= (least ?? -9))
        .sort((x, y) => y.properties.time - x.properties.time || (x.id < y.id ? -1 : 1));
      const walked = await walk(QUAKES, { start, end, min_magnitude: least, page_size }, "earthquakes");
      expect(walked.map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 25 });
});

test("a search back to 1900 for great earthquakes takes few calls, and each request only some of them", async () => {
  const { ok, walk, upstream } = await serving([quake("1906", Date.UTC(1906, 3, 18), { mag: 7.9 })]);
  const query = { start: Date.UTC(1800, 0), end: NOW, min_magnitude: 7 };
  expect(sourceOf(await ok(QUAKES, query), "usgs").note).toContain("1900-01-01");
  expect(upstream.requests.length).toBeLessThanOrEqual(8);
  expect((await walk(QUAKES, query, "earthquakes")).map(({ id }) => id)).toEqual(["1906"]);
  expect(upstream.requests.length).toBeLessThan(30);
});

test("a day that hits the provider's row limit is read in halves", async () => {
  const swarm = Array.from({ length: 20_000 }, (_, index) => quake(`s${index}`, NOW - index * 500));
  const { ok } = await serving([...swarm, quake("first", TODAY.start)]);
  const reply = await ok(QUAKES, { start: TODAY.start, end: TODAY.start + HOUR });
  expect([idsOf(reply), reply.sources[0].state]).toEqual([["first"], "FRESH"]);
});

test("1,000 cold requests at once, each with its own range, make one call for each day", async () => {
  const { ok, upstream } = await serving([quake("a", NOW - HOUR)]);
  const replies = await Promise.all(
    Array.from({ length: 1000 }, (_, index) => ok(QUAKES, { start: NOW - DAY - index, end: NOW - index })),
  );
  expect(new Set(replies.flatMap(idsOf))).toEqual(new Set(["a"]));
  expect(upstream.requests.map(({ url }) => url.searchParams.get("starttime"))).toEqual([
    "2026-10-14T00:00:00",
    "2026-10-13T00:00:00",
  ]);
});

test("EMSC stands in while USGS is away, and a walk stays with the provider that it began with", async () => {
  const { ok, upstream, clock } = await startApi();
  upstream.fail("usgs.gov");
  const first = await ok(QUAKES, { ...TODAY, page_size: 2 });
  expect(first.sources).toMatchObject([
    { provider: "usgs", state: "UNAVAILABLE" },
    { provider: "emsc", state: "FRESH" },
  ]);
  upstream.reset();
  clock.advance({ minutes: 20 });
  const second = await ok(QUAKES, { ...TODAY, page_size: 2, cursor: first.pagination.cursor });
  expect(second.sources.map(({ provider }) => provider)).toEqual(["emsc"]);
});

test("before EMSC's catalogue begins, USGS being away is an error and not an empty list", async () => {
  const { call, upstream } = await startApi();
  upstream.fail("usgs.gov");
  expect((await call(QUAKES, { start: 0, end: DAY })).status).toBe(503);
});

test("a day that fails is named, and the walk does not step over it", async () => {
  const { ok, call, upstream } = await serving([quake("today", NOW), quake("older", NOW - 2 * DAY)]);
  upstream.fail("starttime=2026-10-13");
  upstream.fail("seismicportal.eu");
  const query = { start: NOW - 2 * DAY, end: NOW };
  const reply = await ok(QUAKES, query);
  expect([idsOf(reply), sourceOf(reply, "usgs")]).toMatchObject([
    ["today"],
    { state: "PARTIAL", note: expect.stringContaining("2026-10-13") },
  ]);
  expect((await call(QUAKES, { ...query, cursor: reply.pagination.cursor })).status).toBe(503);
});

test("a challenge page leaves the last good data in place, marked stale and briefly cached", async () => {
  const { ok, call, upstream, clock } = await serving([quake("a", NOW)]);
  await ok(QUAKES, TODAY);
  upstream.answer("", { body: "<html>Are you human?</html>" });
  clock.advance({ minutes: 10 });
  const { body, headers } = await call(QUAKES, TODAY);
  expect([idsOf(body), sourceOf(body, "usgs")]).toMatchObject([
    ["a"],
    { state: "STALE", fetched_at: NOW, data_at: NOW },
  ]);
  expect(headers.get("cache-control")).toBe("public, max-age=15");
});

test("a cold request that outwaits its providers is told to come back", async () => {
  const { call, upstream } = await startApi({ timing: { coldWaitMs: 20 } });
  upstream.answer("", () => HANDLED);
  const { status, body, headers } = await call(QUAKES, TODAY);
  expect([status, body.error, headers.get("retry-after")]).toEqual([503, "warming_up", "2"]);
});

test("EMSC's answer for a range that begins before its catalogue is PARTIAL", async () => {
  const { ok, upstream } = await startApi();
  upstream.fail("usgs.gov");
  const reply = await ok(QUAKES, { start: Date.UTC(1997, 11, 1), end: Date.UTC(1998, 0, 2) });
  expect(sourceOf(reply, "emsc")).toMatchObject({ state: "PARTIAL", note: expect.stringContaining("1998-01-01") });
});

test.each([
  [2, [], "FRESH"],
  [3, ["q0", "q1", "q2"], "STALE"],
])("when a day's %i earthquakes all vanish, %j are served as %s", async (count, ids, state) => {
  const features = Array.from({ length: count }, (_, index) => quake(`q${index}`, NOW - index));
  const { ok, clock, upstream } = await serving(features);
  upstream.fail("seismicportal.eu");
  await ok(QUAKES, TODAY);
  features.length = 0;
  clock.advance({ minutes: 10 });
  const reply = await ok(QUAKES, TODAY);
  expect([idsOf(reply), sourceOf(reply, "usgs").state]).toEqual([ids, state]);
});

test("with an old copy in hand, a stand-in that hangs is waited for no longer than a refresh", async () => {
  const timing = { refreshWaitMs: 1 };
  const { ok, upstream, clock } = await serving([quake("held", NOW)], { timing });
  await ok(QUAKES, TODAY);
  clock.advance({ hours: 1 });
  upstream.answer("", HANDLED);
  const reply = await ok(QUAKES, TODAY);
  expect(idsOf(reply)).toEqual(["held"]);
  expect([sourceOf(reply, "usgs").state, sourceOf(reply, "emsc").note]).toEqual([
    "STALE",
    expect.stringContaining("still loading"),
  ]);
});

test("a magnitude or depth that stands for none is unset, and real negative ones stay", async () => {
  const features = [-9.99, -9, -999, 9.99, 99, -1.2, 9.5].map((mag, index) => quake(`q${index}`, NOW - index, { mag }));
  features[0].geometry.coordinates[2] = -999;
  features[1].geometry.coordinates[2] = -3.4;
  const { earthquakes } = await (await serving(features)).ok(QUAKES, TODAY);
  expect(earthquakes.map(({ magnitude }) => magnitude)).toEqual([...Array(5).fill(undefined), -1.2, 9.5]);
  expect(earthquakes.slice(0, 3).map(({ depth_km }) => depth_km)).toEqual([undefined, -3.4, 5]);
});

const MIDNIGHT = TODAY.start;
const BOTH_DAYS = { start: MIDNIGHT - DAY, end: NOW };

test.each([
  ["into today", -1000, 1000, "moved"],
  ["into yesterday", 1000, -1000, "moved"],
  ["into today under a new id", -1000, 1000, "renamed"],
])("an earthquake revised %s is listed once, as revised, at any page size", async (_, from, to, id) => {
  // More of them lie between its two times than a cursor names.
  const between = Array.from({ length: 24 }, (_, index) => quake(`b${index}`, MIDNIGHT + 11 - index));
  const features = [quake("moved", MIDNIGHT + from), ...between];
  const { walk, clock } = await serving(features);
  await walk(QUAKES, BOTH_DAYS, "earthquakes");
  features[0] = quake(id, MIDNIGHT + to);
  features[0].properties.ids = `,moved,${id},`;
  clock.advance({ minutes: 5 });
  for (const page_size of [100, 1, 5, 13]) {
    const walked = await walk(QUAKES, { ...BOTH_DAYS, page_size }, "earthquakes");
    expect(walked.filter(({ id }) => !id.startsWith("b"))).toMatchObject([{ id, occurred_at: MIDNIGHT + to }]);
    expect(walked).toHaveLength(25);
  }
});

test("of two versions of an earthquake, the one fetched later is listed", async () => {
  const features = [quake("moved", MIDNIGHT + 1000)];
  const { ok, clock } = await serving(features);
  await ok(QUAKES, TODAY);
  features[0] = quake("moved", MIDNIGHT - 1000);
  clock.advance({ minutes: 1 });
  expect((await ok(QUAKES, BOTH_DAYS)).earthquakes).toMatchObject([{ occurred_at: MIDNIGHT - 1000 }]);
});

test("an earthquake revised between two pages is not listed again", async () => {
  const features = [quake("moved", MIDNIGHT + 1000), quake("older", MIDNIGHT - HOUR)];
  const { ok, clock } = await serving(features);
  const first = await ok(QUAKES, { ...BOTH_DAYS, page_size: 1 });
  features[0] = quake("moved", MIDNIGHT - 1000);
  clock.advance({ minutes: 15 });
  const second = await ok(QUAKES, { ...BOTH_DAYS, page_size: 1, cursor: first.pagination.cursor });
  expect([idsOf(first), idsOf(second)]).toEqual([["moved"], ["older"]]);
});

test("a country brief counts a revised earthquake once", async () => {
  const inJapan = (time, mag) => quake("moved", time, { mag, lat: 36, lon: 138, place: "Honshu" });
  const features = [inJapan(MIDNIGHT - 1000, 6)];
  const { ok, clock } = await serving(features);
  const facts = async () =>
    (await ok("intelligence/get-country-intel-brief", { country_code: "JP" })).facts
      .map(({ text }) => text)
      .filter((text) => /magnitude/i.test(text));
  await facts();
  features[0] = inJapan(MIDNIGHT + 1000, 6.2);
  clock.advance({ minutes: 5 });
  expect(await facts()).toEqual([
    "Earthquakes of magnitude 4.5 or more since 2026-10-07: 1.",
    "Magnitude 6.2 on 2026-10-14: Honshu.",
  ]);
});
