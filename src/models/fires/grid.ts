import type { Box } from "../../geo/box.js";

const CELL_DEGREES = 2;
const COLUMNS = 360 / CELL_DEGREES;
const ROWS = 180 / CELL_DEGREES;
export const GRID_CELLS = COLUMNS * ROWS;

const rowOf = (latitude: number): number => Math.min(Math.floor((latitude + 90) / CELL_DEGREES), ROWS - 1);
// 180 and -180 are one meridian, so callers take this modulo the number of columns.
const columnOf = (longitude: number): number => Math.floor((longitude + 180) / CELL_DEGREES);

export function cellOf(latitude: number, longitude: number): number {
  return rowOf(latitude) * COLUMNS + (columnOf(longitude) % COLUMNS);
}

/** Visits each cell that the box touches, once. */
export function forEachCell({ south, north, west, east }: Box, visit: (cell: number) => void): void {
  const first = columnOf(west);
  const width = Math.min(columnOf(east) + (west > east ? COLUMNS : 0) - first + 1, COLUMNS);
  for (let row = rowOf(south); row <= rowOf(north); row++) {
    for (let column = first; column < first + width; column++) visit(row * COLUMNS + (column % COLUMNS));
  }
}
