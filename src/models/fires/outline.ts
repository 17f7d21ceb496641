// A fire's outline is a convex hull in whole cells. Its longitudes run on past 180 degrees, so that it is planar.
import type { Polygon } from "geojson";
import { round, sum } from "../../base/numbers.js";
import { type Corner, convexHull, hullArea } from "../../geo/convex.js";
import { KM_PER_DEGREE, type Point, RADIANS_PER_DEGREE, toPosition } from "../../geo/geometry.js";
import { CELLS_PER_DEGREE, COLUMNS } from "./clusters.js";

export type Outline = readonly Corner[];

export function outlineAround(corners: readonly Corner[]): Outline {
  const firstX = corners[0]?.[0] ?? 0;
  return convexHull(corners.map(([x, y]) => [x - Math.round((x - firstX) / COLUMNS) * COLUMNS, y]));
}

export function cornersOfCell([x, y]: Corner): Corner[] {
  return [
    [x, y],
    [x + 1, y],
    [x + 1, y + 1],
    [x, y + 1],
  ];
}

export function pointOf([x, y]: Corner): Point {
  // 180 is always written as -180, so that equal outlines have equal text.
  const eastOfAntimeridian = (x + 1.5 * COLUMNS) % COLUMNS;
  return { latitude: round(y / CELLS_PER_DEGREE, 3), longitude: round(eastOfAntimeridian / CELLS_PER_DEGREE - 180, 3) };
}

/** The mean of its corners. */
export function middleOf(outline: Outline): Point {
  return pointOf([sum(outline.map(([x]) => x)) / outline.length, sum(outline.map(([, y]) => y)) / outline.length]);
}

export function areaKm2(outline: Outline): number {
  const cellKm2 = (KM_PER_DEGREE / CELLS_PER_DEGREE) ** 2 * Math.cos(middleOf(outline).latitude * RADIANS_PER_DEGREE);
  return hullArea(outline) * cellKm2;
}

export function toGeoJson(outline: Outline): string {
  const ring = [...outline, ...outline.slice(0, 1)].map((corner) => toPosition(pointOf(corner)));
  return JSON.stringify({ type: "Polygon", coordinates: [ring] } satisfies Polygon);
}

/** Reads what `toGeoJson` wrote. */
export function fromGeoJson(text: string): Outline {
  const ring = (JSON.parse(text) as Polygon).coordinates.flat();
  return outlineAround(
    ring.map(([x = 0, y = 0]) => [Math.round(x * CELLS_PER_DEGREE), Math.round(y * CELLS_PER_DEGREE)]),
  );
}
