import { firstIndex } from "../../base/order.js";
import { type Box, boxHolds } from "../../geo/box.js";
import { forEachCell } from "../../models/fires/grid.js";
import { latitudeOf, longitudeOf } from "../../models/fires/spot.js";
import { confidenceOf, type FireTable } from "../../models/fires/table.js";

/** A position in the list's order: newest first, then by spot. */
export interface FirePosition {
  minute: number;
  spot: number;
}

export interface FireMatch extends FirePosition {
  table: FireTable;
  row: number;
}

export interface TableQuery {
  after: FirePosition;
  /** Inclusive. */
  oldestMinute: number;
  box: Box | undefined;
  /** 0 matches all, including those of unknown confidence. */
  minConfidence: number;
}

export const comparePositions = (a: FirePosition, b: FirePosition): number => b.minute - a.minute || a.spot - b.spot;

/** The first `limit` matches across the tables, in the list's order. */
export function searchFires(tables: readonly FireTable[], query: TableQuery, limit: number): FireMatch[] {
  const found: FireMatch[] = [];
  for (const table of tables) {
    for (const row of matchingRows(table, query, limit))
      found.push({ table, row, minute: table.minutes[row] as number, spot: table.spots[row] as number });
  }
  return found
    .sort(comparePositions)
    .filter((position, index) => index === 0 || comparePositions(found[index - 1] as FirePosition, position) !== 0)
    .slice(0, limit);
}

function matchingRows(
  table: FireTable,
  { after, oldestMinute, box, minConfidence }: TableQuery,
  limit: number,
): number[] {
  const { minutes, spots, flags, rowsByCell, cellStarts } = table;
  const isConfident = (row: number): boolean => confidenceOf(flags[row] as number) >= minConfidence;
  const from = firstIndex(
    minutes.length,
    (row) => comparePositions({ minute: minutes[row] as number, spot: spots[row] as number }, after) > 0,
  );
  const end = firstIndex(minutes.length, (row) => (minutes[row] as number) < oldestMinute);
  const rows: number[] = [];
  if (!box) {
    for (let row = from; row < end && rows.length < limit; row++) if (isConfident(row)) rows.push(row);
    return rows;
  }
  // For each cell with rows left: where its next row is in `rowsByCell`, and where its rows stop.
  const cells: { at: number; stop: number }[] = [];
  forEachCell(box, (cell) => {
    const [start, stop] = [cellStarts[cell] as number, cellStarts[cell + 1] as number];
    if (start === stop) return;
    cells.push({
      at: start + firstIndex(stop - start, (index) => (rowsByCell[start + index] as number) >= from),
      stop,
    });
  });
  // Advance all cells together in growing steps, so the work depends on the page size and not the table size.
  for (let until = from, stride = limit; until < end && rows.length < limit; stride = Math.ceil(stride * 1.5)) {
    until = Math.min(until + stride, end);
    for (const cell of cells) {
      for (let taken = 0; taken < limit && cell.at < cell.stop && (rowsByCell[cell.at] as number) < until; cell.at++) {
        const row = rowsByCell[cell.at] as number;
        const spot = spots[row] as number;
        if (!isConfident(row) || !boxHolds(box, latitudeOf(spot), longitudeOf(spot))) continue;
        rows.push(row);
        taken++;
      }
    }
  }
  return Array.from(Uint32Array.from(rows).sort().subarray(0, limit));
}
