import type { Box } from "./box.js";
import { overlaps } from "./cover.js";

const FINEST_DEGREES = 1;
/** More than there are columns in the finest grid. */
const ROW_STRIDE = 512;

interface Entry<Value> {
  box: Box;
  value: Value;
}

/**
 * Finds the boxes that touch others, in a time that depends on how many are near and not on how many there are.
 * Each box goes in the finest grid whose cells are as large as it is, so it lies in at most four cells.
 * No box may cross 180 degrees.
 */
export class BoxIndex<Value> {
  /** By the size of a cell, in degrees. */
  readonly #grids = new Map<number, Map<number, Entry<Value>[]>>();

  add(box: Box, value: Value): void {
    let degrees = FINEST_DEGREES;
    while (degrees < Math.max(box.north - box.south, box.east - box.west)) degrees *= 4;
    const grid = this.#grids.get(degrees) ?? new Map<number, Entry<Value>[]>();
    this.#grids.set(degrees, grid);
    for (const cell of cellsOf(box, degrees)) {
      const entries = grid.get(cell);
      if (entries) entries.push({ box, value });
      else grid.set(cell, [{ box, value }]);
    }
  }

  touching(boxes: readonly Box[]): Set<Value> {
    const found = new Set<Value>();
    for (const box of boxes)
      for (const [degrees, grid] of this.#grids) {
        const cellCount = ((box.north - box.south) * (box.east - box.west)) / degrees ** 2;
        for (const cell of cellCount > grid.size ? grid.keys() : cellsOf(box, degrees))
          for (const entry of grid.get(cell) ?? []) if (overlaps(entry.box, box)) found.add(entry.value);
      }
    return found;
  }
}

function cellsOf({ south, north, west, east }: Box, degrees: number): number[] {
  const cells: number[] = [];
  for (let row = Math.floor((south + 90) / degrees); row <= (north + 90) / degrees; row++)
    for (let column = Math.floor((west + 180) / degrees); column <= (east + 180) / degrees; column++)
      cells.push(row * ROW_STRIDE + column);
  return cells;
}
