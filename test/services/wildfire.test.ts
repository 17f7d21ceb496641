import fc from "fast-check";
import { expect, test } from "vitest";
import { searchFires } from "../../src/datasets/fires/search.js";
import { boxHolds } from "../../src/geo/box.js";
import { spotOf } from "../../src/models/fires/spot.js";
import { FireTableBuilder } from "../../src/models/fires/table.js";
import { DAY, HOUR, NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";

const LIST = "wildfire/list-fire-detections";
const KEY = { FIRMS_MAP_KEY: "k3y" };
const HEADER = "latitude,longitude,bright_ti4,acq_date,acq_time,satellite,confidence,frp,daynight";
const file = (...rows) => ({ body: [HEADER, ...rows].join("\n") });
const row = (latitude, longitude, time = "2026-10-14,0900", confidence = "nominal") =>
  `${latitude},${longitude},330.5,${time},N20,${confidence},4.25,D`;
const firms = (reply) => sourceOf(reply, "nasa-firms");
const longitudes = (fires) => fires.map(({ location }) => location.longitude);

async function withRows(rows, options) {
  const api = await startApi(options);
  api.upstream.answer("", file(...rows));
  return { ...api, fires: (fields) => api.walk(LIST, fields, "fire_detections") };
}

test("a detection has its published values and its country; what is unknown is left out", async () => {
  const { fires } = await withRows([row(25.2, 55.27), "0,-140,,2026-10-14,3,N20,,,"]);
  expect(await fires()).toEqual([
    {
      id: "20261014T0900-11520000-23527000-n20",
      location: { latitude: 25.2, longitude: 55.27 },
      brightness: 330.5,
      frp: 4.25,
      confidence: "NOMINAL",
      satellite: "NOAA-20",
      detected_at: Date.UTC(2026, 9, 14, 9),
      country: "AE",
      day_night: "D",
    },
    {
      id: "20261014T0003-09000000-04000000-n20",
      location: { latitude: 0, longitude: -140 },
      satellite: "NOAA-20",
      detected_at: Date.UTC(2026, 9, 14, 0, 3),
      country: "",
      day_night: "",
    },
  ]);
});

test("the default is a rolling 24 hours, and both ends of a range are inclusive", async () => {
  const rows = [row(0, 1, "2026-10-13,0240"), row(0, 2, "2026-10-13,0241"), row(0, 3, "2026-10-14,0100")];
  const { fires, upstream } = await withRows(rows, { now: "2026-10-14T02:41Z" });
  const at = Date.UTC(2026, 9, 14, 1);
  expect(longitudes(await fires())).toEqual([3, 2]);
  expect(longitudes(await fires({ start: at, end: at }))).toEqual([3]);
  expect(await fires({ start: at + 1, end: at + 2 })).toEqual([]);
  expect(upstream.requests).toHaveLength(3);
});

test("MODIS percentages are banded at 30 and 80", async () => {
  const { fires } = await withRows([29, 30, 79, 80].map((percent) => row(0, percent, undefined, percent)));
  expect((await fires()).map(({ confidence }) => confidence)).toEqual(["LOW", "NOMINAL", "NOMINAL", "HIGH"]);
  expect(longitudes(await fires({ min_confidence: "nominal" }))).toEqual([30, 79, 80]);
});

test("rows with no place or an impossible time are counted and left out", async () => {
  const bad = [
    row("", 1),
    row(91, 1),
    row(0, 1, "2026-02-30,0900"),
    row(0, 1, "2026-10-14,0960"),
    row(0, 1, "2026-10-14,"),
  ];
  const { ok } = await withRows([...bad, ...[1, 2, 3, 4, 5].map((longitude) => row(1, longitude))]);
  const reply = await ok(LIST);
  expect(reply.fire_detections).toHaveLength(5);
  expect(firms(reply).note).toContain("5 unreadable records were left out");
});

test.each([
  [170, -170, [-175, 175]],
  [-190, -170, [-175, 175]],
  [-200, 200, [-175, 1, 175]],
])("a box from %i to %i", async (sw_lon, ne_lon, expected) => {
  const { fires } = await withRows([row(0, 175), row(0, -175), row(0, 1)]);
  expect(longitudes(await fires({ sw_lon, ne_lon, sw_lat: -1, ne_lat: 1 }))).toEqual(expected);
});

test("a walk keeps its range, and repeats nothing when a newer detection arrives", async () => {
  const rows = [row(0, 1), row(0, 2), row(0, 3, "2026-10-13,1230")];
  const { ok, clock, upstream } = await withRows(rows);
  const { cursor } = (await ok(LIST, { page_size: 2 })).pagination;
  clock.advance({ hours: 1 });
  upstream.answer("", file(...rows, row(0, 4, "2026-10-14,1300")));
  const last = await ok(LIST, { page_size: 2, cursor });
  expect([longitudes(last.fire_detections), last.pagination.has_more]).toEqual([[3], false]);
});

test("a walk through the day's files, the week's and the area API gives each detection once, in order", async () => {
  const { walk, upstream } = await startApi({ env: KEY });
  const today = Date.UTC(2026, 9, 14);
  const box = { sw_lat: -20, ne_lat: -10, sw_lon: 125, ne_lon: 140 };
  const fires = await walk(LIST, { ...box, start: today - 11 * DAY, end: today - 1, page_size: 37 }, "fire_detections");

  // The sample has 4 satellites, each passing twice a day and seeing 5 pixels.
  expect(new Set(fires.map(({ id }) => id)).size).toBe(11 * 40);
  expect(fires).toEqual(fires.toSorted((a, b) => b.detected_at - a.detected_at || (a.id < b.id ? -1 : 1)));
  expect([fires.length, upstream.requestsTo("7d").length, upstream.requestsTo("/area/").length]).toEqual([440, 3, 12]);
});

test("a search that finds nothing reads only two archive days a page", async () => {
  const { ok, upstream } = await startApi({ env: KEY });
  const reply = await ok(LIST, { start: 1, end: NOW - 30 * DAY, sw_lat: 80, ne_lat: 81, sw_lon: 0, ne_lon: 1 });
  expect([reply.fire_detections, reply.pagination.has_more, upstream.requests.length]).toEqual([[], true, 6]);
});

test("an old day comes from the reprocessed archive, and a sensor's blank day is named", async () => {
  const { ok, upstream } = await startApi({ env: KEY });
  upstream.answer(/_NRT|NOAA20_SP/, file());
  const reply = await ok(LIST, { start: Date.UTC(2019, 0, 5), end: Date.UTC(2019, 0, 5, 23) });
  expect(new Set(reply.fire_detections.map(({ satellite }) => satellite))).toEqual(new Set(["Terra", "Aqua"]));
  expect(firms(reply)).toMatchObject({ state: "PARTIAL", note: "It has no detections from NOAA-20 on 2019-01-05." });
  expect(upstream.requestsTo("NOAA21")).toEqual([]);
});

test("a range outside coverage says so", async () => {
  const { ok, call } = await startApi();
  expect(firms(await ok(LIST, { start: NOW - 9 * DAY })).note).toBe(
    "Detections of days before 2026-10-07 need FIRMS_MAP_KEY.",
  );
  expect(firms(await ok(LIST, { start: NOW + DAY })).note).toBe("The range lies in the future.");
  expect(await call(LIST, { end: NOW - 9 * DAY })).toMatchObject({
    status: 503,
    body: { error: "not_configured", message: "nasa-firms: days before 2026-10-07 need FIRMS_MAP_KEY." },
  });
  const early = await (await startApi({ env: KEY })).ok(LIST, { end: Date.UTC(1999, 0) });
  expect([early.fire_detections, firms(early).note]).toEqual([[], "Its archive starts on 2000-11-01."]);
});

test("a file that starts late says so", async () => {
  const { ok } = await withRows([row(0, 1)]);
  expect(firms(await ok(LIST)).note).toContain("NOAA-20 24h file starts at 2026-10-14T09:00:00Z");
});

test("one failed file is PARTIAL and named", async () => {
  const { ok, upstream } = await startApi();
  upstream.fail("MODIS");
  const reply = await ok(LIST);
  expect(reply.fire_detections).toHaveLength(100);
  expect(firms(reply)).toMatchObject({
    state: "PARTIAL",
    note: expect.stringMatching(/^MODIS 24h file: answered 500/),
  });
});

test("a walk waits at days that cannot be read, and does not step over them", async () => {
  const { ok, call, upstream, clock } = await withRows([row(0, 1), row(0, 2, "2026-10-11,0900")]);
  upstream.fail("7d");
  const start = NOW - 4 * DAY;
  const first = await ok(LIST, { start });
  expect([longitudes(first.fire_detections), firms(first).state]).toEqual([[1], "PARTIAL"]);
  expect((await call(LIST, { start, cursor: first.pagination.cursor })).status).toBe(503);
  upstream.answer("7d", file(row(0, 1), row(0, 2, "2026-10-11,0900")));
  clock.advance({ minutes: 1 });
  expect(longitudes((await ok(LIST, { start, cursor: first.pagination.cursor })).fire_detections)).toEqual([2]);
});

test("after a restart, empty files do not replace the last good ones", async () => {
  const dataDir = temporaryDirectory();
  const query = { end: NOW, sw_lat: -30, ne_lat: 30, sw_lon: 0, ne_lon: 140 };
  const before = await startApi({ dataDir });
  const good = await before.ok(LIST, query);
  await before.close();
  const stale = await (await withRows([], { dataDir, now: NOW + HOUR })).ok(LIST, query);
  expect([stale.fire_detections, firms(stale).state]).toEqual([good.fire_detections, "STALE"]);
});

test("the sorted table and its grid find what a plain filter finds", async () => {
  const degrees = (limit) =>
    fc.oneof(
      fc.constantFrom(-limit, limit, 0, 2),
      fc.integer({ min: -limit * 1e5, max: limit * 1e5 }).map((steps) => steps / 1e5),
    );
  const fire = fc.record({ minute: fc.nat(5), latitude: degrees(90), longitude: degrees(180), flags: fc.nat(3) });
  const box = fc
    .tuple(degrees(90), degrees(90), degrees(180), degrees(180))
    .map(([a, b, west, east]) => ({ south: Math.min(a, b), north: Math.max(a, b), west, east }));
  const fires = fc.uniqueArray(fire, {
    maxLength: 200,
    size: "max",
    selector: (f) => `${f.minute} ${f.latitude} ${f.longitude}`,
  });
  const property = fc.asyncProperty(
    fires,
    box,
    fc.nat(3),
    fc.integer({ min: 1, max: 9 }),
    async (all, box, minConfidence, limit) => {
      const spotted = all.map((each) => ({ ...each, spot: spotOf(each.latitude, each.longitude, 1) }));
      const builder = new FireTableBuilder();
      for (const each of [...spotted, ...spotted]) builder.add(each);
      const query = { after: { minute: 4, spot: -1 }, oldestMinute: 1, box, minConfidence };
      const expected = spotted
        .filter(
          (f) => f.minute >= 1 && f.minute <= 4 && f.flags >= minConfidence && boxHolds(box, f.latitude, f.longitude),
        )
        .sort((a, b) => b.minute - a.minute || a.latitude - b.latitude || a.longitude - b.longitude);
      const marks = (list) => list.map(({ minute, spot }) => [minute, spot]);
      expect(marks(searchFires([await builder.build()], query, limit).matches)).toEqual(
        marks(expected.slice(0, limit)),
      );

      // In two tables and with a budget of two rows, going on from each stop finds the same.
      const halves = [new FireTableBuilder(), new FireTableBuilder()];
      for (const each of spotted) halves[each.minute % 2].add(each);
      const tables = await Promise.all(halves.map((half) => half.build()));
      const walked = [];
      for (let { after } = query; after; ) {
        const { matches, stoppedAt } = searchFires(tables, { ...query, after }, limit, 2);
        walked.push(...matches);
        after = matches.length === limit ? matches.at(-1) : stoppedAt;
      }
      expect(marks(walked)).toEqual(marks(expected));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a file that has stopped being updated is PARTIAL, though the others are current", async () => {
  const { ok, upstream } = await withRows([row(0, 1)]);
  upstream.answer("MODIS", file(row(0, 2, "2026-10-11,0900")));
  expect(firms(await ok(LIST))).toMatchObject({
    state: "PARTIAL",
    note: expect.stringContaining("MODIS 24h file ends at 2026-10-11T09:00:00Z"),
  });
});

test("of one detection's versions, the most processed is kept, in either order", async () => {
  const pairs = [
    ["2.0URT", "2.0NRT"],
    ["2.0URT", "2.0RT"],
    ["6.1RT", "6.1NRT"],
    ["2.0NRT", "2"],
  ];
  const rows = pairs.flatMap(([early, late], index) => {
    const versions = (latitude) =>
      [
        [9, early],
        [5, late],
      ].map(([frp, version]) => `${latitude},${index},330,2026-10-14,0900,N20,n,${frp},N,${version}`);
    return [...versions(1), ...versions(2).reverse()];
  });
  const { fires, upstream } = await withRows([]);
  upstream.answer("", { body: [`${HEADER},version`, ...rows].join("\n") });
  expect(await fires()).toMatchObject(Array(8).fill({ frp: 5, day_night: "N", confidence: "NOMINAL" }));
});

test("fill values are unset, and a power of 0 stays", async () => {
  const { fires } = await withRows(["1,1,-999,2026-10-14,0900,T,-1,-999,D", "1,2,0,2026-10-14,0900,T,255,0,D"]);
  expect((await fires()).map(({ brightness, frp, confidence }) => [brightness, frp, confidence])).toEqual([
    [undefined, undefined, undefined],
    [undefined, 0, undefined],
  ]);
});

test("NOAA-21's archive is read from March 2023", async () => {
  const { ok, upstream } = await startApi({ env: KEY });
  upstream.answer(/_NRT/, file());
  const reply = await ok(LIST, { start: Date.UTC(2023, 2, 1), end: Date.UTC(2023, 2, 1, 23) });
  expect(reply.fire_detections.map(({ satellite }) => satellite)).toContain("NOAA-21");
  expect(upstream.requestsTo("VIIRS_NOAA21_SP/world/1/2023-03-01")).toHaveLength(1);
});
