import { expect, test } from "vitest";
import { reportedPoint } from "../../src/reference/geometry.js";
import { heardByAdsbLol, heardByOpensky } from "../support/aircraft.js";
import { sourceOf, startApi } from "../support/api.js";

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
