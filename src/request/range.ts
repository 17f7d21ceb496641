import { invalid } from "../base/errors.js";
import { DAY_MS, floorTo } from "../base/time.js";

/** Both ends are inclusive. */
export interface Range {
  startMs: number;
  endMs: number;
}

export interface RangeRequest {
  start?: bigint | undefined;
  end?: bigint | undefined;
}

/**
 * Fills in what the caller left out: the end is `anchorMs`, and the start lies `spanMs` before the end.
 * An end past the anchor does not move the start, or `end=now` would find nothing from a slow publisher.
 */
export function rangeOf({ start, end }: RangeRequest, anchorMs: number, spanMs: number): Range {
  const endMs = end === undefined ? Math.max(anchorMs, Number(start ?? anchorMs)) : Number(end);
  const startMs = start === undefined ? Math.min(endMs, anchorMs) - spanMs : Number(start);
  if (startMs > endMs) throw invalid("start must not be after end.");
  return { startMs, endMs };
}

/** For things that last. An end of 0 means that it has not ended. */
export function overlaps({ startMs, endMs }: Range, from: number | bigint, until: number | bigint): boolean {
  return from <= endMs && (Number(until) === 0 || until >= startMs);
}

/** What is known only by its UTC day matches a range that overlaps any part of that day, so it lasts until this. */
export function endOfDay(ms: number | bigint): number {
  return floorTo(Number(ms), DAY_MS) + DAY_MS - 1;
}
