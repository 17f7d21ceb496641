// A few boxes that together hold a shape, for an index. None of them crosses 180 degrees.
import { geoInterpolate } from "d3-geo";
import type { Position } from "geojson";
import { groupBy } from "../base/maps.js";
import { type Box, splitAtAntimeridian, widenBox } from "./box.js";
import { distanceKm, type Point } from "./geometry.js";
import { prepareShape, type Shape } from "./shape.js";

const MAX_BOXES = 48;
/** Cutting a line finer than this gives more boxes, and spares the index little. */
const MIN_RUN_KM = 200;
/** A metre, for rounding. */
const MARGIN_KM = 0.001;

export function boxAt({ latitude, longitude }: Point): Box {
  return { south: latitude, north: latitude, west: longitude, east: longitude };
}

/** A box for each point, polygon and stretch of line. */
export function boxesOfParts({ geometry, paths, bounds }: Shape): Box[] {
  if (geometry.type === "Polygon") return [bounds];
  if (geometry.type === "MultiPolygon")
    return geometry.coordinates.map((coordinates) => prepareShape({ type: "Polygon", coordinates }).bounds);
  const totalKm = paths.flatMap(edgeLengthsKm).reduce((sum, km) => sum + km, 0);
  return paths
    .flatMap((path) => runsOf(path, Math.max(MIN_RUN_KM, totalKm / (MAX_BOXES / 2))))
    .map((coordinates) => prepareShape({ type: "LineString", coordinates }).bounds);
}

/** Holds everything within `radiusKm` of the boxes. Neighbours are joined until few enough remain. */
export function cover(boxes: readonly Box[], radiusKm = 0): Box[] {
  let joined = boxes.flatMap((box) => splitAtAntimeridian(widenBox(box, radiusKm + MARGIN_KM)));
  for (let degrees = 0.5; joined.length > MAX_BOXES; degrees *= 2) {
    const cellOf = ({ south, north, west, east }: Box): string =>
      `${Math.floor((south + north) / 2 / degrees)} ${Math.floor((west + east) / 2 / degrees)}`;
    joined = Array.from(groupBy(joined, cellOf).values(), (group) => group.reduce(union));
  }
  return joined.filter((box, at) => !joined.some((other, i) => holds(other, box) && (i < at || !holds(box, other))));
}

/** For boxes that do not cross 180 degrees. */
export function overlaps(a: Box, b: Box): boolean {
  return a.south <= b.north && b.south <= a.north && a.west <= b.east && b.west <= a.east;
}

function holds(outer: Box, inner: Box): boolean {
  return (
    outer.south <= inner.south && outer.north >= inner.north && outer.west <= inner.west && outer.east >= inner.east
  );
}

function union(a: Box, b: Box): Box {
  return {
    south: Math.min(a.south, b.south),
    north: Math.max(a.north, b.north),
    west: Math.min(a.west, b.west),
    east: Math.max(a.east, b.east),
  };
}

function edgeLengthsKm(path: Position[]): number[] {
  const points = path.map(([longitude = 0, latitude = 0]) => ({ latitude, longitude }));
  return points.slice(1).map((to, index) => distanceKm(points[index] as Point, to));
}

/** Cuts a path after every `runKm`. */
function runsOf(path: Position[], runKm: number): Position[][] {
  let run = path.slice(0, 1);
  let cutAtKm = runKm;
  const runs = [run];
  for (const [index, lengthKm] of edgeLengthsKm(path).entries()) {
    const [from, to] = [path[index], path[index + 1]] as [[number, number], [number, number]];
    for (; cutAtKm < lengthKm; cutAtKm += runKm) {
      const cut = geoInterpolate(from, to)(cutAtKm / lengthKm);
      run.push(cut);
      run = [cut];
      runs.push(run);
    }
    run.push(to);
    cutAtKm -= lengthKm;
  }
  return runs;
}
