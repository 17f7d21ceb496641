import { geoCircle, geoContains, geoDistance, geoInterpolate, geoRotation } from "d3-geo";
import fc from "fast-check";
import { expect, test } from "vitest";
import { areaOf, eventBounds } from "../../src/datasets/area.js";

// The brute force walks along every edge in short steps, and shares no code with the product.
const EARTH_KM = 6371.0088;
const STEPS = 40;
const CENTRES = [
  [180, 0],
  [-179.5, 64],
  [0, 90],
  [40, -90],
  [120, 87],
  [-170, -86],
  [30, 45],
];

const between = (min, max) => fc.integer({ min: min * 1000, max: max * 1000 }).map((value) => value / 1000);
const offset = fc.tuple(between(-9, 9), between(-9, 9));
const figure = fc.record({
  type: fc.constantFrom("Point", "LineString", "Polygon"),
  at: offset,
  bends: fc.array(offset, { minLength: 1, maxLength: 3 }),
  size: between(0.5, 5),
  corners: fc.constantFrom(3, 4, 6),
  isReversed: fc.boolean(),
});

function place([longitude, latitude], { type, at, bends, size, corners, isReversed }) {
  const move = geoRotation([-longitude, -latitude]).invert;
  if (type === "Point") return { geometry: { type, coordinates: move(at) }, path: [move(at)], holds: () => false };
  if (type === "LineString") {
    const path = [at, ...bends].map(move);
    return { geometry: { type, coordinates: path }, path, holds: () => false };
  }
  const open = geoCircle()
    .center(move(at))
    .radius(size)
    .precision(360 / corners)()
    .coordinates[0].slice(0, corners);
  const path = [...open, open[0]];
  const holds = (position) => geoContains({ type, coordinates: [path] }, position);
  return { geometry: { type, coordinates: [isReversed ? path.toReversed() : path] }, path, holds };
}

function walk(path) {
  const along = (from, to) => Array.from({ length: STEPS }, (_, step) => geoInterpolate(from, to)((step + 1) / STEPS));
  return [path[0], ...path.slice(1).flatMap((to, index) => along(path[index], to))];
}

function vectorOf(position) {
  const [longitude, latitude] = position.map((degrees) => (degrees * Math.PI) / 180);
  return [Math.cos(latitude) * Math.cos(longitude), Math.cos(latitude) * Math.sin(longitude), Math.sin(latitude)];
}

/** The distance, which may be too long by `errorKm`. */
function bruteForce(a, b) {
  const [stepsA, stepsB] = [a.steps ?? walk(a.path), walk(b.path)];
  const longest = (steps) => Math.max(0, ...steps.slice(1).map((to, index) => geoDistance(steps[index], to)));
  if (b.holds(stepsA[0]) || a.holds(stepsB[0])) return { km: 0, errorKm: 0 };
  const vectorsB = stepsB.map(vectorOf);
  let chord = 2;
  for (const [x, y, z] of stepsA.map(vectorOf))
    for (const to of vectorsB)
      chord = Math.min(chord, Math.sqrt((x - to[0]) ** 2 + (y - to[1]) ** 2 + (z - to[2]) ** 2));
  const nearest = 2 * Math.asin(chord / 2);
  return { km: nearest * EARTH_KM, errorKm: ((longest(stepsA) + longest(stepsB)) / 2) * EARTH_KM };
}

function check(area, asked, { geometry, ...target }, tally) {
  const [longitude, latitude] = target.path[0];
  const shape = geometry.type === "Point" ? "" : JSON.stringify(geometry);
  const event = { location: { latitude, longitude }, countries: [], geometry: shape };
  const { km, errorKm } = bruteForce(asked, target);
  const found = area.distanceKm(event);
  tally[found === undefined ? "out" : "in"]++;
  if (found === undefined) return expect(km).toBeGreaterThan(area.radiusKm);
  expect(found).toBeLessThanOrEqual(Math.min(area.radiusKm, km + 0.001));
  expect(found).toBeGreaterThanOrEqual(km - errorKm - 0.01);
  const touch = (a, b) => a.south <= b.north && b.south <= a.north && a.west <= b.east && b.west <= a.east;
  expect(eventBounds(event).some((bounds) => area.boxes.some((box) => touch(box, bounds)))).toBe(true);
}

async function holdsFor(areas, build) {
  const tally = { in: 0, out: 0 };
  const targets = fc.array(figure, { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom(...CENTRES), areas, targets, async (centre, drawn, events) => {
    const { request, asked } = build(centre, drawn);
    const area = await areaOf(request);
    for (const event of events) check(area, asked, place(centre, event), tally);
  });
  await fc.assert(property, { seed: 17, numRuns: 50 });
  expect(Math.min(tally.in, tally.out)).toBeGreaterThan(10);
}

test.each(["Point", "LineString", "Polygon"])("a %s with a radius agrees with a brute force", (type) =>
  holdsFor(fc.tuple(figure, between(1, 900)), (centre, [drawn, radiusKm]) => {
    const asked = place(centre, { ...drawn, type });
    const [lon, lat] = asked.path[0];
    const request = type === "Point" ? { lat, lon } : { geometry: JSON.stringify(asked.geometry) };
    return { request: { ...request, radiusKm }, asked };
  }),
);

test("a box agrees with a brute force", () =>
  holdsFor(fc.tuple(between(1, 9), between(1, 170)), ([longitude, latitude], [height, width]) => {
    const [south, north] = [Math.max(-90, latitude - height), Math.min(90, latitude + height)];
    const [west, east] = [longitude - width, longitude + width];
    const corners = [
      [west, south],
      [east, south],
      [east, north],
      [west, north],
      [west, south],
    ];
    const steps = corners.slice(1).flatMap(([x, y], index) => {
      const [fromX, fromY] = corners[index];
      return Array.from({ length: 100 }, (_, step) => [
        fromX + ((x - fromX) * step) / 99,
        fromY + ((y - fromY) * step) / 99,
      ]);
    });
    const holds = ([x, y]) => y >= south && y <= north && (Math.abs(y) === 90 || (x - west + 720) % 360 <= 2 * width);
    return { request: { swLat: south, neLat: north, swLon: west, neLon: east }, asked: { steps, holds } };
  }));
