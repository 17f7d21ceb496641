import type { MultiPolygon, Position } from "geojson";
import { round } from "../base/numbers.js";
import { type Corner, hullArea } from "./convex.js";
import { wrapLongitude } from "./geometry.js";

/** About a kilometre. */
const FINEST_DEGREES = 0.01;
const COARSEST_DEGREES = 3;
/** Edges are read as great circles, and a longer one would stray from the straight line that it replaces. */
const LONGEST_EDGE_DEGREES = 3;
const DECIMALS = 3;

/**
 * The polygons with as much detail as fits in `maxPositions`. A part too small to draw becomes the grid cells that hold
 * it, so that no place is lost. Rings may cross 180 degrees, by a jump or by running past it.
 */
export function simplifyPolygons(polygons: readonly Position[][][], maxPositions: number): MultiPolygon {
  const continuous = polygons.map((rings) => rings.map(unwrapped));
  for (let tolerance = FINEST_DEGREES; ; tolerance *= 2) {
    const parts = continuous.map((rings) => simplifyPolygon(rings, tolerance));
    const distinct = [...new Map(parts.map((rings) => [String(rings[0]), rings])).values()];
    if (distinct.flat(2).length <= maxPositions || tolerance * 2 > COARSEST_DEGREES)
      return { type: "MultiPolygon", coordinates: distinct.map((rings) => rings.map(toGeoJsonRing)) };
  }
}

function unwrapped(ring: Position[]): Corner[] {
  let previous = ring[0]?.[0] ?? 0;
  return ring.map(([longitude = 0, latitude = 0]) => {
    previous = longitude + 360 * Math.round((previous - longitude) / 360);
    return [previous, latitude];
  });
}

function simplifyPolygon(rings: Corner[][], tolerance: number): Corner[][] {
  const [outer = [], ...holes] = rings.map((ring) => douglasPeucker(ring, tolerance));
  if (outer.length < 4) return [cellsAround(rings[0] ?? [], tolerance)];
  return [outer, ...holes.filter((hole) => hole.length >= 4)];
}

function douglasPeucker(path: Corner[], tolerance: number): Corner[] {
  const kept = new Set([0, path.length - 1]);
  const spans: [number, number][] = [[0, path.length - 1]];
  for (let span = spans.pop(); span; span = spans.pop()) {
    const [first, last] = span;
    if (last - first < 2) continue;
    const [from, to] = [path[first] as Corner, path[last] as Corner];
    let [split, farthest] = [(first + last) >> 1, tolerance];
    for (let index = first + 1; index < last; index++) {
      const distance = distanceToSegment(path[index] as Corner, from, to);
      if (distance > farthest) [split, farthest] = [index, distance];
    }
    if (farthest === tolerance && Math.abs(to[0] - from[0]) <= LONGEST_EDGE_DEGREES) continue;
    kept.add(split);
    spans.push([first, split], [split, last]);
  }
  return path.filter((_, index) => kept.has(index));
}

function distanceToSegment([x, y]: Corner, [fromX, fromY]: Corner, [toX, toY]: Corner): number {
  const [dx, dy] = [toX - fromX, toY - fromY];
  const share = Math.max(0, Math.min(1, ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy) || 0));
  return Math.hypot(x - fromX - share * dx, y - fromY - share * dy);
}

function cellsAround(ring: Corner[], size: number): Corner[] {
  const edges = (axis: 0 | 1): [number, number] => {
    const cells = ring.map((corner) => Math.floor(corner[axis] / size));
    return [cells.reduce((a, b) => Math.min(a, b)) * size, (cells.reduce((a, b) => Math.max(a, b)) + 1) * size];
  };
  const [[west, east], [south, north]] = [edges(0), edges(1)];
  return [
    [west, south],
    [east, south],
    [east, north],
    [west, north],
    [west, south],
  ];
}

/** RFC 7946 winds the outer ring anticlockwise, and holes the other way. */
function toGeoJsonRing(ring: Corner[], index: number): Position[] {
  const wound = hullArea(ring) > 0 === (index === 0) ? ring : ring.toReversed();
  return wound.map(([x, y]) => [round(wrapLongitude(x), DECIMALS), round(y, DECIMALS)]);
}
