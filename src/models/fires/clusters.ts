// Detections fall in cells of a hundredth of a degree, and cells that touch form a cluster.
import { FireDetection_Confidence as Confidence } from "../../../gen/worldmon/wildfire/v1/wildfire_pb.js";
import { type Corner, hullHolds } from "../../geo/convex.js";
import { RADIANS_PER_DEGREE } from "../../geo/geometry.js";
import { latitudeOf, longitudeOf } from "./spot.js";
import { confidenceOf, type FireRow, type FireTable } from "./table.js";

export const CELLS_PER_DEGREE = 100;
export const COLUMNS = 360 * CELLS_PER_DEGREE;
const MAX_REACH = 10;

export type Detection = Pick<FireRow, "minute" | "spot" | "frpMw">;

export interface Cluster {
  /** The south-west corner of each, in hundredths of a degree east and north. */
  cells: Corner[];
  detections: Detection[];
}

interface Cell {
  corner: Corner;
  detections: Detection[];
  cluster: Cluster | undefined;
}

/** 180 and -180 are one meridian. */
const keyOf = (x: number, y: number): number => y * COLUMNS + ((x + 2 * COLUMNS) % COLUMNS);

/** Cells narrow towards the poles, so that more of them lie within a cell's height to the east and west. */
const reachAt = (y: number): number =>
  Math.min(Math.round(1 / Math.cos((y / CELLS_PER_DEGREE) * RADIANS_PER_DEGREE)), MAX_REACH);

export class Clusters {
  readonly all: Cluster[] = [];
  readonly #cells = new Map<number, Cell>();

  constructor(tables: readonly FireTable[]) {
    for (const table of tables) this.#add(table);
    for (const cell of this.#cells.values()) if (!cell.cluster) this.all.push(this.#growFrom(cell));
  }

  /** The clusters that have a cell whose centre is within the outline. */
  within(outline: readonly Corner[]): Set<Cluster> {
    const [xs, ys] = [outline.map(([x]) => x), outline.map(([, y]) => y)];
    const [west, east, north] = [Math.min(...xs), Math.max(...xs), Math.max(...ys)];
    const found = new Set<Cluster>();
    for (let y = Math.min(...ys); y < north; y++) {
      for (let x = west; x < east; x++) {
        const cluster = this.#cells.get(keyOf(x, y))?.cluster;
        if (cluster && !found.has(cluster) && hullHolds(outline, [x + 0.5, y + 0.5])) found.add(cluster);
      }
    }
    return found;
  }

  #add({ minutes, spots, frpMw, flags }: FireTable): void {
    for (const [row, spot] of spots.entries()) {
      if (confidenceOf(flags[row] as number) === Confidence.LOW) continue;
      const x = Math.floor(longitudeOf(spot) * CELLS_PER_DEGREE);
      const y = Math.floor(latitudeOf(spot) * CELLS_PER_DEGREE);
      const detection = { minute: minutes[row] as number, spot, frpMw: frpMw[row] as number };
      const cell = this.#cells.get(keyOf(x, y));
      if (cell) cell.detections.push(detection);
      else this.#cells.set(keyOf(x, y), { corner: [x, y], detections: [detection], cluster: undefined });
    }
  }

  #growFrom(first: Cell): Cluster {
    const cluster: Cluster = { cells: [], detections: [] };
    first.cluster = cluster;
    const waiting = [first];
    for (let cell = waiting.pop(); cell; cell = waiting.pop()) {
      cluster.cells.push(cell.corner);
      for (const detection of cell.detections) cluster.detections.push(detection);
      const [x, y] = cell.corner;
      for (let row = y - 1; row <= y + 1; row++) {
        // Taken at the more northern row, so that two cells agree on whether they touch.
        const reach = reachAt(Math.max(row, y));
        for (let column = x - reach; column <= x + reach; column++) {
          const neighbour = this.#cells.get(keyOf(column, row));
          if (!neighbour || neighbour.cluster) continue;
          neighbour.cluster = cluster;
          waiting.push(neighbour);
        }
      }
    }
    return cluster;
  }
}
