// `event_index` lists the latest revision of each event under several keys, newest first: its grid cells, its
// countries, its source and its grade. Events of like duration are kept together, so that a search for those that
// overlap a period knows how long before it to begin.

import { Event_Confidence, Event_Kind, Event_Severity } from "../../../gen/worldmon/events/v1/event_pb.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { type Box, splitAtAntimeridian } from "../../geo/box.js";
import type { EventFilter } from "../history.js";

// The keys are stored, so a change to any of these three needs a migration.
/** The longest time in each class of duration. One more class holds all that is longer, or has no end. */
export const DURATIONS_MS = [HOUR_MS, 2 * DAY_MS, 32 * DAY_MS];
/** A box is listed in the finest grid in which it touches few cells. */
const CELL_DEGREES = [1, 6, 45];
const CELLS_PER_BOX = 6;

export function durationClass(ms: number): number {
  const found = DURATIONS_MS.findIndex((longest) => ms <= longest);
  return found < 0 ? DURATIONS_MS.length : found;
}

export const sourceKey = (source: string): string => `:${source}`;
export const gradeKey = (kind: number, severity: number, confidence: number): string =>
  `${kind}/${severity}${confidence}`;

const numbersOf = (values: object): number[] => Object.values(values).filter((value) => typeof value === "number");
const [KINDS, SEVERITIES, CONFIDENCES] = [
  numbersOf(Event_Kind),
  numbersOf(Event_Severity),
  numbersOf(Event_Confidence),
];

/** Every event that passes the filter is under exactly one of these. */
export function gradeKeys({ kinds, minSeverity = 0, minConfidence = 0 }: EventFilter): string[] {
  const lowest = minSeverity > Event_Severity.MINOR ? minSeverity : 0;
  return (kinds?.length ? kinds : KINDS).flatMap((kind) =>
    SEVERITIES.filter((severity) => severity >= lowest).flatMap((severity) =>
      CONFIDENCES.filter((confidence) => confidence >= minConfidence).map((each) => gradeKey(kind, severity, each)),
    ),
  );
}

/** The cells in which an event with these bounds is listed. */
export function cellsToWrite(bounds: readonly Box[]): string[] {
  const cells = bounds.flatMap(splitAtAntimeridian).flatMap((box) => {
    const degrees = CELL_DEGREES.find((size) => cellCount(box, size) <= CELLS_PER_BOX) ?? Math.max(...CELL_DEGREES);
    return cellsOf(box, degrees);
  });
  return [...new Set(cells)];
}

/** The cells that list every event that touches the boxes, or undefined if there are more than `limit`. */
export function cellsToSearch(boxes: readonly Box[], limit: number): string[] | undefined {
  const cells = new Set<string>();
  for (const box of boxes) {
    if (cells.size + cellCount(box, 1) > limit) return undefined;
    for (const degrees of CELL_DEGREES) for (const cell of cellsOf(box, degrees)) cells.add(cell);
  }
  return [...cells];
}

/** The boxes as plain ranges. 180 and -180 are one meridian, and a pole has every longitude. */
export function searchRanges(boxes: readonly Box[]): Box[] {
  return boxes.flatMap(splitAtAntimeridian).flatMap((box) => {
    const ranges = [box];
    if (box.east - box.west === 360) return ranges;
    if (box.east === 180) ranges.push({ ...box, west: -180, east: -180 });
    if (box.west === -180) ranges.push({ ...box, west: 180, east: 180 });
    for (const pole of [box.south, box.north].filter((latitude) => Math.abs(latitude) === 90))
      ranges.push({ south: pole, north: pole, west: -180, east: 180 });
    return ranges;
  });
}

/** One range around all the boxes, in thousandths of a degree. */
export function enclosingRange(boxes: readonly Box[]): Box {
  const range = { south: 90_000, north: -90_000, west: 180_000, east: -180_000 };
  for (const { south, north, west, east } of boxes.flatMap(splitAtAntimeridian)) {
    range.south = Math.min(range.south, Math.floor(south * 1000));
    range.north = Math.max(range.north, Math.ceil(north * 1000));
    range.west = Math.min(range.west, Math.floor(west * 1000));
    range.east = Math.max(range.east, Math.ceil(east * 1000));
  }
  return range;
}

function cellCount({ south, north, west, east }: Box, degrees: number): number {
  const across = (from: number, to: number): number => Math.floor(to / degrees) - Math.floor(from / degrees) + 1;
  return across(south, north) * across(west, east);
}

function cellsOf({ south, north, west, east }: Box, degrees: number): string[] {
  const cells: string[] = [];
  for (let row = Math.floor(south / degrees); row <= Math.floor(north / degrees); row++)
    for (let column = Math.floor(west / degrees); column <= Math.floor(east / degrees); column++)
      cells.push(`${degrees}@${row},${column}`);
  return cells;
}
