import fc from "fast-check";
import { expect, test } from "vitest";
import { inBox } from "../../src/geo/box.js";
import { indexByPosition } from "../../src/geo/neighbours.js";
import { boundsWithin, distanceKm, prepareShape } from "../../src/geo/shape.js";

const DEGREE_KM = 111.19508;
const RAD = Math.PI / 180;
const at = (longitude, latitude) => ({ latitude, longitude });
const closed = (ring) => [...ring, ring[0]];
const ringOf = (text) => closed(text.split(", ").map((pair) => pair.split(" ").map(Number)));
const polygon = (...rings) => ({ type: "Polygon", coordinates: rings.map(ringOf) });
const line = (text) => ({ type: "LineString", coordinates: ringOf(text).slice(0, -1) });
const point = (...coordinates) => ({ type: "Point", coordinates });
const FRAME = polygon("-10 -10, 10 -10, 10 10, -10 10", "-4 -4, 4 -4, 4 4, -4 4");
const SOUTHERN_CAP = polygon("-180 -90, 180 -90, 180 -70, 90 -70, 0 -70, -90 -70, -180 -70");

test.each([
  ["a point in a hole", point(3, 0), FRAME, 1],
  ["a point between a hole and the rim", point(7, 0), FRAME, 0],
  ["a point on an edge", point(10, 3), FRAME, 0],
  ["a polygon round another", polygon("-20 -20, 20 -20, 20 20, -20 20"), FRAME, 0],
  ["lines that cross at 180 degrees", line("170 0, -170 0"), line("180 -5, 180 5"), 0],
  ["lines on one great circle", line("0 0, 10 0"), line("13 0, 20 0"), 3],
  ["lines whose circles cross on the far side", line("-5 0, 5 0"), line("180 -5, 180 5"), 172.933],
  ["180 west in a polygon across it", point(-180, 0), polygon("170 -5, -170 -5, -170 5, 170 5"), 0],
  ["180 east in a polygon across it", point(180, 0), polygon("170 -5, -170 -5, -170 5, 170 5"), 0],
  ["the pole in a ring round it", point(0, 90), polygon("0 80, 120 80, -120 80"), 0],
  ["a cap closed along 180 degrees", point(45, -85), SOUTHERN_CAP, 0],
  ["a point north of that cap", point(0, -60), SOUTHERN_CAP, 10],
  ["a sector with a corner at the pole", point(45, 80), polygon("0 60, 90 60, 90 90, 0 90"), 0],
  ["a polygon with an edge over the pole", point(90, 85), polygon("0 70, 180 70, 90 70"), 0],
  ["the other side of that edge", point(-90, 85), polygon("0 70, 180 70, 90 70"), 5],
  ["a polygon with no area", point(5, 1), polygon("0 0, 5 0, 10 0"), 1],
])("the distance for %s", (_, a, b, degrees) => {
  const reversed = b.type === "Polygon" ? { ...b, coordinates: b.coordinates.map((ring) => ring.toReversed()) } : b;
  for (const other of [b, reversed]) {
    const km = distanceKm(prepareShape(a), prepareShape(other));
    if (degrees === 0) expect(km).toBe(0);
    else expect(km / DEGREE_KM).toBeCloseTo(degrees, 2);
  }
});

test("bounds follow an edge's bulge, cross 180 degrees, and open out at a pole", () => {
  const box = (south, north, west, east) =>
    Object.fromEntries(
      Object.entries({ south, north, west, east }).map(([key, value]) => [key, expect.closeTo(value, 3)]),
    );
  // tan(top) = tan 45° / cos 45°
  expect(prepareShape(line("135 45, -135 45")).bounds).toEqual(box(45, 54.7356, 135, -135));
  expect(prepareShape({ type: "MultiPoint", coordinates: ringOf("179 0, -178 1") }).bounds).toEqual(
    box(0, 1, 179, -178),
  );
  expect(prepareShape(SOUTHERN_CAP).bounds).toEqual(box(-90, -70, -180, 180));
  // sin(margin) = sin 1° / cos 60°
  expect(boundsWithin(prepareShape(point(179, 60)), DEGREE_KM)).toEqual(box(59, 61, 176.9997, -178.9997));
  expect(boundsWithin(prepareShape(point(0, 89.5)), DEGREE_KM)).toEqual(box(88.5, 90, -180, 180));
});

test("an empty geometry is refused", () => {
  expect(() => prepareShape({ type: "MultiPolygon", coordinates: [] })).toThrow("The MultiPolygon is empty");
});

// The brute force shares nothing with the library. Shapes are drawn on a plane that touches the globe, where great
// circles are straight lines (the gnomonic projection): overlap is plane geometry, and distance a search along each edge.
function toGlobe([longitude, latitude], [x, y]) {
  const [sin, cos] = [Math.sin(latitude * RAD), Math.cos(latitude * RAD)];
  const [out, up] = [cos - y * sin, sin + y * cos];
  return [((longitude + Math.atan2(x, out) / RAD + 540) % 360) - 180, Math.atan2(up, Math.hypot(x, out)) / RAD];
}
function planeKm([x, y], [u, v]) {
  const [p, q] = [Math.hypot(x, y, 1), Math.hypot(u, v, 1)];
  return (2 * Math.asin(Math.hypot(x / p - u / q, y / p - v / q, 1 / p - 1 / q) / 2) * DEGREE_KM) / RAD;
}
function searchEdge(from, [a, b]) {
  const km = (t) => planeKm(from, [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t]);
  let [low, high] = [0, 1];
  while (high - low > 1e-7) {
    const third = (high - low) / 3;
    if (km(low + third) < km(high - third)) high -= third;
    else low += third;
  }
  return Math.min(km(0), km(low), km(1));
}
const edgesOf = (path) => (path.length > 1 ? path.slice(1) : path).map((to, index) => [path[index], to]);
const side = (a, b, c) => Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
const intersect = ([a, b], [c, d]) => side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
const inPolygon = (rings, vertex) =>
  rings.flatMap(edgesOf).filter((edge) => intersect(edge, [vertex, [97.1, 89.3]])).length % 2 === 1;
function bruteForceKm(a, b) {
  const oneWay = (from, to) => {
    const [vertices, edges] = [from.parts.flat(2), to.parts.flat().flatMap(edgesOf)];
    if (to.kind === "Polygon" && to.parts.some((rings) => vertices.some((each) => inPolygon(rings, each)))) return 0;
    if (
      from.parts
        .flat()
        .flatMap(edgesOf)
        .some((edge) => edges.some((other) => intersect(edge, other)))
    )
      return 0;
    let least = Infinity;
    for (const vertex of vertices)
      for (const edge of edges)
        if (planeKm(vertex, edge[0]) - planeKm(...edge) < least) least = Math.min(least, searchEdge(vertex, edge));
    return least;
  };
  return Math.min(oneWay(a, b), oneWay(b, a));
}

const between = (min, max) => fc.noBias(fc.integer({ min: 0, max: 1e6 })).map((n) => min + ((max - min) * n) / 1e6);
const anyCentre = fc.tuple(
  fc.oneof(fc.constantFrom(180, -180), between(-180, 180)),
  fc.oneof(fc.constantFrom(90, -90), between(-90, 90), between(-90, 90)),
);
const anyStar = fc.record({
  x: between(-0.5, 0.5),
  y: between(-0.5, 0.5),
  size: between(0.05, 1),
  radii: fc.constantFrom(6, 9, 40).chain((n) => fc.array(between(0.6, 1), { minLength: n, maxLength: n })),
  turn: fc.constantFrom(1, -1),
  hasHole: fc.boolean(),
});
const anyDrawing = fc
  .tuple(
    fc.constantFrom("Point", "LineString", "Polygon", "Polygon"),
    fc.array(anyStar, { minLength: 1, maxLength: 2 }),
  )
  .map(([kind, stars]) => ({
    kind,
    parts: stars.map(({ x, y, size, radii, turn, hasHole }) => {
      const star = (scale) =>
        radii.map((radius, index) => {
          const angle = (turn * 2 * Math.PI * index) / radii.length;
          return [x + scale * radius * Math.cos(angle), y + scale * radius * Math.sin(angle)];
        });
      if (kind === "Polygon") return (hasHole ? [size, size / 2] : [size]).map((scale) => closed(star(scale)));
      return [kind === "Point" ? [[x, y]] : star(size)];
    }),
  }));
function shapeOf({ kind, parts }, centre) {
  const each = parts
    .map((paths) => paths.map((path) => path.map((vertex) => toGlobe(centre, vertex))))
    .map((paths) => ({ Point: paths[0][0], LineString: paths[0], Polygon: paths })[kind]);
  return prepareShape(
    each.length > 1 ? { type: `Multi${kind}`, coordinates: each } : { type: kind, coordinates: each[0] },
  );
}

test("distances agree with a brute force, anywhere on the globe", () => {
  const outcomes = { touching: 0, apart: 0 };
  const property = fc.property(anyCentre, anyDrawing, anyDrawing, (centre, a, b) => {
    const expected = bruteForceKm(a, b);
    outcomes[expected === 0 ? "touching" : "apart"]++;
    expect(distanceKm(shapeOf(a, centre), shapeOf(b, centre))).toBeCloseTo(expected, 2);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
  expect(Math.min(outcomes.touching, outcomes.apart)).toBeGreaterThan(100);
});

test("a point is as far as the brute force says, and within the bounds widened by that much", () => {
  const anyVertex = fc.tuple(between(-1, 1), between(-1, 1));
  const property = fc.property(anyCentre, anyDrawing, anyVertex, (centre, drawing, vertex) => {
    const [shape, place] = [shapeOf(drawing, centre), at(...toGlobe(centre, vertex))];
    const expected = bruteForceKm({ kind: "Point", parts: [[[vertex]]] }, drawing);
    expect(distanceKm(place, shape)).toBeCloseTo(expected, 2);
    expect(inBox(boundsWithin(shape, expected), place)).toBe(true);
  });
  fc.assert(property, { seed: 2, numRuns: 1000 });
});

test("neighbours are found across 180 degrees and over the pole, in the order given", () => {
  const points = [at(-179.8, 0), at(178, 0), at(179.8, 0), at(180, 89.7), at(0, 88)];
  const within = indexByPosition(points, (each) => each);
  expect(within(at(180, 0), 100)).toEqual([points[0], points[2]]);
  expect(within(at(0, 89.7), 100)).toEqual([points[3]]);
  expect(indexByPosition([], (each) => each)(at(0, 0), 100)).toEqual([]);
});
