import { expect, test } from "vitest";
import { contains, distanceKm, prepareShape } from "../../src/geo/shape.js";
import { simplifyPolygons } from "../../src/geo/simplify.js";

const circle = (x, y, radius, corners) =>
  Array.from({ length: corners + 1 }, (_, step) => {
    const angle = (2 * Math.PI * (step % corners)) / corners;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });

test.each([
  ["runs past it", (x) => x],
  ["jumps", (x) => (x > 180 ? x - 360 : x)],
])("a ring that %s at 180 degrees keeps both sides and its hole", (_, written) => {
  const rings = [circle(180, 0, 4, 5000), circle(180, 0, 1, 500)].map((ring) => ring.map(([x, y]) => [written(x), y]));
  const simple = simplifyPolygons([rings], 100);
  expect(simple.coordinates.flat(2).length).toBeLessThanOrEqual(100);
  const holds = (longitude) => contains(prepareShape(simple), { latitude: 0, longitude });
  expect([175.9, 176.1, 180, -176.1, -175.9, 0].map(holds)).toEqual([false, true, false, true, false, false]);
});

test("parts too small to draw are not lost", () => {
  const centres = Array.from({ length: 900 }, (_, at) => [10.01 + (at % 30) / 10, 5.01 + Math.floor(at / 30) / 10]);
  const simple = simplifyPolygons(
    centres.map(([x, y]) => [circle(x, y, 0.002, 8)]),
    500,
  );
  expect(simple.coordinates.flat(2).length).toBeLessThanOrEqual(500);
  const shape = prepareShape(simple);
  expect(centres.filter(([longitude, latitude]) => distanceKm(shape, { latitude, longitude }) > 0.1)).toEqual([]);
});
