import { addTo } from "../../base/maps.js";
import { Slice } from "../../base/slices.js";
import { DAY_MS, MINUTE_MS } from "../../base/time.js";
import { cellOf, chokepointAt } from "./cells.js";
import type { VesselPosition } from "./position.js";

/** A vessel heard within this time is present. Even one at anchor reports every 3 minutes. */
export const PRESENT_MS = 30 * MINUTE_MS;
/** A vessel under way that is no longer present is dark until this time after it was last heard. */
export const DARK_MS = 90 * MINUTE_MS;

export interface CellCount {
  present: number;
  dark: number;
  lastDay: number;
  /** Over the vessels present. */
  latitudeSum: number;
  longitudeSum: number;
}

export interface Census {
  atMs: number;
  /** For how long before `atMs` every vessel in range was heard. Silence from before then may be our own. */
  listenedMs: number;
  present: number;
  cells: Map<number, CellCount>;
  /** Vessels present, by the chokepoint's id. */
  chokepoints: Map<string, number>;
}

export async function takeCensus(
  positions: Iterable<VesselPosition>,
  atMs: number,
  listenedMs: number,
): Promise<Census> {
  const census: Census = { atMs, listenedMs, present: 0, cells: new Map(), chokepoints: new Map() };
  const slice = new Slice();
  let seen = 0;
  for (const position of positions) {
    if (++seen % 256 === 0 && slice.spent()) await slice.next();
    const ageMs = atMs - position.heardAtMs;
    if (ageMs > DAY_MS) continue;
    const cell = cellOf(position);
    let count = census.cells.get(cell);
    if (!count) {
      count = { present: 0, dark: 0, lastDay: 0, latitudeSum: 0, longitudeSum: 0 };
      census.cells.set(cell, count);
    }
    count.lastDay++;
    if (ageMs > PRESENT_MS) {
      if (position.isUnderWay && ageMs <= DARK_MS) count.dark++;
      continue;
    }
    census.present++;
    count.present++;
    count.latitudeSum += position.latitude;
    count.longitudeSum += position.longitude;
    const chokepoint = chokepointAt(position);
    if (chokepoint) addTo(census.chokepoints, chokepoint.id, 1);
  }
  return census;
}
