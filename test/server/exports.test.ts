import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { get as httpGet } from "node:http";
import { connect } from "node:http2";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, constants, gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { describe, expect, test, vi } from "vitest";
import { ListEarthquakesResponseSchema } from "../../gen/worldmon/seismology/v1/seismology_pb.js";
import { chunksOf } from "../../src/api/exports/chunks.js";
import { FORMATS } from "../../src/api/exports/formats.js";
import { placeOf } from "../../src/api/exports/geometry.js";
import { chooseList } from "../../src/api/exports/lists.js";
import { walkPages } from "../../src/api/exports/walk.js";
import { isTime } from "../../src/api/fields.js";
import { operations } from "../contract/cases.js";
import { DAY, HOUR, NOW, queryOf, startApi, temporaryDirectory } from "../support/api.js";
import { readParquet } from "../support/parquet.js";
import { catalogueOf, QUAKES, QUAKES_PATH, quake, TODAY } from "../support/quakes.js";

const readCsv = (text) => parse(text, { bom: true, columns: true });
const readLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const READERS = { csv: readCsv, ndjson: readLines, geojson: (text) => JSON.parse(text).features };
const runs = (command, ...args) => Boolean(process.env.CI) || spawnSync(command, args).status === 0;

async function serving(features, options) {
  const api = await startApi(options);
  api.upstream.answer("usgs.gov", catalogueOf(features));
  const get = (query, headers) => fetch(`${api.url}${QUAKES_PATH}?${queryOf({ ...TODAY, ...query })}`, { headers });
  return { ...api, get, text: async (query) => (await get(query)).text() };
}

const many = (count, from = NOW) =>
  Array.from({ length: count }, (_, index) => quake(`q${index}`, from - index * 1000));

test("CSV has flat columns, ISO times, empty cells for the unknown, and its sources", async () => {
  const { text } = await serving([quake("a", NOW - HOUR, { mag: null, place: 'Near "Åre",\nSweden', lon: -20 })]);
  expect(readCsv(await text({ _format: "csv" }))).toEqual([
    {
      id: "a",
      place: 'Near "Åre",\nSweden',
      magnitude: "",
      depth_km: "5",
      "location.latitude": "10",
      "location.longitude": "-20",
      occurred_at: "2026-10-14T11:20:00.000Z",
      source_url: "https://example.com/a",
      alert_level: "",
      magnitude_type: "",
      mmi: "",
      tsunami_flag: "",
      _sources: "usgs=FRESH",
      _fetched_at: "2026-10-14T12:20:00.000Z",
      _attribution: "U.S. Geological Survey",
      _note: "",
      _last: "true",
    },
  ]);
});

test.each(["=1+1", "+1", "-1+1", "@SUM(A1)", "＝1"])("the text %s cannot become a formula", async (place) => {
  const { text } = await serving([quake("a", NOW, { place })]);
  expect(readCsv(await text({ _format: "csv" }))[0].place).toBe(`'${place}`);
});

test.each(["csv", "ndjson"])("%s holds every page, and marks only its last record", async (format) => {
  const { text } = await serving(many(300));
  const rows = READERS[format](await text({ _format: format, start: NOW - 3 * DAY }));
  expect(rows.map(({ id }) => id)).toEqual(many(300).map(({ id }) => id));
  expect(rows.filter(({ _last }) => String(_last) === "true").map(({ id }) => id)).toEqual(["q299"]);
});

test("an export with no records keeps its columns and names its sources", async () => {
  const response = await (await serving([])).get({ _format: "csv" });
  expect(response.headers.get("worldmon-sources")).toBe("usgs=FRESH");
  expect(await response.text()).toMatch(/^"id","place",.*"_last"\r\n$/);
});

test.each([
  ["text/csv", "text/csv"],
  ["text/csv; charset=UTF-8; header=present", "text/csv"],
  ["text/*", "text/csv"],
  ["image/png", "application/json"],
  ["application/json;q=0.5, application/geo+json", "application/geo+json"],
  ["*/*, application/x-ndjson", "application/x-ndjson"],
  ["text/csv;q=0.1, application/json", "application/json"],
  ["text/html,application/xml;q=0.9,*/*;q=0.8", "application/json"],
])("Accept: %s gives %s, after a plain request for the same address", async (accept, type) => {
  const { get } = await serving(many(2));
  await get({});
  await get({});
  expect((await get({}, { accept })).headers.get("content-type")).toBe(`${type}; charset=utf-8`);
});

test.each([
  [{ _format: "xlsx" }, /_format must be one of json, csv, ndjson, geojson/],
  [{ _format: "csv", page_size: 5 }, /takes no page_size/],
  [{ _format: "csv", _list: "sources" }, /_list must be one of earthquakes/],
  [{ _format: "csv", end: 0 }, /start must not be after end/],
])("%o is refused before anything is sent", async (query, message) => {
  const response = await (await serving([])).get(query);
  expect([response.status, (await response.json()).message]).toEqual([400, expect.stringMatching(message)]);
});

test.each(Object.keys(READERS))(
  "%s that fails half-way breaks the transfer, and what arrived does not parse",
  async (format) => {
    const { get, upstream } = await serving(many(250));
    upstream.fail("starttime=2026-10-13");
    upstream.fail("seismicportal.eu");
    const response = await get({ _format: format, start: NOW - DAY }, { "accept-encoding": "identity" });
    const chunks = [];

    await expect(async () => {
      for await (const chunk of response.body) chunks.push(chunk);
    }).rejects.toThrow();

    const arrived = Buffer.concat(chunks).toString();
    expect(arrived).toMatch(/EXPORT INCOMPLETE: usgs: .*answered 500/);
    expect(() => READERS[format](arrived)).toThrow();
  },
);

describe.each([
  ["gzip", gunzipSync, constants.Z_SYNC_FLUSH],
  ["br", brotliDecompressSync, constants.BROTLI_OPERATION_FLUSH],
])("with Accept-Encoding: %s", (coding, inflate, finishFlush) => {
  async function download({ url }, query) {
    const address = `${url}${QUAKES_PATH}?${queryOf({ ...TODAY, ...query })}`;
    const [response] = await once(httpGet(address, { headers: { "accept-encoding": coding } }), "response");
    const chunks = [];
    await new Promise((done) =>
      response
        .on("data", (chunk) => chunks.push(chunk))
        .on("error", done)
        .on("end", done),
    );
    return { response, bytes: Buffer.concat(chunks) };
  }

  test("the text formats are compressed, and Parquet is not", async () => {
    const api = await serving(many(250));
    for (const _format of Object.keys(READERS)) {
      const plain = await api.get({ _format }, { "accept-encoding": "identity" });
      const { response, bytes } = await download(api, { _format });
      expect([plain.headers.get("content-encoding"), response.headers["content-encoding"]]).toEqual([null, coding]);
      expect(inflate(bytes).equals(Buffer.from(await plain.arrayBuffer()))).toBe(true);
      expect(bytes.length).toBeLessThan(inflate(bytes).length / 5);
    }
    expect((await download(api, { _format: "parquet" })).response.headers["content-encoding"]).toBeUndefined();
  });

  test("a failed export does not inflate, and what can be read of it says why", async () => {
    const api = await serving(many(250));
    api.upstream.fail("starttime=2026-10-13");
    api.upstream.fail("seismicportal.eu");
    const { response, bytes } = await download(api, { _format: "csv", start: NOW - DAY });
    expect(response.complete).toBe(false);
    expect(() => inflate(bytes)).toThrow();
    expect(inflate(bytes, { finishFlush }).toString()).toMatch(/EXPORT INCOMPLETE: usgs: .*\n$/);
  });
});

test("an export lets other work run many times within one page", async () => {
  const rows = Array.from({ length: 2000 }, (_, index) => ({ record: { id: `q${index}` } }));
  const writer = FORMATS.csv.writer(chooseList(ListEarthquakesResponseSchema, undefined));
  let turns = 0;
  let next;
  (function count() {
    turns++;
    next = setImmediate(count);
  })();
  let ticks = 0;
  // Each row seems to take 0.1 ms, and a slice is at most 10 ms.
  const clock = vi.spyOn(performance, "now").mockImplementation(() => ++ticks / 10);
  const file = await buffer(chunksOf(writer, { rows, reply: {}, sources: [], isLast: true }));
  clock.mockRestore();
  clearImmediate(next);
  expect(file.toString().split("\r\n")).toHaveLength(2001);
  expect(turns).toBeGreaterThan(15);
});

test("over HTTP/2 too, an export that fails half-way is an error of the transfer", async () => {
  const { url, upstream } = await serving(many(250));
  upstream.fail("starttime=2026-10-13");
  upstream.fail("seismicportal.eu");
  const session = connect(url);
  const stream = session.request({
    ":path": `${QUAKES_PATH}?${queryOf({ start: NOW - DAY, end: NOW, _format: "csv" })}`,
  });
  await expect(buffer(stream)).rejects.toThrow("NGHTTP2_INTERNAL_ERROR");
  session.close();
});

test("a stale page shows in the last record, though later pages were fresh", async () => {
  const { text, upstream, clock, ok } = await serving([...many(150), quake("old", NOW - DAY)]);
  await ok(QUAKES, TODAY);
  clock.advance({ minutes: 5 });
  upstream.fail("starttime=2026-10-14");
  upstream.fail("seismicportal.eu");
  const last = readLines(await text({ _format: "ndjson", start: NOW - DAY })).at(-1);
  expect(last).toMatchObject({ id: "old", _sources: expect.stringContaining("usgs=STALE") });
});

test("past its limit an export fails, and a page is asked for only when the last has been taken", async () => {
  let asked = 0;
  const ask = async () => ({
    health: "whole",
    reply: { earthquakes: [{}, {}], pagination: { cursor: `c${++asked}`, hasMore: true } },
  });
  const pages = walkPages({
    list: chooseList(ListEarthquakesResponseSchema, undefined),
    ask,
    signal: new AbortController().signal,
    maxRecords: 5,
  });
  await pages.next();
  await pages.next();
  expect(asked).toBe(2);
  await expect(pages.next()).rejects.toThrow("at most 5 records");
});

test.runIf(runs("ogrinfo", "--version"))(
  "GDAL reads the GeoJSON, with longitude first and times as times",
  async () => {
    const { text } = await serving([
      quake("a", NOW, { lat: -33, lon: 151 }),
      quake("b", NOW - 1, { lat: 10, lon: -70, mag: null }),
    ]);
    const file = join(temporaryDirectory(), "quakes.geojson");
    writeFileSync(file, await text({ _format: "geojson" }));
    const summary = execFileSync("ogrinfo", ["-al", "-so", file]).toString();
    expect(summary).toContain("Feature Count: 2");
    expect(summary).toContain("Extent: (-70.000000, -33.000000) - (151.000000, 10.000000)");
    expect(summary).toContain("occurred_at: DateTime");
    expect(JSON.parse(readFileSync(file, "utf8")).sources).toMatchObject([{ provider: "usgs", state: "FRESH" }]);
  },
);

test.runIf(runs("/usr/bin/python3", "-c", "import pandas"))("pandas reads the CSV with its types", async () => {
  const { text } = await serving([quake("a", NOW, { mag: -0.5, place: "x,\ny" }), quake("b", NOW - 1, { mag: null })]);
  const script = `import sys, pandas
frame = pandas.read_csv(sys.stdin.buffer, parse_dates=["occurred_at"])
print(list(frame.id), frame.magnitude.sum(), frame.occurred_at[0].isoformat(), frame._last.tolist())`;
  const printed = execFileSync("/usr/bin/python3", ["-c", script], {
    input: Buffer.from(`\uFEFF${await text({ _format: "csv" })}`),
  });
  expect(printed.toString().trim()).toBe("['a', 'b'] -0.5 2026-10-14T12:20:00+00:00 [False, True]");
});

/** The first list or map of records in a JSON reply, looking at the top level first. */
function firstListOf(reply, schema) {
  const fields = schema.fields.filter(({ message, name }) => message && name !== "sources");
  const list = fields.find(({ fieldKind }) => fieldKind !== "message");
  if (list) return { name: list.name, records: Object.values(reply?.[list.name] ?? []) };
  return fields.map(({ name, message }) => firstListOf(reply?.[name], message)).find(Boolean);
}

const WITH_PLACES = [
  "events/get-situation",
  "alerts/list-alerts",
  "aviation/list-airport-delays",
  "aviation/list-flights",
  "climate/list-climate-anomalies",
  "conflict/list-armed-events",
  "conflict/list-unrest-events",
  "conflict/list-georef-events",
  "conflict/list-iran-events",
  "cyber/list-cyber-threats",
  "displacement/get-displacement-summary",
  "events/get-event",
  "events/get-situation",
  "events/list-changes",
  "events/list-events",
  "events/list-places",
  "hazard/list-cyclones",
  "hazard/list-disasters",
  "hazard/list-disease-outbreaks",
  "hazard/list-weather-alerts",
  "infrastructure/list-internet-outages",
  "maritime/get-vessel-snapshot",
  "maritime/list-navigational-warnings",
  "maritime/list-vessels",
  "military/list-military-bases",
  "military/list-military-flights",
  "positive_events/list-positive-geo-events",
  "seismology/list-earthquakes",
  "supply_chain/get-chokepoint-status",
  "wildfire/list-fire-detections",
];

test.each(operations.filter(({ route }) => route.verb === "GET").map((operation) => [operation.name, operation]))(
  "%s: each format holds the records of the JSON pages, or is refused",
  async (name, { route, method, base, before }) => {
    const api = await startApi({ sandbox: true });
    await before?.(api);
    const { page_size, ...query } = base;
    const list = firstListOf(await api.ok(name, query), method.output);
    const records = method.input.field.cursor ? await api.walk(name, query, list.name) : list?.records;

    for (const [format, read] of Object.entries(READERS)) {
      const response = await fetch(`${api.url}${route.path}?${queryOf({ ...query, _format: format })}`);
      const isOffered = format === "geojson" ? WITH_PLACES.includes(name) : list !== undefined;
      expect(response.status, format).toBe(isOffered ? 200 : 400);
      if (!isOffered) continue;
      const exported = read(await response.text());
      expect(exported, format).toHaveLength(records.length);
      if (format !== "geojson") continue;
      const places = records.map((record) => record.event?.location ?? record.location ?? record);
      const pointOf = ({ geometry, properties }) =>
        geometry && geometry.type !== "Point"
          ? ["longitude", "latitude"].map(
              (name) => properties[`location.${name}`] ?? properties[`event.location.${name}`],
            )
          : (geometry?.coordinates ?? [undefined, undefined]);
      expect(exported.map(pointOf)).toEqual(places.map(({ longitude, latitude }) => [longitude, latitude]));
    }

    const response = await fetch(`${api.url}${route.path}?${queryOf({ ...query, _format: "parquet" })}`);
    expect(response.status).toBe(list ? 200 : 400);
    if (!list) return;
    const { rows, entries } = await readParquet(await response.arrayBuffer());
    expect([rows.length, "geo" in entries]).toEqual([records.length, WITH_PLACES.includes(name)]);
  },
);

test.each([
  ["maritime/list-navigational-warnings", {}],
  ["hazard/list-cyclones", {}],
  ["hazard/list-disasters", {}],
  ["hazard/list-weather-alerts", { include_geometry: true }],
  ["events/list-events", { include_geometry: true }],
])("%s: GeoJSON and Parquet give each area its shape", async (name, withShapes) => {
  const api = await startApi({ sandbox: true });
  const { route, method, base, before } = operations.find((operation) => operation.name === name);
  await before?.(api);
  const { page_size, ...query } = base;
  const records = await api.walk(name, { ...query, ...withShapes }, method.output.fields[0].name);
  const expected = records.map(({ geometry, location }) =>
    geometry
      ? JSON.parse(geometry)
      : location
        ? { type: "Point", coordinates: [location.longitude, location.latitude] }
        : null,
  );
  const get = (_format) => fetch(`${api.url}${route.path}?${queryOf({ ...query, _format })}`);
  expect(JSON.stringify(expected)).toContain("Polygon");
  expect((await (await get("geojson")).json()).features.map(({ geometry }) => geometry)).toEqual(expected);
  const { rows } = await readParquet(await (await get("parquet")).arrayBuffer());
  expect(rows.map(({ geometry }) => geometry ?? null)).toEqual(expected);
});

test("every field of a reply that holds GeoJSON is marked as a shape", () => {
  const messages = new Set(operations.map(({ method }) => method.output));
  for (const message of messages) for (const field of message.fields) if (field.message) messages.add(field.message);
  const shaped = [...messages].filter(({ field }) => field.geometry && !field.radiusKm);
  expect(shaped.length).toBeGreaterThan(5);
  expect(shaped.filter((message) => placeOf(message)?.shapeColumn !== "geometry").map(String)).toEqual([]);
});

test("the fields exported as times are exactly those that the contract calls epoch milliseconds", () => {
  const messages = new Set(operations.map(({ method }) => method.output));
  for (const message of messages) for (const field of message.fields) if (field.message) messages.add(field.message);
  const wrong = [...messages].flatMap((message) => {
    const proto = readFileSync(`proto/${message.file.name}.proto`, "utf8");
    const body = proto.slice(proto.search(new RegExp(`message ${message.name} \\{`)));
    return message.fields
      .filter(({ scalar, fieldKind }) => fieldKind === "scalar" && scalar === 3)
      .filter(
        (field) =>
          isTime(field) !==
          /epoch/.test(body.match(new RegExp(`((?: *//.*\\n)+) *(?:optional )?int64 ${field.name} =`))[1]),
      )
      .map(String);
  });
  expect(wrong).toEqual([]);
});
