import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  Event_Kind as Kind,
  Event_LocationPrecision as Precision,
  Event_Severity as Severity,
  Event_Status as Status,
} from "../../gen/worldmon/events/v1/event_pb.js";
import { localCaller } from "../../src/api/caller.js";
import { areaOf } from "../../src/datasets/area.js";
import { countEvents } from "../../src/datasets/events/counts.js";
import { scanEvents } from "../../src/datasets/events/scan.js";
import { callTool } from "../../src/server/mcp/call-tool.js";
import { DAY, HOUR, MINUTE, NOW, queryOf, temporaryDirectory } from "../support/api.js";
import { COUNTS, eventAt, GET, LIST, square, startEvents } from "../support/events.js";
import { ALL_TIME } from "../support/history.js";
import { archive, fakeSource, instant, startIngesting } from "../support/ingestion.js";

const MIDNIGHT = NOW - (NOW % DAY);

describe("list-events", () => {
  test("compact pages hold ten times as many events, without their typed records", async () => {
    const { record, ok } = await startEvents();
    const fields = { where: [35, 139], earthquake: { magnitude: 5 } };
    await record(...Array.from({ length: 25 }, (_, index) => eventAt(`e${index + 10}`, fields)));
    const first = await ok(LIST, { compact: true, page_size: 2 });
    const second = await ok(LIST, { compact: true, page_size: 2, cursor: first.pagination.cursor });
    expect([first.events.length, second.events.length, second.pagination.has_more]).toEqual([20, 5, false]);
    const { earthquake, ...rest } = (await ok(LIST)).events[0];
    expect([earthquake.magnitude, first.events[0]]).toEqual([5, rest]);
    expect((await ok(LIST, { compact: true, lat: 35, lon: 139 })).events[0]).toEqual({ ...rest, distance_km: 0 });
  });

  test("gives what overlaps the last 24 hours, newest first, without retracted or doubtful events", async () => {
    const { record, ids } = await startEvents();
    await record(
      eventAt("b"),
      eventAt("a"),
      eventAt("old", { at: NOW - 2 * DAY }),
      eventAt("going-on", { at: NOW - 90 * DAY, lastsMs: Infinity }),
      eventAt("just-ended", { at: NOW - 3 * DAY, lastsMs: 2 * DAY + HOUR, severity: Severity.SEVERE }),
      eventAt("withdrawn", { status: Status.RETRACTED }),
      eventAt("doubtful", { confidence: 1 }),
    );
    expect(await ids({ page_size: 1 })).toEqual(["a", "b", "just-ended", "going-on"]);
    expect(await ids({ min_confidence: "low", min_severity: "minor", start: NOW - HOUR })).toEqual([
      "a",
      "b",
      "doubtful",
      "going-on",
    ]);
    expect(await ids({ min_severity: "moderate" })).toEqual(["just-ended"]);
  });

  test("measures to the nearest part of a shape, and never from a country's centre", async () => {
    const { record, ok, ids } = await startEvents();
    await record(
      eventAt("corner", { where: [1.7, 1.7] }),
      eventAt("point", { where: [0, 1] }),
      eventAt("round", { where: [30, 30], shape: square(-1, -1, 40) }),
      eventAt("shape", { where: [0, 6], shape: square(-4, 1.5, 8) }),
      eventAt("somewhere", { where: [0, 0], locationPrecision: Precision.COUNTRY, countries: ["SD"] }),
    );
    const { events } = await ok(LIST, { lat: 0, lon: 0, radius_km: 200 });
    // A degree of a great circle is 111.195 km.
    expect(events.map(({ id, distance_km, geometry }) => [id, distance_km, geometry])).toEqual([
      ["point", 111.195, ""],
      ["round", 0, ""],
      ["shape", 166.793, ""],
    ]);
    expect((await ok(LIST, { lat: 0, lon: 1, radius_km: 1 })).events[0]).toMatchObject({ id: "point", distance_km: 0 });
    expect((await ok(LIST)).events.filter((event) => "distance_km" in event)).toEqual([]);
    expect(await ids({ place: "Sudan", page_size: 1 })).toEqual(["round", "somewhere"]);
  });

  test("a walk shows the first page's moment and range, whatever arrives, and across a restart", async () => {
    const dataDir = temporaryDirectory();
    const first = await startEvents({ dataDir });
    await first.record(eventAt("a", { at: NOW - 1 }), eventAt("b"), eventAt("c", { at: NOW - 23 * HOUR }));
    const page = await first.ok(LIST, { page_size: 1 });
    const moved = [eventAt("a", { at: NOW - 5 * HOUR, after: 1 }), eventAt("b", { at: NOW, after: 1 })];
    await first.history.events.commit({ events: [...moved, eventAt("late", { at: NOW - 2 * HOUR })], covered: [] });
    await first.close();

    const second = await startEvents({ dataDir, now: NOW + 5 * HOUR });
    const rest = await second.ok(LIST, { cursor: page.pagination.cursor });
    expect([...page.events, ...rest.events].map(({ id, revision }) => id + revision)).toEqual(["a1", "b1", "c1"]);
  });

  test("the same as_of gives the same reply, about the 24 hours before it", async () => {
    const { record, history, ok, call, clock } = await startEvents();
    await record(eventAt("a"));
    clock.advance({ minutes: 1 });
    const as_of = clock.now();
    const before = await ok(LIST, { as_of });
    await history.events.commit({ events: [eventAt("a", { after: 1, title: "new" }), eventAt("b")], covered: [] });
    clock.advance({ days: 3 });
    expect(before.events.map(({ id }) => id)).toEqual(["a"]);
    expect(await ok(LIST, { as_of })).toEqual(before);
    expect((await call(LIST, { as_of: clock.now() + 1 })).body.message).toMatch(/^as_of must not be in the future/);
  });

  test("a scan in short steps over a set of areas finds what testing every event finds", async () => {
    const { record, history } = await startEvents();
    const point = fc
      .tuple(fc.integer({ min: 600, max: 900 }), fc.integer({ min: -1800, max: 1800 }))
      .map(([a, b]) => [a / 10, b / 10]);
    const points = fc.sample(point, { seed: 1, numRuns: 400 });
    const events = points.map((where, index) => eventAt(`e${index}`, { where, at: NOW - (index % 50) }));
    await record(...events);
    const rad = Math.PI / 180;
    const km = ([a, b], [c, d]) =>
      6371.0088 *
      Math.acos(
        Math.min(
          1,
          Math.sin(a * rad) * Math.sin(c * rad) + Math.cos(a * rad) * Math.cos(c * rad) * Math.cos((b - d) * rad),
        ),
      );
    const property = fc.asyncProperty(
      fc.array(point, { minLength: 1, maxLength: 3 }),
      fc.integer({ min: 10, max: 1500 }),
      async (centres, radiusKm) => {
        const areas = await Promise.all(centres.map(([lat, lon]) => areaOf({ lat, lon, radiusKm })));
        const found = [];
        let after;
        do {
          const page = await scanEvents(history.events, { period: ALL_TIME, areas }, { after, size: 9, budget: 1 });
          found.push(...page.matches.map(({ stored }) => stored.event.id));
          after = page.next;
        } while (after);
        const near = points.flatMap((where, index) =>
          centres.some((centre) => km(centre, where) <= radiusKm) ? `e${index}` : [],
        );
        expect(found.sort()).toEqual(near.sort());
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 20 });
  });

  test("a GeoJSON export has each event's shape, and CSV its point", async () => {
    const { record, url } = await startEvents();
    await record(
      eventAt("a", { where: [1, 2] }),
      eventAt("b", { where: [1, 1], shape: square(0, 0, 2) }),
      eventAt("c", { nationwide: true, countries: ["LS"] }),
      eventAt("d"),
    );
    const text = async (name, _format) => (await fetch(`${url}/api/events/v1/${name}?${queryOf({ _format })}`)).text();
    for (const name of ["list-events", "list-changes"]) {
      expect(JSON.parse(await text(name, "geojson")).features.map(({ geometry }) => geometry)).toEqual([
        { type: "Point", coordinates: [2, 1] },
        square(0, 0, 2),
        expect.objectContaining({ type: "MultiPolygon" }),
        null,
      ]);
    }
    const [row] = parse(await text("list-events", "csv"), { bom: true, columns: true });
    expect(row).toMatchObject({ id: "a", "location.longitude": "2", started_at: "2026-10-14T11:20:00.000Z" });
  });
});

test("get-event takes a related id, and gives the shape and the revisions known then", async () => {
  const { record, ok, clock } = await startEvents();
  await record(eventAt("a", { shape: square(0, 0, 1), relatedIds: ["b"] }));
  const as_of = clock.now();
  await record(eventAt("a", { shape: square(0, 0, 2), relatedIds: ["b"], after: 1 }));
  const summary = ({ event, revisions }) => [
    event.id,
    JSON.parse(event.geometry),
    revisions.map(({ revision }) => revision),
  ];
  expect(summary(await ok(GET, { id: "b" }))).toEqual(["a", square(0, 0, 2), [1, 2]]);
  expect(summary(await ok(GET, { id: "a", as_of }))).toEqual(["a", square(0, 0, 1), [1]]);
  const unknown = await ok(GET, { id: "c" });
  expect([unknown.event, unknown.note]).toEqual([undefined, expect.stringContaining('No event with the id "c"')]);
});

describe("coverage", () => {
  const coverage = async ({ ok }, fields) => (await ok(LIST, { kinds: "EARTHQUAKE", ...fields })).coverage[0];

  test("has a row for every kind, and is complete only from when the record began until now", async () => {
    const api = await startIngesting([fakeSource("one")]);
    const rows = (await api.ok(LIST)).coverage;
    expect(rows).toHaveLength(18);
    expect(rows.filter(({ complete }) => complete)).toEqual([
      { kind: "EARTHQUAKE", complete: true, gaps: [], note: "" },
    ]);
    expect(rows[3]).toEqual({
      kind: "FLOOD",
      complete: false,
      gaps: [{ start: NOW - DAY, end: NOW }],
      note: "No provider gives this kind.",
    });
    expect(await coverage(api, { start: NOW - 2 * DAY, end: NOW + HOUR })).toMatchObject({
      complete: false,
      gaps: [
        { start: NOW - 2 * DAY, end: NOW - DAY - 1 },
        { start: NOW + MINUTE + 1, end: NOW + HOUR },
      ],
    });
  });

  test("counts the time since the last read, until a read fails or is late", async () => {
    const source = fakeSource("one");
    const api = await startIngesting([source]);
    await coverage(api);
    api.clock.advance({ seconds: 50 });
    expect(await coverage(api, { start: NOW + 10_000 })).toMatchObject({ complete: true });
    source.isDown = true;
    api.clock.advance({ seconds: 20 });
    expect(await coverage(api)).toMatchObject({ complete: false, gaps: [{ start: NOW + 1, end: NOW + 70_000 }] });
    api.clock.advance({ hours: 1 });
    expect(await coverage(api, { as_of: NOW + 50_000 })).toMatchObject({ complete: true });
    expect(await coverage(api, { as_of: NOW + 4 * MINUTE })).toMatchObject({ gaps: [{ start: NOW + 1 }] });
  });

  test("is incomplete while a main provider's first read is under way", async () => {
    let answer;
    const slow = fakeSource("two");
    const { read } = slow;
    const answering = new Promise((resolve) => {
      answer = resolve;
    });
    slow.read = (asked) => answering.then(() => read(asked));
    const api = await startIngesting([fakeSource("one"), slow], { timing: { coldWaitMs: 20 } });
    // A reply is repeated for a second.
    const later = () => {
      api.clock.advance({ seconds: 1 });
      return coverage(api);
    };
    await expect.poll(later).toMatchObject({ gaps: [] });
    expect(await later()).toMatchObject({ complete: false, note: "two is still loading." });
    answer();
    await expect.poll(later).toMatchObject({ complete: true, note: "" });
  });

  test("is complete only where a working source sees, and a supplementary one does not count", async () => {
    const extent = {
      countries: ["US"],
      boxes: [{ south: 50, north: 60, west: 10, east: 30 }],
      note: "Two places only",
    };
    const api = await startIngesting([fakeSource("one", { extent }), fakeSource("two", { isSupplementary: true })]);
    for (const seen of [{ countries: "US" }, { lat: 38, lon: -98 }, { lat: 55, lon: 20 }])
      expect(await coverage(api, seen)).toMatchObject({ complete: true });
    for (const unseen of [{}, { countries: "US,CA" }, { lat: 48.9, lon: -100 }, { lat: 0, lon: -30 }])
      expect(await coverage(api, unseen)).toMatchObject({
        complete: false,
        note: expect.stringContaining("Two places"),
      });
  });
});

describe("get-event-counts", () => {
  test("gives 0 only for steps that were recorded", async () => {
    const source = fakeSource("one", {
      archive: archive(),
      records: [instant("a", NOW - 20 * HOUR, { confidence: 3 })],
    });
    const { ok } = await startIngesting([source]);
    const { counts } = await ok(COUNTS, { start: MIDNIGHT - 3 * DAY, step: "day", kinds: "EARTHQUAKE,FLOOD" });
    expect(counts).toEqual([
      { at: MIDNIGHT - DAY, kind: "EARTHQUAKE", country: "", count: 1, complete: false },
      { at: MIDNIGHT, kind: "EARTHQUAKE", country: "", count: 0, complete: true },
    ]);
  });

  test.each([{}, { lat: 0, lon: 0, radius_km: 20_000 }])(
    "groups by the UTC calendar, with the area %j",
    async (area) => {
      const { record, ok } = await startEvents();
      const on = (month, day) => Date.UTC(2026, month - 1, day);
      await record(
        eventAt("before", { where: [1, 1], at: on(1, 1), lastsMs: Infinity, kind: Kind.FLOOD }),
        eventAt("sunday", { where: [1, 1], at: on(10, 5) - 1, countries: ["SD", "TD"], severity: Severity.SEVERE }),
        eventAt("monday", { where: [1, 1], at: on(10, 5), countries: ["SD"] }),
      );
      const rows = async (fields) =>
        (await ok(COUNTS, { start: on(9, 30), ...area, ...fields })).counts.map((row) => [
          row.at,
          row.kind ?? row.severity ?? row.country,
          row.count,
        ]);
      expect(await rows({ step: "week" })).toEqual([
        [on(9, 30), "EARTHQUAKE", 1],
        [on(9, 30), "FLOOD", 1],
        [on(10, 5), "EARTHQUAKE", 1],
      ]);
      expect(await rows({ step: "month", group_by: "severity" })).toEqual([
        [on(9, 30), "", 1],
        [on(10, 1), "", 1],
        [on(10, 1), "SEVERE", 1],
      ]);
      expect(await rows({ group_by: "country" })).toEqual([
        [on(9, 30), "", 1],
        [on(9, 30), "SD", 2],
        [on(9, 30), "TD", 1],
      ]);
      expect(await rows({ group_by: "country", countries: "TD" })).toEqual([[on(9, 30), "TD", 1]]);
    },
  );

  test("a box is counted exactly, and only what lies on its edges is tested", async () => {
    const { record, history } = await startEvents();
    const corner = {
      type: "LineString",
      coordinates: [
        [169, 9.5],
        [170.2, 12],
      ],
    };
    await record(
      ...Array.from({ length: 1200 }, (_, index) => eventAt(`e${index}`, { where: [5, index % 2 ? 175 : -175] })),
      eventAt("on the edge", { where: [10, 175] }),
      eventAt("just outside", { where: [10.0001, 175] }),
      eventAt("on 180 degrees", { where: [5, 180] }),
      eventAt("in four cells", { shape: square(1.5, 171.5, 1) }),
      eventAt("half inside", { shape: square(9, 171, 2) }),
      eventAt("past the corner", { shape: corner }),
      eventAt("nowhere"),
    );
    for (const swLat of [0, -89]) {
      const scan = { period: ALL_TIME, areas: [await areaOf({ swLat, swLon: 170, neLat: 10, neLon: -100 })] };
      expect(await countEvents(history.events, scan, DAY, false, 10)).toMatchObject([{ count: 1204 }]);
    }
  });

  test("refuses what it cannot count exactly, and ranges past its limits", async () => {
    const { record, history, call } = await startEvents();
    await record(...Array.from({ length: 1200 }, (_, index) => eventAt(`e${index}`, { where: [0, 0] })));
    const scan = { period: ALL_TIME, areas: [await areaOf({ lat: 0, lon: 0 })] };
    expect(await countEvents(history.events, scan, DAY, false, 1200)).toMatchObject([{ count: 1200 }]);
    await expect(countEvents(history.events, scan, DAY, false, 500)).rejects.toThrow("too many to count exactly");
    expect((await call(COUNTS, { start: NOW - 90 * DAY, step: "hour" })).body.message).toMatch("2000 steps");
    expect((await call(COUNTS, { start: 0 })).body.message).toMatch("3660 days");
  });
});

test("an MCP call may give the geometry as an object", async () => {
  const { record, app } = await startEvents();
  await record(eventAt("inside", { where: [1, 1] }), eventAt("outside", { where: [5, 5] }));
  const operation = app.operations.find(({ name }) => name === LIST);
  const { content } = await callTool(app, operation, { geometry: square(0, 0, 2) }, localCaller);
  expect(JSON.parse(content[0].text).events.map(({ id }) => id)).toEqual(["inside"]);
});

test("a shape too long for a URL is refused with the cause", async () => {
  const { status, body } = await (await startEvents()).call(LIST, { geometry: "1".repeat(20_000) });
  expect([status, body.message]).toEqual([400, expect.stringContaining("16 KiB")]);
});

test("list-places gives a theater's bounds, the short way across 180 degrees, and none for a city", async () => {
  const { ok } = await startEvents();
  const boundsOf = async (query) => (await ok("events/list-places", { query })).places[0].bounds;
  expect(await boundsOf("Indo-Pacific")).toEqual({ sw_lat: -60, sw_lon: 60, ne_lat: 66.56, ne_lon: -135 });
  expect(await boundsOf("Arctic")).toEqual({ sw_lat: 66.56, sw_lon: -180, ne_lat: 90, ne_lon: 180 });
  expect(await boundsOf("Paris")).toBeUndefined();
});

test("list-places finds a name without its accents, and its id is a place", async () => {
  const { ok, record, ids } = await startEvents();
  await record(eventAt("a", { where: [-23.5, -46.6] }));
  const { places } = await ok("events/list-places", { query: "sao paulo" });
  expect(places[0]).toMatchObject({ name: "São Paulo", type: "CITY", country: "BR" });
  expect(await ids({ place: places[0].id })).toEqual(["a"]);
});
