import { expect, test } from "vitest";
import { Event_Severity as Severity, Event_Status as Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { fireEvents } from "../../src/ingest/kinds/wildfires.js";
import { spotOf } from "../../src/models/fires/spot.js";
import { FireTableBuilder, flagsOf } from "../../src/models/fires/table.js";
import { noise } from "../../src/sandbox/sample.js";
import { HOUR, MINUTE, NOW } from "../support/api.js";

const [LOW, NOMINAL] = [1, 2];

/** Two detections in each of `cells` cells, eastwards from `lon`. */
function row(lon, cells, { lat = 10, at = NOW - HOUR, frp = 10, satellite = 1, confidence = NOMINAL } = {}) {
  return Array.from({ length: 2 * cells }, (_, index) => {
    const east = lon + 0.0025 + index * 0.005;
    return {
      minute: at / MINUTE,
      spot: spotOf(lat + 0.005, east > 180 ? east - 360 : east, satellite),
      brightnessK: 330,
      frpMw: frp,
      flags: flagsOf(confidence, "D", 0),
    };
  });
}

async function read(rows, recorded = [], { nowMs = NOW, isWhole = true } = {}) {
  const builder = new FireTableBuilder();
  for (const detection of rows) builder.add(detection);
  return fireEvents([await builder.build()], recorded, { nowMs, isWhole });
}

const ringOf = ({ geometry }) => JSON.parse(geometry).coordinates[0].join(" ");

test("ten detections in touching cells are a fire, with the outline of those cells", async () => {
  const [fire, ...others] = await read(row(20, 5));
  expect(others).toEqual([]);
  expect(ringOf(fire)).toBe("20,10 20.05,10 20.05,10.01 20,10.01 20,10");
  // Five cells of 1.112 km by 1.112 km x cos 10 degrees.
  expect(fire).toMatchObject({
    title: "Fire across 6 km² in Chad",
    status: Status.ACTIVE,
    startedAt: BigInt(NOW - HOUR),
    countries: ["TD"],
    location: { latitude: 10.005, longitude: 20.025 },
    fire: { areaKm2: 6.1, peakFrp: 100 },
  });
});

test("nine detections, doubtful ones, and two small clusters a cell apart are no fire", async () => {
  expect(await read(row(20, 5).slice(1))).toEqual([]);
  expect(await read(row(20, 5, { confidence: LOW }))).toEqual([]);
  expect(await read([...row(20, 3), ...row(20.04, 3)])).toEqual([]);
});

test.each([
  [99, Severity.MINOR],
  [100, Severity.MODERATE],
  [500, Severity.SEVERE],
  [2000, Severity.EXTREME],
  [Number.NaN, Severity.SEVERITY_UNSPECIFIED],
])("ten pixels of %d MW grade the fire once, however many overpasses see them", async (frp, severity) => {
  const rows = [{}, { satellite: 2 }, { at: NOW - 13 * HOUR }].flatMap((pass) => row(20, 5, { frp, ...pass }));
  expect(await read(rows)).toMatchObject([{ severity }]);
});

test("a fire keeps its id, start and burnt ground as it moves on", async () => {
  const [before] = await read(row(20, 5));
  const [after, ...others] = await read(row(20.04, 2, { at: NOW + 30 * HOUR }), [before], { nowMs: NOW + 31 * HOUR });
  expect(others).toEqual([]);
  expect(after).toMatchObject({ id: before.id, startedAt: BigInt(NOW - HOUR), fire: { peakFrp: 100 } });
  expect(ringOf(after)).toBe("20,10 20.06,10 20.06,10.01 20,10.01 20,10");
});

test("when two join, the older carries on and the other ends", async () => {
  const apart = [...row(20, 5), ...row(20.1, 5, { at: NOW - 2 * HOUR })];
  const [younger, older] = await read(apart);
  const rows = [...apart, ...row(20.05, 5, { at: NOW })];
  const after = await read(rows, [younger, older]);
  expect(after).toMatchObject([
    { id: older.id, status: Status.ACTIVE, startedAt: BigInt(NOW - 2 * HOUR), fire: { areaKm2: 18.3 } },
    { id: younger.id, status: Status.ENDED, fire: { joinedId: older.id } },
  ]);
  expect(await read(rows, after)).toEqual([after[0]]);
});

test("a fire ends at its last detection after 48 hours, and only while every file is fresh", async () => {
  const first = await read(row(20, 5));
  const rows = [...row(20, 5), ...row(20, 1, { at: NOW + 5 * HOUR })];
  expect(await read(rows, first, { nowMs: NOW + 6 * HOUR })).toEqual(first);
  const quiet = await read(rows, first, { nowMs: NOW + 24 * HOUR });
  expect(await read([], quiet, { nowMs: NOW + 53 * HOUR })).toEqual(quiet);
  expect(await read([], quiet, { nowMs: NOW + 54 * HOUR, isWhole: false })).toEqual(quiet);
  expect(await read([], quiet, { nowMs: NOW + 54 * HOUR })).toMatchObject([
    { status: Status.ENDED, endedAt: BigInt(NOW + 5 * HOUR) },
  ]);
});

test.each([179.95, 179.98, -180])("a fire from %d degrees east is one small fire", async (lon) => {
  const fires = await read(row(lon, 5));
  expect(fires).toMatchObject([{ fire: { areaKm2: 6.1 } }]);
  expect(await read([], fires)).toEqual(fires);
});

test.each([1, 2, 3])("crowded detections read twice give the same fires (seed %d)", async (seed) => {
  const rows = Array.from({ length: 700 }, (_, index) =>
    row(179.7 + noise(seed, "x", index) * 0.6, 1, { lat: 30 + noise(seed, "y", index) * 0.6 }),
  ).flat();
  const fires = await read(rows);
  const byId = (a, b) => a.id.localeCompare(b.id);
  expect(fires.length).toBeGreaterThan(3);
  expect((await read(rows, fires.toReversed())).sort(byId)).toEqual(fires.sort(byId));
});
