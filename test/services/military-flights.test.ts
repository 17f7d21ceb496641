import { describe, expect, test } from "vitest";
import { MilitaryServiceRoutes } from "../../gen/worldmon/military/v1/military_routes.js";
import { ruleOf } from "../../src/api/fields.js";
import { adsbLolCircle, adsbLolMilitary } from "../../src/providers/adsb-lol/index.js";
import { openskyStates } from "../../src/providers/opensky/index.js";
import { countryOfAddress, isMilitaryAddress } from "../../src/reference/aircraft-addresses.js";
import { BASE_KINDS, BASE_TYPES } from "../../src/reference/base-kinds.js";
import { THEATERS, theaterAt } from "../../src/reference/theaters.js";
import { BOXES, heardByAdsbLol, heardByOpensky, LONGITUDES } from "../support/aircraft.js";
import { MINUTE, NOW, sourceOf, startApi } from "../support/api.js";

const LIST = "military/list-military-flights";
const POSTURE = "military/get-theater-posture";

async function hearing(rows) {
  const api = await startApi();
  api.upstream.answer("adsb.lol", heardByAdsbLol(rows));
  return api;
}

describe("flights", () => {
  test.each(BOXES)("a box from %i to %i holds %j", async (sw_lon, ne_lon, expected) => {
    const { ok } = await hearing(LONGITUDES.map((lon) => ({ lon })));
    const { flights } = await ok(LIST, { sw_lat: -90, ne_lat: 90, sw_lon, ne_lon });
    expect(flights.map(({ location }) => location.longitude)).toEqual(expected);
  });

  test("an aircraft with no position is counted and not drawn, and an unknown measure is not 0", async () => {
    const { ok } = await hearing([
      { lat: undefined, lon: undefined, rr_lat: 5, rr_lon: 5 },
      { alt_baro: undefined, flight: "@@@@@@@@" },
    ]);
    const reply = await ok(LIST);
    expect(reply.flights).toMatchObject([{ hex_code: "ae0001", callsign: "" }]);
    for (const name of ["altitude", "speed", "heading", "vertical_rate", "operator", "aircraft_type"])
      expect(reply.flights[0]).not.toHaveProperty(name);
    expect(sourceOf(reply, "adsb-lol").note).toContain("left out: 1 of 2");
  });

  test("a designator means what it means in the aircraft's own country", async () => {
    const { ok } = await hearing([
      { hex: "43c001", t: "P8" },
      { hex: "43c002", t: "A332" },
      { hex: "4b8201", t: "A332" },
      { hex: "ae0001", t: "P8" },
    ]);
    expect((await ok(LIST)).flights.map(({ operator, aircraft_type }) => [operator, aircraft_type])).toEqual([
      ["MILITARY_OPERATOR_RAF", "MILITARY_AIRCRAFT_TYPE_PATROL"],
      ["MILITARY_OPERATOR_RAF", "MILITARY_AIRCRAFT_TYPE_TANKER"],
      [undefined, undefined],
      ["MILITARY_OPERATOR_USN", "MILITARY_AIRCRAFT_TYPE_PATROL"],
    ]);
  });

  test("says why a flight is interesting", async () => {
    const { ok } = await hearing([
      { squawk: "7600" },
      { t: "B52" },
      { t: "B52", alt_baro: "ground" },
      { t: "C17", emergency: "none" },
    ]);
    expect((await ok(LIST)).flights.map(({ is_interesting, note }) => [is_interesting, note])).toEqual([
      [true, "Signals an emergency (radio failure)."],
      [true, "Bomber in the air."],
      [false, ""],
      [false, ""],
    ]);
  });

  test("first_seen_at outlasts a short silence, and starts again after a long one", async () => {
    const { ok, clock, upstream } = await startApi();
    const after = async (minutes, hex) => {
      clock.advance({ minutes });
      upstream.answer("adsb.lol", heardByAdsbLol([{ hex }]));
      const [{ first_seen_at, last_seen_at }] = (await ok(LIST)).flights;
      return [first_seen_at, last_seen_at].map((ms) => (ms - NOW) / MINUTE);
    };
    expect(await after(0, "ae0001")).toEqual([0, 0]);
    expect(await after(10, "ae0002")).toEqual([10, 10]);
    expect(await after(10, "ae0001")).toEqual([0, 20]);
    expect(await after(46, "ae0001")).toEqual([66, 66]);
  });

  test("OpenSky stands in, in feet and knots, and a callsign counts only on its own country's address", async () => {
    const { ok, upstream } = await startApi();
    upstream.fail("adsb.lol");
    upstream.answer(
      "/api/states",
      heardByOpensky([
        { hex: "ae0001", callsign: "RCH123", metres: 10_000, speed: 250, climb: 5 },
        { hex: "a00001", callsign: "RCH456" },
        { hex: "ae0002", category: 8 },
        { hex: "3c0001", callsign: "RCH789" },
        { hex: "a00002", callsign: "SAMBA1" },
        { hex: "ae0003", age: 301 },
        { hex: "ae0004", category: 17 },
      ]),
    );

    const reply = await ok(LIST);

    expect(reply.flights).toMatchObject([
      { hex_code: "a00001", confidence: "LOW", enrichment: { confirmed_military: false } },
      { hex_code: "ae0001", confidence: "HIGH", altitude: 32_808, speed: 486, vertical_rate: 984 },
      { hex_code: "ae0002", confidence: "MEDIUM", aircraft_type: "MILITARY_AIRCRAFT_TYPE_HELICOPTER" },
    ]);
    expect(reply.sources.map(({ state }) => state)).toEqual(["UNAVAILABLE", "FRESH"]);
    expect(sourceOf(await ok(LIST, { aircraft_type: "TANKER" }), "opensky").state).toBe("PARTIAL");
  });

  test("a flight gains what a registry has said of it, and asks none itself", async () => {
    const { ok, upstream } = await startApi({ env: { WINGBITS_API_KEY: "my-wingbits-key" } });
    const enrichment = async () =>
      (await ok(LIST, { _: upstream.requests.length })).flights.find(({ id }) => id === "ae1234").enrichment;
    expect(await enrichment()).toMatchObject({ manufacturer: "", operator_name: "United States Air Force" });
    expect(upstream.requests).toHaveLength(1);
    await ok("military/get-aircraft-details", { icao24: "ae1234" });
    expect(await enrichment()).toMatchObject({
      manufacturer: "Sample Aircraft Works",
      built_year: 2008,
      military_branch: "air_force",
    });
  });
});

describe("clusters", () => {
  test("cover the whole filtered set, not the page, and straddle 180 degrees", async () => {
    const { ok } = await hearing([
      { lat: 0, lon: 179.8, t: "K35R" },
      { lat: 0, lon: -179.8, t: "F15" },
      { lat: 0, lon: 180, t: "F15" },
      { lat: 0, lon: 180, alt_baro: "ground" },
      { lat: 0, lon: 1 },
    ]);
    const { clusters } = await ok(LIST, { page_size: 1 });
    expect(clusters).toMatchObject([
      {
        flight_count: 3,
        dominant_operator: "MILITARY_OPERATOR_USAF",
        activity_type: "MILITARY_ACTIVITY_TYPE_DEPLOYMENT",
      },
    ]);
    expect(Math.abs(clusters[0].location.longitude)).toBeCloseTo(180);
    expect((await ok(LIST, { aircraft_type: "FIGHTER" })).clusters).toEqual([]);
  });

  test("a line of aircraft 89 km apart makes small clusters that share none", async () => {
    const { ok } = await hearing(Array.from({ length: 6 }, (_, index) => ({ lat: 0.8 * index, lon: -30 })));
    const { clusters } = await ok(LIST);
    expect(clusters.map(({ flights }) => flights.map(({ id }) => id.at(-1)).join(""))).toEqual(["012", "345"]);
    expect(clusters[0].name).toBe("3 aircraft near 0.8N 30.0W");
    expect([clusters[0].dominant_operator, clusters[0].activity_type]).toEqual([undefined, undefined]);
  });
});

describe("posture", () => {
  const overTheGulf = (count, row) => Array.from({ length: count }, () => ({ lat: 26, lon: 52, ...row }));

  test.each([
    [9, "normal"],
    [10, "elevated"],
    [19, "elevated"],
    [20, "critical"],
  ])("%i tankers over the Gulf are %s, whatever else is there", async (count, posture_level) => {
    const { ok } = await hearing([
      ...overTheGulf(count, { t: "K35R" }),
      ...overTheGulf(30, { t: "PC21" }),
      ...overTheGulf(5, { t: "F15", alt_baro: "ground" }),
    ]);
    expect((await ok(POSTURE, { theater: "Middle-East" })).theaters).toEqual([
      {
        theater: "middle-east",
        posture_level,
        active_flights: count + 30,
        combat_flights: count,
        elevated_from: 10,
        active_operations: ["air refuelling"],
        assessed_at: NOW,
      },
    ]);
  });

  test("no data is never normal: nothing heard, old positions, or no types", async () => {
    const { ok, clock, upstream } = await hearing(overTheGulf(1, { t: "C17" }));
    const known = async () =>
      (await ok(POSTURE)).theaters
        .filter(({ posture_level }) => posture_level !== "unknown")
        .map(({ theater }) => theater);
    expect(await known()).toEqual(["middle-east"]);

    upstream.fail("adsb.lol");
    clock.advance({ minutes: 29 });
    expect(await known()).toEqual(["middle-east"]);
    clock.advance({ minutes: 2 });
    expect(await known()).toEqual([]);

    clock.advance({ hours: 7 });
    const reply = await ok(POSTURE, { theater: "european" });
    expect(reply.theaters).toMatchObject([{ posture_level: "unknown", active_flights: 3 + 2 + 2 + 1 + 1 + 1 }]);
    expect(reply.theaters[0]).not.toHaveProperty("combat_flights");
    expect(sourceOf(reply, "opensky").note).toContain("no aircraft types");
  });

  test.each([
    ["Kyiv", 50.4, 30.5, "european"],
    ["Gibraltar", 36.1, -5.4, "european"],
    ["Malta", 35.9, 14.5, "european"],
    ["Crete", 35.3, 24.8, "european"],
    ["Tehran", 35.7, 51.4, "middle-east"],
    ["Aden", 12.8, 45, "middle-east"],
    ["Cairo", 30, 31.2, "middle-east"],
    ["Algiers", 36.7, 3.1, "africa"],
    ["Djibouti", 11.6, 43.1, "africa"],
    ["Khartoum", 15.5, 32.5, "africa"],
    ["Taipei", 25, 121.5, "indo-pacific"],
    ["Honolulu", 21.3, -157.9, "indo-pacific"],
    ["Anchorage", 61.2, -149.9, "north-america"],
    ["Mexico City", 19.4, -99.1, "north-america"],
    ["Havana", 23.1, -82.4, "latin-america"],
    ["Svalbard", 78.2, 15.6, "arctic"],
  ])("%s (%d, %d) is in %s", (_, latitude, longitude, id) => {
    expect(theaterAt({ latitude, longitude })?.id).toBe(id);
  });

  test("the theaters leave no gap north of 60 degrees south", () => {
    const gaps = [];
    for (let latitude = -60; latitude <= 90; latitude += 0.5)
      for (let longitude = -180; longitude <= 180; longitude += 2)
        if (!theaterAt({ latitude, longitude })) gaps.push([latitude, longitude]);
    expect(gaps).toEqual([]);
  });
});

test("requests allow exactly the theaters, base types and base kinds that exist", () => {
  const { getTheaterPosture, listMilitaryBases } = MilitaryServiceRoutes.service.method;
  expect(ruleOf(getTheaterPosture.input.field.theater).oneOf).toEqual(THEATERS.map(({ id }) => id));
  expect(ruleOf(listMilitaryBases.input.field.type).oneOf).toEqual(BASE_TYPES);
  expect(ruleOf(listMilitaryBases.input.field.kind).oneOf).toEqual(BASE_KINDS);
});

test.each([
  ["adf7c7", "US", false],
  ["adf7c8", "US", true],
  ["afffff", "US", true],
  ["b00000", "", false],
  ["201001", "NA", false],
  ["600801", "AZ", false],
  ["43cfff", "GB", true],
  ["43d000", "GB", false],
  ["~ae123", "", false],
])("address %s is held by %j, and is military: %s", (hex, country, military) => {
  expect([countryOfAddress(hex), isMilitaryAddress(hex)]).toEqual([country, military]);
});

test("polling for a whole day stays inside both networks' quotas", async () => {
  const { app, clock, upstream } = await startApi({ now: Date.UTC(2026, 9, 14) });
  upstream.answer("adsb.lol", heardByAdsbLol([{}]));
  upstream.answer("/api/states", heardByOpensky([{}]));
  const failures = [];
  for (let second = 0; second < 86_400; second += 15) {
    app.feeds.refreshDue();
    await app.feeds.idle();
    for (const feed of second % 60 === 0 ? [adsbLolMilitary, adsbLolCircle, openskyStates] : []) {
      const { failure } = await app.feeds.read(feed, feed.probe());
      if (failure) failures.push(failure.message);
    }
    clock.advance({ seconds: 15 });
  }
  expect(failures).toEqual([]);
  expect(upstream.requestsTo("adsb.lol").length).toBeLessThanOrEqual(500);
  expect(upstream.requestsTo("opensky").length * 4).toBeLessThanOrEqual(400);
});

test("a type names its force only on a military address, or when it is NATO's", async () => {
  const { ok } = await hearing([
    { hex: "4d03c1", t: "E3TF" },
    { hex: "a00001", t: "U2" },
    { hex: "ae0001", t: "U2" },
  ]);
  expect((await ok(LIST)).flights.map(({ operator }) => operator)).toEqual([
    "MILITARY_OPERATOR_NATO",
    undefined,
    "MILITARY_OPERATOR_USAF",
  ]);
});

test("OpenSky's answer to an operator filter is PARTIAL, as it knows operators by callsign alone", async () => {
  const { ok, upstream } = await startApi();
  upstream.fail("adsb.lol");
  expect(sourceOf(await ok(LIST, { operator: "USAF" }), "opensky").state).toBe("PARTIAL");
});

test.each([
  ["adsb-lol", "adsb.lol", heardByAdsbLol],
  ["opensky", "/api/states", heardByOpensky],
])("an old picture from %s is served, and said not to be the present", async (provider, path, heardBy) => {
  const { ok, upstream } = await startApi();
  upstream.failAllWith(500);
  upstream.answer(path, () => heardBy([{}])({ nowMs: NOW - 61 * MINUTE }));
  const reply = await ok(LIST);
  expect(reply.flights).toHaveLength(1);
  expect(sourceOf(reply, provider).note).toContain("stopped being updated at 2026-10-14T11:19:00Z");
});
