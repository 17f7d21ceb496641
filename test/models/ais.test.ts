import fc from "fast-check";
import { expect, test } from "vitest";
import { distanceKm } from "../../src/geo/geometry.js";
import { emptyBaseline, updateBaseline } from "../../src/models/ais/baseline.js";
import { cellName, cellOf, chokepointAt } from "../../src/models/ais/cells.js";
import { takeCensus } from "../../src/models/ais/census.js";
import { findDisruptions } from "../../src/models/ais/disruptions.js";
import { positionOf } from "../../src/models/ais/position.js";
import { trafficOf, zonesIn } from "../../src/models/ais/traffic.js";
import { VesselTable } from "../../src/models/ais/vessel-table.js";
import { chokepoints } from "../../src/reference/chokepoints.js";
import { DAY, MINUTE, NOW } from "../support/api.js";

const HORMUZ = { latitude: 26.5, longitude: 56.5 };
const NORTH_SEA = { latitude: 55.5, longitude: 3.5 };
const ships = (count, place, silentMinutes = 0, isUnderWay = true) =>
  Array(count).fill({ ...place, heardAtMs: NOW - silentMinutes * MINUTE, isUnderWay });
const censusOf = (...groups) => takeCensus(groups.flat(), NOW, DAY);

function taught(census, samples, usual = emptyBaseline()) {
  for (let sample = 0; sample < samples; sample++)
    usual = updateBaseline(usual, { ...census, atMs: usual.learnedAtMs + 30 * MINUTE });
  return usual;
}

test("the table keeps to its size, and what it keeps is each vessel's latest position", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 90 }), { maxLength: 400, size: "max" }), (mmsis) => {
      const table = new VesselTable(40);
      const latest = new Map();
      for (const [heardAtMs, mmsi] of mmsis.entries()) {
        latest.set(mmsi, {
          mmsi,
          heardAtMs,
          latitude: mmsi,
          longitude: heardAtMs / 4,
          isUnderWay: heardAtMs % 2 === 0,
        });
        table.put(latest.get(mmsi));
        if (heardAtMs % 97 === 96) Array.from(table.sweep(heardAtMs - 30));
      }
      const kept = [...table.sweep(0)];
      expect(kept.length).toBeLessThanOrEqual(40);
      expect(kept).toEqual(kept.map(({ mmsi }) => latest.get(mmsi)));
      expect(kept.map(({ mmsi }) => mmsi)).toEqual(expect.arrayContaining(mmsis.slice(-20)));
    }),
    { seed: 5, numRuns: 60 },
  );
});

test("the grid has no seam, and its index of chokepoints misses no point", () => {
  const corners = [
    [90, 180],
    [-90, -180],
    [-0.1, -0.1],
  ].map(([latitude, longitude]) => cellName(cellOf({ latitude, longitude })));
  expect(corners).toEqual(["89N179E", "90S180W", "01S001W"]);
  const offset = fc.integer({ min: -300, max: 300 });
  fc.assert(
    fc.property(fc.constantFrom(...chokepoints), offset, offset, ({ location }, north, east) => {
      const point = { latitude: location.latitude + north / 150, longitude: location.longitude + east / 100 };
      expect(chokepointAt(point)).toBe(
        chokepoints.find((other) => distanceKm(point, other.location) <= other.radiusKm),
      );
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test("a speed that is not available is not under way", () => {
  expect(
    [102.3, undefined, 2.9, 3].map(
      (speedKnots) => positionOf({ mmsi: 244e6, latitude: 1, longitude: 1, speedKnots, heardAtMs: NOW }).isUnderWay,
    ),
  ).toEqual([false, false, false, true]);
});

// Against a steady 100, the deviation is 10. Severities are LOW 1, ELEVATED 2 and HIGH 3.
test.each([
  [129, []],
  [130, [1]],
  [145, [2]],
  [160, [3]],
])("%i vessels in a chokepoint that usually has 100", async (count, severities) => {
  const usual = taught(await censusOf(ships(100, HORMUZ)), 48);
  expect(findDisruptions(await censusOf(ships(count, HORMUZ)), usual).map(({ severity }) => severity)).toEqual(
    severities,
  );
});

test.each([
  [
    "ships under way fall silent among others",
    [ships(80, HORMUZ), ships(20, HORMUZ, 45), ships(900, NORTH_SEA)],
    ["gap-26N056E"],
  ],
  ["they were at rest", [ships(80, HORMUZ), ships(20, HORMUZ, 45, false), ships(900, NORTH_SEA)], []],
  ["it was long ago", [ships(80, HORMUZ), ships(20, HORMUZ, 91), ships(900, NORTH_SEA)], []],
  ["they are few", [ships(91, HORMUZ), ships(9, HORMUZ, 45), ships(900, NORTH_SEA)], []],
  ["a receiver has failed", [ships(10, HORMUZ), ships(90, HORMUZ, 45), ships(900, NORTH_SEA)], []],
  [
    "the whole stream has thinned",
    [ships(70, HORMUZ), ships(30, HORMUZ, 45), ships(630, NORTH_SEA), ships(270, NORTH_SEA, 45)],
    [],
  ],
])("gaps: %s", async (_, groups, ids) => {
  const usual = taught(await censusOf(ships(100, HORMUZ), ships(900, NORTH_SEA)), 48);
  expect(findDisruptions(await censusOf(...groups), usual).map(({ id }) => id)).toEqual(ids);
});

test("the baseline is a plain mean and variance at first, and a day's queue does not become usual", async () => {
  const [few, many, queue] = await Promise.all([90, 110, 200].map((count) => censusOf(ships(count, HORMUZ))));
  expect(taught(many, 10, taught(few, 10)).chokepoints.get("hormuz")).toEqual([
    20,
    expect.closeTo(100),
    expect.closeTo(100),
  ]);
  expect(findDisruptions(queue, taught(queue, 48, taught(few, 336)))).toMatchObject([{ severity: 3 }]);
});

test("a snapshot holds the 500 busiest zones of its box", async () => {
  const everywhere = Array.from({ length: 600 }, (_, index) =>
    ships(1, { latitude: -40.5 + Math.floor(index / 100), longitude: (index % 100) + 0.5 }),
  );
  const traffic = trafficOf(await censusOf(...everywhere, ships(2, HORMUZ)), emptyBaseline());
  const { zones, total } = zonesIn(traffic, undefined);
  expect([zones.length, total, zones[0].id]).toEqual([500, 601, "26N056E"]);
  expect(zonesIn(traffic, { south: -36, north: -35, west: 0, east: 180 }).zones).toHaveLength(100);
});
