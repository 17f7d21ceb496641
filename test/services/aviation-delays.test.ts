import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { clockTime, minutesIn, readNotice, reportTime } from "../../src/providers/faa/wording.js";
import { airportByFaaCode, hubsOutsideUs } from "../../src/reference/airports.js";
import { json, text } from "../../src/sandbox/sample.js";
import { HOUR, NOW, sourceOf, startApi } from "../support/api.js";

const LIST = "aviation/list-airport-delays";

const status = (...lists) =>
  text(
    `<AIRPORT_STATUS_INFORMATION><Update_Time>Wed Oct 14 12:20:00 2026 GMT</Update_Time>${lists.map((list) => `<Delay_type>${list}</Delay_type>`).join("")}</AIRPORT_STATUS_INFORMATION>`,
  );
const delay = (code, average = "1 hour") =>
  `<Ground_Delay_List><Ground_Delay><ARPT>${code}</ARPT><Reason>wind &amp; rain</Reason><Avg>${average}</Avg></Ground_Delay></Ground_Delay_List>`;
const closure = (code, notam) =>
  `<Airport_Closure_List><Airport><ARPT>${code}</ARPT><Reason>${notam}</Reason></Airport></Airport_Closure_List>`;

describe("the FAA's wording", () => {
  const spelt = (count, unit) => (count > 0 ? [`${count} ${unit}${count === 1 ? "" : "s"}`] : []);

  test("every duration is read back", () => {
    const property = fc.property(
      fc.integer({ min: 1, max: 5000 }),
      fc.constantFrom(" and ", " ", ", ", "  and\n"),
      (minutes, joint) => {
        expect(
          minutesIn([...spelt(Math.floor(minutes / 60), "hour"), ...spelt(minutes % 60, "minute")].join(joint)),
        ).toBe(minutes);
      },
    );
    fc.assert(property, { seed: 3, numRuns: 500 });
  });

  test("a duration with any other word in it is unknown, not a part of itself", () => {
    const property = fc.property(fc.stringMatching(/^[b-z]{1,8}$/), fc.nat(5), (word, at) => {
      const words = "2 hours and 14 minutes".split(" ");
      expect(minutesIn(words.toSpliced(at, 0, word).join(" "))).toBeUndefined();
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
    expect(["", "soon", "1.5 hours", "-5 minutes", "1 day and 2 hours"].map(minutesIn)).toEqual(
      Array(5).fill(undefined),
    );
  });

  test("a clock time in any zone is the moment meant, from 6 hours before the report to 18 after", () => {
    const zone = fc.constantFrom(["EDT", -4], ["CST", -6], ["PDT", -7], ["HST", -10]);
    const property = fc.property(
      fc.nat(3000),
      fc.integer({ min: -360, max: 1079 }),
      zone,
      (reported, ahead, [name, offset]) => {
        const reportedAtMs = NOW + reported * 60_000;
        const endMs = reportedAtMs + ahead * 60_000;
        const local = new Date(endMs + offset * HOUR);
        const words = `${local.getUTCHours() % 12 || 12}:${String(local.getUTCMinutes()).padStart(2, "0")} ${local.getUTCHours() < 12 ? "am" : "pm"} ${name}.`;
        expect(clockTime(words, reportedAtMs)).toBe(endMs);
      },
    );
    fc.assert(property, { seed: 9, numRuns: 500 });
    expect(clockTime("5:00 pm XYZ", NOW)).toBeUndefined();
  });

  test("an unreadable report time is unknown, not now", () => {
    expect(["Mon Oct 5 01:02:03 2026 GMT", "Mon Oct 5 01:02:03 2026 EDT", "5.10.2026"].map(reportTime)).toEqual([
      Date.UTC(2026, 9, 5, 1, 2, 3),
      undefined,
      undefined,
    ]);
  });

  test.each([
    ["AD AP CLSD 2610140000-PERM", "closed"],
    ["AD AP CLSD EXC MEDEVAC 2610140000-2610150000EST", "closed"],
    ["AD AP CLSD TO TRANSIENT ACFT 2610140000-2610150000", "restricted"],
    ["AD AP CLSD TO ALL ACFT EXC MEDEVAC", "closed"],
    ["AD AP CLSD TO ALL TFC 2610140000-2610150000", "closed"],
    ["AD AP CLSD TO ALL EXCEPT MIL AND EMERG ACFT", "closed"],
    ["AD AP CLSD TO ALL ACFT DUE TO SNOW", "closed"],
    ["AD AP CLSD EXC HEL 2HR PPR CTC SAMPLE AIRLINES", "closed"],
    ["AD AP CLSD EXC NON SKED MEDEVAC", "closed"],
    ["AD AP CLSD TO ALL ACFT EXC MEDEVAC DLY 0445-0845 2610010000-2611010000", "scheduled"],
    ["AD AP CLSD EXC SKED AIR CARRIER", "restricted"],
    ["AD AP CLSD TO ALL ACFT EXC MEDEVAC AND PART 121 OPS", "restricted"],
    ["AD AP CLSD TO ALL TRANSIENT ACFT EXC MEDEVAC", "restricted"],
    ["AD AP CLSD TO ALL ACFT WINGSPAN MORE THAN 118FT", "restricted"],
    ["AD AP CLSD 2610150000-2610160000", "scheduled"],
    ["AD AP CLSD DLY 0445-0845 2610010000-2611010000", "scheduled"],
    ["AD AP CLSD DLY 0100-0200 2300-1300 2610010000-2611010000", "closed"],
    ["AD AP CLSD MON-FRI 0400-0900 2610010000-2611010000", "scheduled"],
  ])("at 12:20 on 14 October, %s is %s", (notam, effect) => {
    expect(readNotice(notam, NOW).effect).toBe(effect);
  });

  // Work that grew with the square of these would take minutes, and the test would be stopped.
  test.each(["1", " ", "1 hour ", "DLY ", " 0100-0200", "CLSD ", "CLSD TO ", " EXC NON"])(
    "a long run of %j is no duration or time",
    (piece) => {
      const run = `${piece.repeat(500_000 / piece.length)}!`;
      expect([minutesIn(run), reportTime(run), clockTime(run, NOW), readNotice(run, NOW).endsAtMs]).toEqual(
        Array(4).fill(undefined),
      );
    },
  );
});

test("collects repeated blocks, and keeps an airport that it does not know", async () => {
  const { ok, upstream } = await startApi();
  upstream.answer(
    "faa.gov",
    status(
      closure("HNL", "AD AP CLSD TO GA ACFT"),
      closure("HNL", "AD AP CLSD TO GLIDERS"),
      closure("DEN", "AD AP CLSD 2610010000-2610020000"),
      delay("ZZ9", "a while"),
      "<Ground_Stop_List/>",
      "<Airspace_Flow_List><Airspace_Flow/></Airspace_Flow_List>",
      "",
    ),
  );

  const alerts = (await ok(LIST)).alerts.filter(({ kind }) => kind !== "WEATHER");

  expect(alerts).toMatchObject([
    { id: "faa-HNL-restriction", icao: "PHNL", expires_at: 0 },
    { id: "faa-HNL-restriction-2" },
    { id: "faa-ZZ9-ground-delay", icao: "", reason: "wind & rain" },
  ]);
  expect([alerts[2].location, alerts[2].avg_delay_minutes, alerts[2].severity]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  const noteFor = async (place) => sourceOf(await ok(LIST, place), "faa").note;
  expect(await noteFor({ country: "US" })).toContain("in the US, though their places are not known: ZZ9");
  expect(await noteFor({ country: "PR" })).toContain("Left out, as their places are not known: ZZ9");
});

test("an FAA identifier is never read as the IATA code of an airport abroad", async () => {
  const { ok, upstream } = await startApi();
  upstream.answer("faa.gov", status(...["HND", "IWA", "GSN", "KFAR", "YKM", "YTZ", "YQZZ"].map((code) => delay(code))));
  const alerts = (await ok(LIST)).alerts.filter(({ kind }) => kind !== "WEATHER");
  expect(alerts.map(({ airport_code, icao, country }) => [airport_code, icao, country])).toEqual([
    ["GSN", "PGSN", "MP"],
    ["HND", "", "US"],
    ["IWA", "KIWA", "US"],
    ["KFAR", "KFAR", "US"],
    ["YKM", "KYKM", "US"],
    ["YQZZ", "", ""],
    ["YTZ", "CYTZ", "CA"],
  ]);
  const abroad = hubsOutsideUs().filter(({ country }) => country !== "CA");
  expect(abroad.filter(({ code, country }) => airportByFaaCode(code).country === country)).toEqual([]);
});

test.each([{ country: "US" }, { sw_lat: 46, ne_lat: 47, sw_lon: -97, ne_lon: -96 }])(
  "a closure at a regional airport is found by %j",
  async (place) => {
    const { ok, upstream } = await startApi();
    upstream.answer("faa.gov", status(closure("FAR", "!FAR 10/001 FAR AD AP CLSD 2610140900-2610160300")));
    expect((await ok(LIST, place)).alerts).toMatchObject([
      { kind: "CLOSURE", severity: "SEVERE", country: "US", icao: "KFAR", name: "Hector International Airport" },
    ]);
  },
);

test("a box across 180 degrees holds Guam and Hawaii, and a country only its own", async () => {
  const { ok, upstream } = await startApi();
  upstream.answer("faa.gov", status(...["GUM", "HNL", "SJU", "YYZ"].map((code) => delay(code))));
  const codes = async (fields) =>
    (await ok(LIST, fields)).alerts.filter(({ kind }) => kind !== "WEATHER").map(({ airport_code }) => airport_code);
  expect(await codes({ sw_lat: 10, ne_lat: 25, sw_lon: 140, ne_lon: -150 })).toEqual(["GUM", "HNL"]);
  expect(await Promise.all(["USA", "pr", "CA"].map((country) => codes({ country })))).toEqual([
    ["HNL"],
    ["SJU"],
    ["YYZ"],
  ]);
});

test.each([
  [{ fltCat: "MVFR", wxString: "VCTS -SN", wgst: 34, wdir: "VRB" }, undefined],
  [{ fltCat: "LIFR", obsTime: (NOW - 3 * HOUR) / 1000 }, undefined],
  [{ visib: "10+", clouds: [{ cover: "SCT", base: 200 }] }, undefined],
  [{ visib: "1 1/2" }, "MINOR"],
  [{ visib: "M1/4" }, "MODERATE"],
  [{ clouds: [{ cover: "OVC", base: 400 }] }, "MODERATE"],
  [{ wxString: "+TSRA BR" }, "MODERATE"],
  [{ wspd: 30, wgst: 50 }, "MAJOR"],
  [{ wxString: "-FZRA", fltCat: "IFR" }, "MAJOR"],
  ...["-SNFZDZ", "BR -PLFZRA", "+PLSN", "+TSGSSN", "DSSS", "BLDUVA"].map((wxString) => [{ wxString }, "MAJOR"]),
  [{ wxString: "-RATS" }, "MODERATE"],
  // The letters SS and TS also occur across two codes, as in GS SN.
  [{ wxString: "-SHGSSN FZFG +BLSN REFZRA VCSS" }, undefined],
])("weather %j is graded %s, with no minutes", async (report, severity) => {
  const { ok, upstream } = await startApi();
  upstream.answer(
    "aviationweather.gov",
    json([
      { icaoId: "EGLL", obsTime: NOW / 1000, ...report },
      { icaoId: "OMDB", obsTime: NOW / 1000 },
    ]),
  );
  const reply = await ok(LIST, { country: "UK" });
  expect(reply.alerts).toMatchObject(
    severity
      ? [{ kind: "WEATHER", country: "GB", severity, reason: expect.stringContaining("not a reported delay") }]
      : [],
  );
  expect(JSON.stringify(reply.alerts)).not.toContain("minutes");
  expect(sourceOf(reply, "aviationweather").note).not.toContain("unreadable");
});

test("one provider's silence is never passed off as calm", async () => {
  const { ok, call, upstream } = await startApi();
  upstream.fail("faa.gov");
  expect((await ok(LIST)).sources.map(({ state }) => state).sort()).toEqual(["FRESH", "UNAVAILABLE"]);
  expect((await call(LIST, { country: "US" })).status).toBe(503);
  expect(sourceOf(await ok(LIST, { country: "MN" }), "aviationweather").note).toContain("No airport in MN is watched");
});

test.each([
  ["faa.gov", { sw_lat: 38, ne_lat: 41, sw_lon: -106, ne_lon: -103 }],
  ["aviationweather.gov", { sw_lat: 50, ne_lat: 53, sw_lon: -3, ne_lon: 2 }],
  ["aviationweather.gov", { country: "CA" }],
])("while %s is away, the other's silence does not answer for %j", async (host, place) => {
  const { call, upstream } = await startApi();
  upstream.answer("faa.gov", status());
  upstream.fail(host);
  expect((await call(LIST, place)).status).toBe(503);
});

test("a box with no watched airport says so", async () => {
  const { ok } = await startApi();
  const reply = await ok(LIST, { sw_lat: -1, ne_lat: 1, sw_lon: -141, ne_lon: -139 });
  expect(sourceOf(reply, "aviationweather").note).toBe("No airport in this box is watched.");
});

test("weather reports that are all old are an outage, and not fair weather", async () => {
  const { call, upstream } = await startApi();
  upstream.answer("aviationweather.gov", json([{ icaoId: "EGLL", obsTime: (NOW - 3 * HOUR) / 1000, fltCat: "LIFR" }]));
  expect(await call(LIST, { country: "GB" })).toMatchObject({
    status: 503,
    body: { message: expect.stringContaining("no recent report") },
  });
});

test("a report that has stopped being updated says so", async () => {
  const { ok, clock, upstream } = await startApi();
  upstream.answer("faa.gov", status(delay("DEN")));
  expect(sourceOf(await ok(LIST), "faa").note).not.toContain("stopped");
  clock.advance({ hours: 2 });
  expect(sourceOf(await ok(LIST), "faa").note).toContain("stopped being updated at 2026-10-14T12:20:00Z");
});
