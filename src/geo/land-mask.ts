import { inflateSync } from "node:zlib";
import { lazy } from "../base/lazy.js";
import { NEAR_LAND_BITS } from "../reference/land-cells.js";
import type { Point } from "./geometry.js";

const CELLS_PER_DEGREE = 4;
export const COLUMNS = 360 * CELLS_PER_DEGREE;
export const ROWS = 180 * CELLS_PER_DEGREE;
/** No sea reaches this far south, and the map closes Antarctica's outline there with an artificial edge. */
const ALL_LAND_SOUTH_OF = -86;

// Precomputed: tracing the world's coasts would block the server for most of a second.
const nearLandBits = lazy(() => inflateSync(Buffer.from(NEAR_LAND_BITS, "base64")));

/** Whether land lies in the point's quarter-degree cell or next to it: up to 28 to 56 km away at the equator. */
export function isNearLand(point: Point): boolean {
  if (point.latitude < ALL_LAND_SOUTH_OF) return true;
  return isLandCell(cellAt(rowOf(point.latitude), columnOf(point.longitude)));
}

/** Whether any point between the two corners is near land. */
export function hasLandNear(northWest: Point, southEast: Point): boolean {
  if (southEast.latitude < ALL_LAND_SOUTH_OF) return true;
  for (let row = rowOf(northWest.latitude); row <= rowOf(southEast.latitude); row++) {
    for (let column = columnOf(northWest.longitude); column <= columnOf(southEast.longitude); column++)
      if (isLandCell(cellAt(row, column))) return true;
  }
  return false;
}

function isLandCell(cell: number): boolean {
  return ((nearLandBits()[cell >> 3] ?? 0) & (1 << (cell & 7))) !== 0;
}

export function rowOf(latitude: number): number {
  return Math.min(ROWS - 1, Math.floor((90 - latitude) * CELLS_PER_DEGREE));
}

export function columnOf(longitude: number): number {
  return Math.floor((longitude + 180) * CELLS_PER_DEGREE);
}

export function cellAt(row: number, column: number): number {
  return row * COLUMNS + ((column + COLUMNS) % COLUMNS);
}
