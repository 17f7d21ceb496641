import { firstIndex } from "../../base/order.js";
import { countryAt } from "../../geo/borders.js";
import { type Box, boxHolds, widenBox } from "../../geo/box.js";
import { countryBoxes } from "../../geo/country-region.js";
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
  /** Alpha-2. Unset or empty matches all. */
  countries?: readonly string[];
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

/** A detection in coastal waters has a country too, so cells this near its land are searched. */
const COAST_KM = 200;
/** These have atolls or rocks too small for their outlines, and further out than that. */
const REMOTE_ISLETS = { countries: ["FM", "GS", "MH", "MU"], km: 1000 };

function boxesNear(country: string): Box[] {
  const km = REMOTE_ISLETS.countries.includes(country) ? REMOTE_ISLETS.km : COAST_KM;
  return countryBoxes(country).map((land) => widenBox(land, km));
}

function cellsOf(box: Box): number[] {
  const cells: number[] = [];
  forEachCell(box, (cell) => cells.push(cell));
  return cells;
}

function cellsToSearch(box: Box | undefined, countries: readonly string[]): Iterable<number> {
  const near = new Set(countries.flatMap(boxesNear).flatMap(cellsOf));
  if (!box) return near;
  return countries.length === 0 ? cellsOf(box) : cellsOf(box).filter((cell) => near.has(cell));
}

function countryOf(spot: number): string {
  return countryAt({ latitude: latitudeOf(spot), longitude: longitudeOf(spot) })?.alpha2 ?? "";
}

function matchingRows(
  table: FireTable,
  { after, oldestMinute, box, countries = [], minConfidence }: TableQuery,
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
  if (!box && countries.length === 0) {
    const until = Math.min(end, from + maxRows);
    for (let row = from; row < until && rows.length < limit; row++) if (isConfident(row)) rows.push(row);
    return resultAt(until);
  }
  // For each cell with rows left: where its next row is in `rowsByCell`, and where its rows stop.
  const cells: { at: number; stop: number }[] = [];
  for (const cell of cellsToSearch(box, countries)) {
    const [start, stop] = [cellStarts[cell] as number, cellStarts[cell + 1] as number];
    if (start === stop) continue;
    cells.push({
      at: start + firstIndex(stop - start, (index) => (rowsByCell[start + index] as number) >= from),
      stop,
    });
  }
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
        if (!isConfident(row) || (box && !boxHolds(box, latitudeOf(spot), longitudeOf(spot)))) continue;
        if (countries.length > 0 && !countries.includes(countryOf(spot))) continue;
        rows.push(row);
        taken++;
      }
    }
  }
  return resultAt(until);
}
