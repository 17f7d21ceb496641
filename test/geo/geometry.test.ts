import fc from "fast-check";
import { expect, test } from "vitest";
import { centroid, distanceKm, type Point, pointAt, toPosition, wrapLongitude } from "../../src/geo/geometry.js";
import * as shapes from "../../src/geo/shape.js";

// 2π × 6371.0088 km / 360
const DEGREE_KM = 111.19508;
const at = (latitude: number, longitude: number): Point => ({ latitude, longitude });
const distanceToSegmentKm = (point, ...ends) =>
  shapes.distanceKm(point, shapes.prepareShape({ type: "LineString", coordinates: ends.map(toPosition) }));
const degrees = (limit: number) => fc.integer({ min: -limit * 1000, max: limit * 1000 }).map((value) => value / 1000);
const anyPoint = fc.record({ latitude: degrees(90), longitude: degrees(180) });

test.each([
  ["along a meridian", at(10, 5), at(11, 5), 1],
  ["across 180 degrees", at(0, 179), at(0, -179), 2],
  ["over the pole", at(60, 0), at(60, 180), 60],
  ["between antipodes", at(30, 10), at(-30, -170), 180],
  ["on a diagonal, where cos d = cos 45° × cos 45°", at(0, 0), at(45, 45), 60],
])("distance %s", (_, a, b, arcDegrees) => {
  expect(distanceKm(a, b)).toBeCloseTo(arcDegrees * DEGREE_KM, 2);
});

test.each([
  ["beside it", at(2, 5), at(0, 0), at(0, 10), 2],
  ["past its end", at(0, 13), at(0, 0), at(0, 10), 3],
  ["across 180 degrees", at(1, 180), at(0, 170), at(0, -170), 1],
  ["from the far side of the globe", at(0, 0), at(0, 170), at(0, -170), 170],
  ["over the pole", at(88, 90), at(80, 0), at(80, 180), 2],
  ["of no length", at(4, 7), at(0, 7), at(0, 7), 4],
])("distance to a segment %s", (_, point, from, to, arcDegrees) => {
  expect(distanceToSegmentKm(point, from, to)).toBeCloseTo(arcDegrees * DEGREE_KM, 2);
});

test("a segment is never farther than its ends or its middle", () => {
  const property = fc.property(anyPoint, anyPoint, anyPoint, (point, from, to) => {
    const nearest = Math.min(...[from, to, centroid([from, to]) ?? from].map((each) => distanceKm(point, each)));
    expect(distanceToSegmentKm(point, from, to)).toBeLessThanOrEqual(nearest + 0.001);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("the centroid stays on the near side of 180 degrees", () => {
  expect(centroid([at(10, 178), at(-10, 178), at(10, -176), at(-10, -176)])).toEqual({
    latitude: expect.closeTo(0),
    longitude: expect.closeTo(-179),
  });
});

test("nothing and antipodes have no centroid", () => {
  expect(centroid([])).toBeUndefined();
  expect(centroid([at(0, 0), at(0, 180)])).toBeUndefined();
});

test.each([
  [190, -170],
  [-190, 170],
  [725, 5],
  [180, 180],
  [-180, -180],
  [0.1, 0.1],
])("longitude %d wraps to %d", (longitude, wrapped) => {
  expect(wrapLongitude(longitude)).toBe(wrapped);
});

test("zero and the limits are coordinates", () => {
  expect(pointAt(0, 0)).toEqual(at(0, 0));
  expect(pointAt(-90, 180)).toEqual(at(-90, 180));
});

test.each([
  [null, 0],
  [0, undefined],
  [Number.NaN, 0],
  [0, Number.POSITIVE_INFINITY],
  [91, 0],
  [0, -181],
])("%s, %s is not a point", (latitude, longitude) => {
  expect(pointAt(latitude, longitude)).toBeUndefined();
});
