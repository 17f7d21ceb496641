import { geoArea, geoContains } from "d3-geo";
import type { Polygon, Position } from "geojson";
import { lazy } from "../base/lazy.js";
import { arcBetween, chord, dot } from "./arc.js";
import { type ArcTree, countCrossings } from "./arc-tree.js";
import { toVector } from "./geometry.js";

export type RingTest = (position: Position) => boolean;

/** d3 visits every vertex for every point, which is too slow for a ring longer than this. */
const MAX_SCANNED_VERTICES = 32;
/** Arbitrary, so that no edge runs through one, and far apart, so that no point is near or opposite to both. */
const REFERENCE_POSITIONS: readonly Position[] = [
  [-131.4159265, -27.1828183],
  [-33.1662479, 14.1421356],
];

/** Prepares the test of whether a point is inside a closed ring: on its smaller side, whichever way it winds. */
export function ringTest(ring: Position[], edges: ArcTree): RingTest {
  const polygon = lazy((): Polygon => {
    const asGiven: Polygon = { type: "Polygon", coordinates: [ring] };
    return geoArea(asGiven) > 2 * Math.PI ? { type: "Polygon", coordinates: [ring.toReversed()] } : asGiven;
  });
  const scan: RingTest = (position) => geoContains(polygon(), position as [number, number]);
  const references = lazy(() => REFERENCE_POSITIONS.map((each) => ({ vector: toVector(each), isInside: scan(each) })));
  return (position) => {
    const vector = toVector(position);
    // A bounding sphere this small covers less than a hemisphere, so it holds the ring's inside as well.
    if (edges.radius < 1 && chord(vector, edges.centre) > edges.radius) return false;
    if (ring.length <= MAX_SCANNED_VERTICES) return scan(position);
    // Each edge between a reference point and this one changes the side.
    const reference = references().reduce((a, b) =>
      Math.abs(dot(a.vector, vector)) < Math.abs(dot(b.vector, vector)) ? a : b,
    );
    return reference.isInside !== (countCrossings(edges, arcBetween(reference.vector, vector)) % 2 === 1);
  };
}
