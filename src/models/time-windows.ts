import { DAY_MS, floorTo } from "../base/time.js";

/** An aligned time span, so that callers share cache entries. The start is inclusive and the end exclusive. */
export interface TimeWindow {
  startMs: number;
  endMs: number;
}

/** One window's records, newest first and then by id. */
export interface WindowRecords<Item> {
  records: Item[];
  /** The reply reached the provider's row limit, so the window must be read in halves. */
  capped: boolean;
  /** Other ids that records have had, each with the record's present id. */
  aliases?: ReadonlyMap<string, string> | undefined;
  /**
   * When a record near the start last disappeared. It may have moved to the previous window, whose copy is then
   * outdated.
   */
  lostAtMs?: number | undefined;
}

/** Everyone reads the last month. Callers can ask for any number of older windows, which must not evict it. */
export function isOldWindow({ endMs }: TimeWindow, nowMs: number): boolean {
  return nowMs - endMs > 32 * DAY_MS;
}

/** A day halved seven times: the shortest window that still starts on a whole second. */
export const SHORTEST_WINDOW_MS = DAY_MS / 128;

/**
 * The longest aligned window, of a power of two days and at most `longestMs`, that holds `atMs`. Today is never part of
 * a longer window, so the part that is refreshed most often stays small.
 */
export function windowAt(atMs: number, longestMs: number, nowMs: number): TimeWindow {
  const todayMs = floorTo(nowMs, DAY_MS);
  let spanMs = DAY_MS * 2 ** Math.floor(Math.log2(longestMs / DAY_MS));
  while (spanMs > DAY_MS && floorTo(atMs, spanMs) + spanMs > todayMs) spanMs /= 2;
  const startMs = floorTo(atMs, spanMs);
  return { startMs, endMs: startMs + spanMs };
}
