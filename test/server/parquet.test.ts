import { execFile, spawn, spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { ListEarthquakesResponseSchema } from "../../gen/worldmon/seismology/v1/seismology_pb.js";
import { FORMATS } from "../../src/api/exports/formats.js";
import { chooseList } from "../../src/api/exports/lists.js";
import { aimedAt, blocksIn } from "../examples/blocks.js";
import { DAY, HOUR, NOW, queryOf, startApi, temporaryDirectory } from "../support/api.js";
import { readParquet } from "../support/parquet.js";
import { catalogueOf, QUAKES_PATH, quake, TODAY } from "../support/quakes.js";

const PYTHON = process.env.PARQUET_PYTHON ?? "python3";
const hasPython =
  Boolean(process.env.PARQUET_PYTHON) ||
  spawnSync(PYTHON, ["-c", "import duckdb, matplotlib, pandas, pyarrow.parquet"]).status === 0;

const TWO = [
  quake("a", NOW, { lat: -33, lon: 151, mag: -0.5, place: "=Åre" }),
  quake("b", NOW - HOUR - 1, { lat: 10, lon: -70, mag: null }),
];

async function serving(features) {
  const api = await startApi();
  api.upstream.answer("usgs.gov", catalogueOf(features));
  const address = (query) => `${api.url}${QUAKES_PATH}?${queryOf({ ...TODAY, _format: "parquet", ...query })}`;
  return { ...api, address, bytes: async (query) => (await fetch(address(query))).arrayBuffer() };
}

/** The chunks that each of `count` pages of 1,000 quakes gave. */
async function writePages(count, place) {
  const writer = await FORMATS.parquet.writer(chooseList(ListEarthquakesResponseSchema, undefined));
  return Array.from({ length: count }, (_, page) => {
    const rows = Array.from({ length: 1000 }, (_, index) => ({ record: { id: `q${page * 1000 + index}`, place } }));
    return [...writer.page({ rows, reply: {}, sources: [], isLast: page === count - 1 })].filter(
      ({ length }) => length,
    );
  });
}

test("it has types, nulls, times, geometry and its sources", async () => {
  const response = await fetch((await serving(TWO)).address());
  expect(response.headers.get("content-type")).toBe("application/vnd.apache.parquet");
  const { rows, entries } = await readParquet(await response.arrayBuffer());
  expect(rows).toMatchObject([
    { id: "a", place: "=Åre", magnitude: -0.5, occurred_at: new Date(NOW), "location.latitude": -33 },
    {
      id: "b",
      magnitude: null,
      occurred_at: new Date(NOW - HOUR - 1),
      geometry: { type: "Point", coordinates: [-70, 10] },
    },
  ]);
  expect(entries.worldmon).toMatchObject({
    truncated: false,
    sources: [{ provider: "usgs", state: "FRESH", fetched_at: NOW, attribution: "U.S. Geological Survey" }],
  });
});

test("with no records it keeps its columns and sources", async () => {
  const { rows, metadata, entries } = await readParquet(await (await serving([])).bytes());
  expect([rows, metadata.schema[1].name, entries.worldmon.sources[0].provider]).toEqual([[], "id", "usgs"]);
});

test("a list that a limit cut says so", async () => {
  const { url } = await startApi({ sandbox: true });
  const response = await fetch(`${url}/api/economic/v1/get-macro-series?series_id=UNRATE&limit=2&_format=parquet`);
  const { rows, entries } = await readParquet(await response.arrayBuffer());
  expect([rows.length, entries.worldmon.truncated]).toEqual([2, true]);
});

test("the rows of an inner list have their outer record's fields, with their types", async () => {
  const { url, ok } = await startApi({ sandbox: true });
  const { cyclones } = await ok("hazard/list-cyclones");
  const response = await fetch(`${url}/api/hazard/v1/list-cyclones?_list=cyclones.wind_areas&_format=parquet`);
  const { rows } = await readParquet(await response.arrayBuffer());
  expect(rows.length).toBeGreaterThan(0);
  expect(rows.map((row) => [row["cyclones.id"], row.geometry])).toEqual(
    cyclones.flatMap(({ id, wind_areas }) => wind_areas.map(({ geometry }) => [id, JSON.parse(geometry)])),
  );
});

test("each row group leaves as soon as it is full, by rows or by size", async () => {
  const pages = await writePages(11, "x");
  expect(pages.map(({ length }) => length)).toEqual([0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2]);
  const { rows, metadata } = await readParquet(Buffer.concat(pages.flat()));
  expect([metadata.num_rows, ...metadata.row_groups.map((group) => group.num_rows)]).toEqual([
    11_000n,
    5000n,
    5000n,
    1000n,
  ]);
  expect(rows.every(({ id }, index) => id === `q${index}`)).toBe(true);
  expect((await writePages(2, "x".repeat(3000)))[0]).toHaveLength(1);
});

test("one that fails half-way breaks the transfer, and has no footer", async () => {
  const { address, upstream } = await serving(TWO);
  upstream.fail("starttime=2026-10-13");
  upstream.fail("seismicportal.eu");
  const response = await fetch(address({ start: NOW - 40 * DAY }));
  const chunks = [];
  await expect(async () => {
    for await (const chunk of response.body) chunks.push(chunk);
  }).rejects.toThrow();
  expect(Buffer.concat(chunks).toString()).toMatch(/EXPORT INCOMPLETE: usgs: .*\n$/);
  await expect(readParquet(Buffer.concat(chunks))).rejects.toThrow("PAR1");
});

test("the command writes it, in-process and through a server", async () => {
  const { url, upstream } = await serving(TWO);
  const call = ["dist/main.js", "call", "seismology", "list-earthquakes", "--format", "parquet"];
  const range = ["--start", String(TODAY.start), "--end", String(TODAY.end)];
  for (const way of [
    ["--url", url],
    ["--data-dir", temporaryDirectory()],
  ]) {
    const { stdout } = spawn(process.execPath, [...call, ...range, ...way], {
      env: { WORLDMON_UPSTREAM_URL: upstream.url },
    });
    expect((await readParquet(await buffer(stdout))).rows.map(({ id }) => id)).toEqual(["a", "b"]);
  }
});

describe.runIf(hasPython)("in Python", () => {
  async function printedBy(script, cwd) {
    const env = { MPLBACKEND: "agg", MPLCONFIGDIR: cwd };
    return JSON.parse((await promisify(execFile)(PYTHON, ["-c", script], { cwd, env })).stdout);
  }

  test("pandas and DuckDB read it", async () => {
    const directory = temporaryDirectory();
    writeFileSync(join(directory, "two.parquet"), Buffer.from(await (await serving(TWO)).bytes()));
    writeFileSync(join(directory, "many.parquet"), Buffer.concat((await writePages(11, "x")).flat()));
    const script = `import duckdb, json, pandas
two = pandas.read_parquet("two.parquet")
db = duckdb.connect(config={"autoinstall_known_extensions": False})
print(json.dumps([
  [str(two.occurred_at.dtype), two.occurred_at[1].isoformat(), two.magnitude.isna().tolist(), two.place[0]],
  two.attrs["sources"][0]["provider"],
  db.sql("select typeof(occurred_at), magnitude, st_astext(geometry) from 'two.parquet'").fetchall(),
  pandas.read_parquet("many.parquet").id.nunique(),
  db.sql("select count(*) from 'many.parquet' where id in ('q0', 'q7000', 'q10999')").fetchone(),
]))`;
    expect(await printedBy(script, directory)).toEqual([
      ["datetime64[ms, UTC]", "2026-10-14T11:19:59.999000+00:00", [false, true], "=Åre"],
      "usgs",
      [
        ["TIMESTAMP WITH TIME ZONE", -0.5, "POINT (151 -33)"],
        ["TIMESTAMP WITH TIME ZONE", null, "POINT (-70 10)"],
      ],
      11_000,
      [3],
    ]);
  });

  test("the notebook recipe plots 90 days with their gaps, and cites them", async () => {
    const now = Date.now();
    const { app, url } = await startApi({ now });
    const scores = { SD: { 95: 1, 3: 70, 1: 72 }, UA: { 3: 60, 2: 61, 1: 62 }, MM: { 80: 50 } };
    const points = Object.entries(scores).flatMap(([country, byAge]) =>
      Object.entries(byAge).map(([age, value]) => ({ series: `risk/${country}@1`, atMs: now - age * DAY, value })),
    );
    await app.store.history.series.record({ points });
    const recipe = blocksIn(readFileSync("docs/recipes.md", "utf8")).find(({ language }) => language === "python");
    const directory = temporaryDirectory();
    const script = `${aimedAt(url, recipe.text)}
import json
drawn = {line.get_label(): pd.Series(line.get_ydata(), dtype=float) for line in axes.lines}
print(json.dumps([{name: [len(y), y.dropna().to_dict()] for name, y in drawn.items()}, axes.get_xlabel()]))`;
    const [lines, caption] = await printedBy(script, directory);
    expect(lines).toEqual({
      "(risk/SD, 1)": [90, { 86: 70, 88: 72 }],
      "(risk/UA, 1)": [90, { 86: 60, 87: 61, 88: 62 }],
      "(risk/MM, 1)": [90, { 9: 50 }],
    });
    expect(caption).toContain("GDELT");
    expect(statSync(join(directory, "risk.png")).size).toBeGreaterThan(5000);
  });
});
