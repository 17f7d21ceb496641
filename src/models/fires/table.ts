// A week of detections is about a million rows, so they are kept in columns, at 25 bytes a row.
import { Slice } from "../../base/slices.js";
import { cellOf, GRID_CELLS } from "./grid.js";
import { latitudeOf, longitudeOf } from "./spot.js";

export interface FireRow {
  /** Since the Unix epoch. */
  minute: number;
  /** From `spotOf`. With the minute, it identifies the detection. */
  spot: number;
  /** NaN when unknown, as is `frpMw`. */
  brightnessK: number;
  frpMw: number;
  /** From `flagsOf`. */
  flags: number;
}

/** Rows are ordered newest first, then by spot, and no two have the same minute and spot. */
export interface FireTable {
  minutes: Int32Array;
  spots: Float64Array;
  brightnessK: Float32Array;
  frpMw: Float32Array;
  flags: Uint8Array;
  /** Row numbers, grouped by grid cell and ascending within each. */
  rowsByCell: Uint32Array;
  /** Where each cell's rows start in `rowsByCell`, and then where the last ends. */
  cellStarts: Uint32Array;
}

type Columns = Omit<FireTable, "rowsByCell" | "cellStarts">;

const DAY_NIGHT = ["", "D", "N"];

/** `confidence` is a FireDetection.Confidence, or 0 when unknown. `stage` of processing is from 0 to 3. */
export const flagsOf = (confidence: number, dayNight: string, stage: number): number =>
  confidence + 4 * Math.max(0, DAY_NIGHT.indexOf(dayNight)) + 16 * stage;
export const confidenceOf = (flags: number): number => flags % 4;
export const dayNightOf = (flags: number): string => DAY_NIGHT[(flags >> 2) % 4] ?? "";
const stageOf = (flags: number): number => flags >> 4;

function columnsOf(length: number): Columns {
  return {
    minutes: new Int32Array(length),
    spots: new Float64Array(length),
    brightnessK: new Float32Array(length),
    frpMw: new Float32Array(length),
    flags: new Uint8Array(length),
  };
}

/** Takes rows in any order. Of rows with the same minute and spot, the first of the latest stage is kept. */
export class FireTableBuilder {
  #columns = columnsOf(1024);
  #length = 0;

  add({ minute, spot, brightnessK, frpMw, flags }: FireRow): void {
    if (this.#length === this.#columns.minutes.length) {
      const larger = columnsOf(this.#length * 2);
      for (const name of Object.keys(larger) as (keyof Columns)[]) larger[name].set(this.#columns[name]);
      this.#columns = larger;
    }
    const row = this.#length++;
    this.#columns.minutes[row] = minute;
    this.#columns.spots[row] = spot;
    this.#columns.brightnessK[row] = brightnessK;
    this.#columns.frpMw[row] = frpMw;
    this.#columns.flags[row] = flags;
  }

  async build(): Promise<FireTable> {
    const given = this.#columns;
    const { minutes, spots, flags } = given;
    const compare = (a: number, b: number): number =>
      (minutes[b] as number) - (minutes[a] as number) || (spots[a] as number) - (spots[b] as number);
    const order = await sortedRows(this.#length, compare);
    let length = 0;
    await forEachRow(order.length, (index) => {
      const row = order[index] as number;
      const kept = order[length - 1] as number;
      if (length === 0 || compare(kept, row) !== 0) order[length++] = row;
      else if (stageOf(flags[row] as number) > stageOf(flags[kept] as number)) order[length - 1] = row;
    });
    const columns = columnsOf(length);
    for (const name of Object.keys(columns) as (keyof Columns)[]) {
      const [from, to] = [given[name], columns[name]];
      await forEachRow(length, (index) => {
        to[index] = from[order[index] as number] as number;
      });
    }
    return { ...columns, ...(await gridOf(columns.spots)) };
  }
}

// Reading the clock is slower than handling a row, so it is checked only now and then.
const ROWS_PER_CLOCK_CHECK = 1024;

async function forEachRow(length: number, visit: (row: number) => void): Promise<void> {
  const slice = new Slice();
  for (let from = 0; from < length; from += ROWS_PER_CLOCK_CHECK) {
    for (let row = from; row < Math.min(from + ROWS_PER_CLOCK_CHECK, length); row++) visit(row);
    if (slice.spent()) await slice.next();
  }
}

/** A stable merge sort, written out because the built-in sort cannot pause for other requests. */
async function sortedRows(length: number, compare: (a: number, b: number) => number): Promise<Uint32Array> {
  let [from, to] = [new Uint32Array(length), new Uint32Array(length)];
  await forEachRow(length, (row) => {
    from[row] = row;
  });
  for (let width = 1; width < length; width *= 2, [from, to] = [to, from]) {
    let [left, middle, right, end] = [0, 0, 0, 0];
    await forEachRow(length, (index) => {
      if (index === end) {
        left = index;
        middle = Math.min(index + width, length);
        right = middle;
        end = Math.min(middle + width, length);
      }
      const takesLeft = left < middle && (right === end || compare(from[left] as number, from[right] as number) <= 0);
      to[index] = from[takesLeft ? left++ : right++] as number;
    });
  }
  return from;
}

async function gridOf(spots: Float64Array): Promise<Pick<FireTable, "rowsByCell" | "cellStarts">> {
  const cellAt = (row: number): number => cellOf(latitudeOf(spots[row] as number), longitudeOf(spots[row] as number));
  const cellStarts = new Uint32Array(GRID_CELLS + 1);
  await forEachRow(spots.length, (row) => void (cellStarts[cellAt(row) + 1] as number)++);
  for (let cell = 1; cell <= GRID_CELLS; cell++) (cellStarts[cell] as number) += cellStarts[cell - 1] as number;
  const next = cellStarts.slice();
  const rowsByCell = new Uint32Array(spots.length);
  await forEachRow(spots.length, (row) => {
    rowsByCell[(next[cellAt(row)] as number)++] = row;
  });
  return { rowsByCell, cellStarts };
}
