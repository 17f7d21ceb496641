// The grid of 1 degree that vessels are counted in.

import { lazy } from "../../base/lazy.js";
import { distanceKm, type Point } from "../../geo/geometry.js";
import { type Chokepoint, chokepoints } from "../../reference/chokepoints.js";

// From a cell's centre to its corner, at the equator.
const CELL_REACH_KM = 79;

export function cellOf({ latitude, longitude }: Point): number {
  // The pole belongs to the last row, and 180 degrees to the last column.
  return Math.min(Math.floor(latitude + 90), 179) * 360 + Math.min(Math.floor(longitude + 180), 359);
}

function cornerOf(cell: number): Point {
  return { latitude: Math.floor(cell / 360) - 90, longitude: (cell % 360) - 180 };
}

/** Its south-west corner, such as `59N024E`. */
export function cellName(cell: number): string {
  const { latitude, longitude } = cornerOf(cell);
  const digits = (degrees: number, length: number): string => String(Math.abs(degrees)).padStart(length, "0");
  return `${digits(latitude, 2)}${latitude < 0 ? "S" : "N"}${digits(longitude, 3)}${longitude < 0 ? "W" : "E"}`;
}

const chokepointsByCell = lazy(() => {
  const index = new Map<number, Chokepoint[]>();
  for (const chokepoint of chokepoints) {
    const home = cellOf(chokepoint.location);
    for (let row = -3; row <= 3; row++) {
      for (let column = -5; column <= 5; column++) {
        const cell = home + row * 360 + column;
        const { latitude, longitude } = cornerOf(cell);
        const km = distanceKm(chokepoint.location, { latitude: latitude + 0.5, longitude: longitude + 0.5 });
        if (km <= chokepoint.radiusKm + CELL_REACH_KM) index.set(cell, [...(index.get(cell) ?? []), chokepoint]);
      }
    }
  }
  return index;
});

export function chokepointAt(point: Point): Chokepoint | undefined {
  return chokepointsByCell()
    .get(cellOf(point))
    ?.find(({ location, radiusKm }) => distanceKm(point, location) <= radiusKm);
}
