import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { exportableListsOf } from "../../src/api/exports/lists.js";
import { isTime } from "../../src/api/fields.js";
import { bindJson, bindQuery } from "../../src/api/json/binding.js";
import { resolveTimes, settleTimes } from "../../src/api/written-times.js";
import { allCountries, namesOfCountry } from "../../src/reference/countries.js";
import { readCountry, rejoinNames } from "../../src/reference/written-countries.js";
import { operations } from "../contract/cases.js";
import { DAY, HOUR, MINUTE, NOW, queryOf, startApi } from "../support/api.js";
import { serveWarnings } from "../support/memoranda.js";
import { catalogueOf, idsOf, QUAKES, quake, TODAY } from "../support/quakes.js";

async function withQuakes(features) {
  const api = await startApi();
  api.upstream.answer("usgs", catalogueOf(features));
  return api;
}

describe("times", () => {
  const FORMS = [
    ["2026-10-14T13:20+02:00", Date.UTC(2026, 9, 14, 11, 20)],
    ["2026-10-14T13:20:05.250+0530", Date.UTC(2026, 9, 14, 7, 50, 5, 250)],
    ["2026-10-14T03:20-05:00", Date.UTC(2026, 9, 14, 8, 20)],
    ["2026-10-14 13:20", Date.UTC(2026, 9, 14, 13, 20)],
    ["2026-10-14 13:20:00+00:00", Date.UTC(2026, 9, 14, 13, 20)],
    ["2026-10-14", Date.UTC(2026, 9, 14)],
    ["now", NOW],
    ["NOW-90m", NOW - 90 * MINUTE],
    ["now+7d", NOW + 7 * DAY],
    [String(NOW), NOW],
  ];
  const timeFields = operations.flatMap(({ name, method }) =>
    method.input.fields.filter(isTime).map((field) => [name, field]),
  );

  test("every time field reads every form alike in a query, a body, the command and MCP", () => {
    expect(timeFields.length).toBeGreaterThan(30);
    for (const [name, { parent, name: key, localName }] of timeFields) {
      for (const [text, ms] of FORMS) {
        // The query is not escaped, so its + arrives as a space.
        const requests = [bindQuery(parent, new URLSearchParams(`${key}=${text}`)), bindJson(parent, { [key]: text })];
        for (const request of requests) settleTimes(parent, request, NOW);
        const read = [
          ...requests.map((request) => Number(request[localName])),
          resolveTimes(parent, { [key]: text }, NOW)[key],
        ];
        expect(read, `${name} ${key}=${text}`).toEqual([ms, ms, ms]);
      }
    }
  });

  test("a date is its midnight, and one date as both ends is that day", async () => {
    const midnight = Date.UTC(2026, 9, 13);
    const times = { next: midnight + DAY, last: midnight + DAY - 1, first: midnight, before: midnight - 1 };
    const { ok } = await withQuakes(Object.entries(times).map(([id, time]) => quake(id, time)));
    expect(idsOf(await ok(QUAKES, "start=2026-10-13&end=2026-10-13"))).toEqual(["last", "first"]);
    expect(idsOf(await ok(QUAKES, "start=2026-10-12&end=2026-10-13"))).toEqual(["first", "before"]);
  });

  test.each(["yesterday", "2026-02-30", "14/10/2026", "now-3M", "now-", "2026-10-14T25:00"])(
    "%s is refused",
    async (start) => {
      const { status, body } = await (await startApi()).call(QUAKES, { start, end: "now" });
      expect([status, body.message]).toEqual([
        400,
        expect.stringMatching(/^start must be Unix epoch milliseconds, an ISO 8601/),
      ]);
    },
  );

  test("a walk from now-1h keeps its start while the clock moves, and a new request does not", async () => {
    const { ok, call, clock } = await withQuakes(
      [1, 30, 59].map((minutes) => quake(`m${minutes}`, NOW - minutes * MINUTE)),
    );
    const range = { start: "now-1h", end: "now" };
    const first = await ok(QUAKES, { ...range, page_size: 1 });
    clock.advance({ minutes: 10 });
    const second = await ok(QUAKES, { ...range, page_size: 1, cursor: first.pagination.cursor });
    clock.advance({ minutes: 10 });
    const { cursor } = second.pagination;
    expect([first, second, await ok(QUAKES, { ...range, cursor })].flatMap(idsOf)).toEqual(["m1", "m30", "m59"]);
    expect(idsOf(await ok(QUAKES, range))).toEqual(["m1", "m30"]);
    for (const changed of [{ start: "now-2h", cursor }, { cursor: cursor.replace(/\d+$/, NOW - HOUR) }])
      expect((await call(QUAKES, { ...range, ...changed })).body.message).toMatch(/^cursor was not issued/);
  });

  test("neither the memo, an ETag nor a cache holds now still", async () => {
    const { call, clock } = await withQuakes([quake("a", NOW - HOUR + 500)]);
    const first = await call(QUAKES, "start=now-1h&end=now");
    expect([idsOf(first.body), first.headers.get("cache-control")]).toEqual([["a"], "public, max-age=0"]);
    clock.advance({ seconds: 1 });
    const second = await call(QUAKES, "start=now-1h&end=now", { "if-none-match": first.headers.get("etag") });
    expect([second.status, idsOf(second.body)]).toEqual([200, []]);
  });
});

describe("countries", () => {
  test.each([
    ["sudan", "SD"],
    ["SOUTH SUDAN", "SS"],
    ["Côte d’Ivoire", "CI"],
    ["cote d'ivoire", "CI"],
    ["Turkiye", "TR"],
    ["Korea, Republic of", "KR"],
    ["DR Congo", "CD"],
    ["NA", "NA"],
  ])("%s is %s", (text, alpha2) => expect(readCountry(text, "country").alpha2).toBe(alpha2));

  test.each([
    ["Congo", /^country "Congo" is ambiguous. Use CD for .*, or CG for /],
    ["korea", /is ambiguous. Use KP for North Korea, or KR for South Korea/],
    ["Ukrane", /not "Ukrane". Did you mean Ukraine\?$/],
    ["Atlantis", /code or an English name, not "Atlantis".$/],
    ["Sudan,Chad", /It takes one country/],
  ])("%s is refused", (text, message) => expect(() => readCountry(text, "country")).toThrow(message));

  const listOf = (text) =>
    rejoinNames(text.split(",").map((part) => part.trim())).map((item) => readCountry(item, "countries").alpha2);

  test.each([
    ["Korea, Republic of,Japan,Iran, Islamic Republic of", "KR JP IR"],
    ["Congo, Democratic Republic of the,Guinea,Guinea-Bissau", "CD GN GW"],
    ["Virgin Islands, U.S.,US", "VI US"],
    ["Taiwan, China", "TW CN"],
  ])("the list %s is %s", (text, codes) => expect(listOf(text).join(" ")).toBe(codes));

  test("the name that replies give for a country finds it, and every other name finds it in a list", () => {
    for (const country of allCountries()) {
      expect(readCountry(country.name, "country")).toBe(country);
      for (const name of namesOfCountry(country).filter((each) => each !== "Congo"))
        expect(listOf(`FR,${name},JP`), name).toContain(country.alpha2);
    }
  });

  test("names work where the parameter is not only a country", async () => {
    const { ok } = await startApi({ sandbox: true });
    for (const [name, byName, byCode] of [
      ["trade/get-trade-barriers", "countries=Korea, Republic of", "countries=410"],
      ["trade/get-trade-flows", "reporting_country=germany", "reporting_country=DE"],
      ["economic/get-bank-credit", "countries=Korea, Republic of,japan", "country=KR&countries=JP"],
    ])
      expect(await ok(name, byName)).toEqual(await ok(name, byCode));
  });
});

describe("circles", () => {
  // A degree of a great circle is 111.2 km.
  const places = { east: [0, -179.6], west: [0, 179.2], corner: [0.8, -179.2], far: [0, 178], pole: [89.6, 180] };
  const features = Object.entries(places).map(([id, [lat, lon]], at) => quake(id, NOW - at - 1, { lat, lon }));

  test("one crosses 180 degrees or a pole, leaves out its box's corners, and is 50 km unless told", async () => {
    const { ok } = await withQuakes(features);
    const within = async (circle) => idsOf(await ok(QUAKES, { ...TODAY, ...circle }));
    expect(await within({ lat: 0, lon: 180, radius_km: 100 })).toEqual(["east", "west"]);
    expect(await within({ lat: 0, lon: 180 })).toEqual(["east"]);
    expect(await within({ lat: 89.6, lon: 0, radius_km: 100 })).toEqual(["pole"]);
    expect(await within({ lat: 0, lon: 179.2, radius_km: 0 })).toEqual(["west"]);
  });

  test("an unclear one is refused", async () => {
    const { call } = await startApi();
    for (const [fields, message] of [
      [{ lat: 1 }, "missing: lon"],
      [{ radius_km: 5 }, "radius_km needs lat and lon"],
      [{ lat: 139.7, lon: 35.7 }, "They look swapped"],
      [{ lat: 1, lon: 1, radius_km: 50_000 }, "It is in kilometres"],
      [{ lat: 1, lon: 1, ne_lat: 2, ne_lon: 2, sw_lat: 0, sw_lon: 0 }, "Give one area"],
    ])
      expect((await call(QUAKES, { ...TODAY, ...fields })).body.message).toContain(message);
  });

  test("a whole country matches one that reaches its border", async () => {
    const { ok } = await startApi({ sandbox: true });
    // Aswan is about 230 km north of Sudan's border on the 22nd parallel.
    const hasSudan = async (radius_km) => {
      const { summary } = await ok("displacement/get-displacement-summary", { lat: 24.09, lon: 32.9, radius_km });
      return summary.countries.some(({ code }) => code === "SD");
    };
    expect([await hasSudan(150), await hasSudan(300)]).toEqual([false, true]);
  });
});

test("sea warnings match a range by overlap, and a past one says what is missing", async () => {
  const { ok, upstream } = await startApi();
  serveWarnings(upstream, [
    "011200Z OCT 26\nHYDROPAC 1/26.\nINDIAN OCEAN.\nLIGHT UNLIT IN 10-00N 060-00E.\n",
    "131200Z OCT 26\nHYDROPAC 2/26.\nINDIAN OCEAN.\n1. GUNNERY IN 11-00N 060-00E.\n2. CANCEL THIS MSG 201200Z OCT 26.\n",
  ]);
  const list = (fields) => ok("maritime/list-navigational-warnings", fields);
  const issued = async (fields) =>
    (await list(fields)).warnings.map(({ issued_at }) => new Date(issued_at).getUTCDate());
  expect(await issued({ start: "now-1h" })).toEqual([13, 1]);
  expect(await issued({ start: "2026-10-02", end: "2026-10-10" })).toEqual([1]);
  expect(await issued({ start: "2026-10-21" })).toEqual([1]);
  expect(await issued({ end: "2026-09-30" })).toEqual([]);
  expect((await list({ end: "2026-09-30" })).sources[0].note).toContain("withdrawn are missing");
});

describe("inner lists", () => {
  test("a score's history is exported as rows that name their country", async () => {
    const { ok, url } = await startApi({ sandbox: true });
    const { cii_scores } = await ok("intelligence/get-risk-scores", { history_days: 7 });
    const expected = cii_scores.flatMap(({ region, history }) =>
      history.map((day) => [region, day.date, day.combined_score]),
    );
    expect(expected.length).toBeGreaterThan(1);
    const text = async (format) =>
      (
        await fetch(
          `${url}/api/intelligence/v1/get-risk-scores?history_days=7&_list=cii_scores.history&_format=${format}`,
        )
      ).text();
    const ndjson = (await text("ndjson"))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const rows of [parse(await text("csv"), { columns: true, bom: true }), ndjson]) {
      expect(rows.map((row) => [row["cii_scores.region"], row.date, Number(row.combined_score)])).toEqual(expected);
      expect(String(rows.at(-1)._last)).toBe("true");
    }
  });

  test("each one has a row for each of its records", { timeout: 60_000 }, async () => {
    const { call, url } = await startApi({ sandbox: true });
    const under = (value, path) => path.reduce((inner, { name }) => inner?.[name], value);
    const recordsOf = (list, reply) =>
      (list.outer ? recordsOf(list.outer, reply) : [reply]).flatMap((holder) =>
        Object.values(under(holder, list.path) ?? []),
      );
    let rows = 0;
    for (const { name, method, route, base, before } of operations) {
      const inner = exportableListsOf(method.output).filter(({ outer }) => outer);
      if (route.verb !== "GET" || before || inner.length === 0) continue;
      const { body } = await call(name, base);
      if (body.pagination?.has_more) continue;
      for (const list of inner) {
        const response = await fetch(`${url}${route.path}?${queryOf({ ...base, _list: list.name, _format: "csv" })}`);
        const { length } = parse(await response.text(), { columns: true, bom: true });
        expect([response.status, length], `${name} ${list.name}`).toEqual([200, recordsOf(list, body).length]);
        rows += length;
      }
    }
    expect(rows).toBeGreaterThan(100);
  });
});
