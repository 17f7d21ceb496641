import { expect, test } from "vitest";
import { reportedPoint } from "../../src/geo/geometry.js";
import { json } from "../../src/sandbox/sample.js";
import { heardByAdsbLol, heardByOpensky } from "../support/aircraft.js";
import { NOW, sourceOf, startApi } from "../support/api.js";
import { catalogueOf, QUAKES, quake, TODAY } from "../support/quakes.js";

test("only 0, 0 itself means no position", () => {
  expect([reportedPoint(0, 0), reportedPoint(-0, 0), reportedPoint(0, 0.001)]).toEqual([
    undefined,
    undefined,
    { latitude: 0, longitude: 0.001 },
  ]);
});

test.each([
  ["adsb-lol", "adsb.lol", heardByAdsbLol, "military/list-military-flights"],
  ["opensky", "/api/states", heardByOpensky, "aviation/list-flights"],
])(
  "%s: an aircraft at 0, 0 is left out and counted, and one zero alone stays",
  async (provider, address, heard, list) => {
    const { ok, upstream } = await startApi();
    upstream.answer(
      address,
      heard([
        { lat: 0, lon: 0 },
        { lat: 0, lon: 10 },
        { lat: 50, lon: 0 },
      ]),
    );
    const reply = await ok(list);
    expect(reply.flights.map(({ location }) => location)).toEqual([
      { latitude: 0, longitude: 10 },
      { latitude: 50, longitude: 0 },
    ]);
    expect(sourceOf(reply, provider).note).toContain("left out: 1 of 3");
  },
);

test("an earthquake at 0, 0 is listed without a place", async () => {
  const { ok, upstream } = await startApi();
  upstream.answer("usgs", catalogueOf([quake("q", NOW - 1000, { lat: 0, lon: 0 })]));
  const { earthquakes } = await ok(QUAKES, TODAY);
  expect(earthquakes.map(({ id, location }) => [id, location])).toEqual([["q", undefined]]);
});

test("a base at 0, 0 is left out", async () => {
  const { ok, upstream } = await startApi();
  const bindings = ["Point(0 0)", "Point(10 0)"].map((coord, index) => {
    const values = { item: `Q${index + 1}`, itemLabel: "Sample Camp", coord, type: "Q245016", links: "1" };
    return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, { value }]));
  });
  upstream.answer("wikidata.org", json({ results: { bindings } }));
  expect((await ok("military/list-military-bases")).bases.map(({ id }) => id)).toEqual(["Q2"]);
});

test("a battle at 0, 0 keeps its country and its deaths", async () => {
  const { ok, upstream } = await startApi({
    env: { ACLED_EMAIL: "user@example.com", ACLED_PASSWORD: "acled-password" },
  });
  const row = { event_id_cnty: "a", event_date: "2024-03-05", event_type: "Battles", iso: 466, fatalities: 3 };
  upstream.answer("acled/read", json({ data: [{ ...row, latitude: "0", longitude: "0" }] }));
  const { events } = await ok("conflict/list-armed-events", { start: Date.UTC(2024, 2, 5), end: Date.UTC(2024, 2, 5) });
  expect(events.map(({ country, fatalities, location }) => [country, fatalities, location])).toEqual([
    ["ML", 3, undefined],
  ]);
});
