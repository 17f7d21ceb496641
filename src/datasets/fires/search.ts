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

/** About this many rows of each table are looked at in one search. */
const MAX_ROWS_SCANNED = 100_000;

export interface FireSearch {
  matches: FireMatch[];
  /** Set when the search gave up early. Every match up to and including this position was found. */
  stoppedAt: FirePosition | undefined;
}

/** The first `limit` matches across the tables, in the list's order. */
export function searchFires(
  tables: readonly FireTable[],
  query: TableQuery,
  limit: number,
  maxRows = MAX_ROWS_SCANNED,
): FireSearch {
  const found: FireMatch[] = [];
  const stops: FirePosition[] = [];
  for (const table of tables) {
    const at = (row: number): FireMatch => ({
      table,
      row,
      minute: table.minutes[row] as number,
      spot: table.spots[row] as number,
    });
    const { rows, lastScanned } = matchingRows(table, query, limit, maxRows);
    found.push(...rows.map(at));
    if (lastScanned !== undefined) stops.push(at(lastScanned));
  }
  const [stoppedAt] = stops.sort(comparePositions);
  const matches = found
    .filter((position) => !stoppedAt || comparePositions(position, stoppedAt) <= 0)
    .sort(comparePositions)
    .filter((position, index, all) => index === 0 || comparePositions(all[index - 1] as FirePosition, position) !== 0)
    .slice(0, limit);
  return { matches, stoppedAt };
}

function matchingRows(
  table: FireTable,
  { after, oldestMinute, box, minConfidence }: TableQuery,
  limit: number,
  maxRows: number,
): { rows: number[]; lastScanned: number | undefined } {
  const { minutes, spots, flags, rowsByCell, cellStarts } = table;
  const isConfident = (row: number): boolean => confidenceOf(flags[row] as number) >= minConfidence;
  const from = firstIndex(
    minutes.length,
    (row) => comparePositions({ minute: minutes[row] as number, spot: spots[row] as number }, after) > 0,
  );
  const end = firstIndex(minutes.length, (row) => (minutes[row] as number) < oldestMinute);
  const rows: number[] = [];
  const resultAt = (until: number): ReturnType<typeof matchingRows> => ({
    rows: Array.from(Uint32Array.from(rows).sort().subarray(0, limit)),
    lastScanned: until < end && rows.length < limit ? until - 1 : undefined,
  });
  if (!box) {
    const until = Math.min(end, from + maxRows);
    for (let row = from; row < until && rows.length < limit; row++) if (isConfident(row)) rows.push(row);
    return resultAt(until);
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
  let until = from;
  for (
    let stride = limit, scanned = 0;
    until < end && rows.length < limit && scanned < maxRows;
    stride = Math.ceil(stride * 1.5)
  ) {
    until = Math.min(until + Math.min(stride, maxRows), end);
    for (const cell of cells) {
      for (let taken = 0; taken < limit && cell.at < cell.stop && (rowsByCell[cell.at] as number) < until; cell.at++) {
        const row = rowsByCell[cell.at] as number;
        const spot = spots[row] as number;
        scanned++;
        if (!isConfident(row) || !boxHolds(box, latitudeOf(spot), longitudeOf(spot))) continue;
        rows.push(row);
        taken++;
      }
    }
  }
  return resultAt(until);
}
