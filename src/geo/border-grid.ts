import type { Point } from "./geometry.js";

const CELLS_PER_DEGREE = 4;
const COLUMNS = 360 * CELLS_PER_DEGREE + 1;
const ROWS = 180 * CELLS_PER_DEGREE + 1;
/** In degrees. It covers rounding, and lookups that are moved off the 180th meridian and the poles. */
const MARGIN = 1e-3;
const [UNKNOWN, CROSSED, FIRST_ANSWER] = [0, 1, 2];

type Ring = readonly (readonly number[])[];

const rowOf = (latitude: number): number => Math.floor((Math.min(Math.max(latitude, -90), 90) + 90) * CELLS_PER_DEGREE);
const columnOf = (longitude: number): number =>
  Math.floor((Math.min(Math.max(longitude, -180), 180) + 180) * CELLS_PER_DEGREE);

/**
 * Speeds up a lookup whose answer changes only across the rings, which are of [longitude, latitude]. It is asked once
 * for each grid cell that no ring crosses, and every time in the others, so the answers are exactly its own.
 */
export function cachedBetweenBorders<Answer>(
  rings: Iterable<Ring>,
  lookUp: (point: Point) => Answer,
): (point: Point) => Answer {
  const cells = new Uint16Array(ROWS * COLUMNS);
  const answers: Answer[] = [];
  for (const ring of rings) for (let end = 1; end < ring.length; end++) markEdge(cells, ring[end - 1], ring[end]);
  return (point) => {
    const cell = rowOf(point.latitude) * COLUMNS + columnOf(point.longitude);
    if (cells[cell] === CROSSED) return lookUp(point);
    if (cells[cell] === UNKNOWN) {
      const answer = lookUp(point);
      if (!answers.includes(answer)) answers.push(answer);
      cells[cell] = FIRST_ANSWER + answers.indexOf(answer);
    }
    return answers[(cells[cell] as number) - FIRST_ANSWER] as Answer;
  };
}

/** Cuts the edge into pieces no longer than a cell, and marks the box round each. */
function markEdge(
  cells: Uint16Array,
  [x0 = 0, y0 = 0]: readonly number[] = [],
  [x1 = 0, y1 = 0]: readonly number[] = [],
): void {
  const pieces = Math.ceil(Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0)) * CELLS_PER_DEGREE);
  const [dx, dy] = [(x1 - x0) / pieces, (y1 - y0) / pieces];
  const [reachX, reachY] = [Math.abs(dx) / 2 + MARGIN, Math.abs(dy) / 2 + MARGIN];
  for (let middle = 0.5; middle < pieces; middle++) {
    const x = x0 + dx * middle;
    const y = y0 + dy * middle;
    for (let row = rowOf(y - reachY); row <= rowOf(y + reachY); row++)
      for (let column = columnOf(x - reachX); column <= columnOf(x + reachX); column++)
        cells[row * COLUMNS + column] = CROSSED;
  }
}
