// The FDSN event query, which both USGS and EMSC implement.
import type { z } from "zod";
import type { Earthquake } from "../../gen/worldmon/seismology/v1/seismology_pb.js";
import { newestFirst, type Position, sortedBy } from "../base/order.js";
import { DAY_MS, floorTo, HOUR_MS, isoDate, isoSecond, MINUTE_MS } from "../base/time.js";
import type { Feed, FeedIo, Loaded } from "../feeds/feed.js";
import { maybeNumber, newest, type Records } from "../feeds/records.js";
import { isOldWindow, type TimeWindow, type WindowRecords } from "./time-windows.js";

export interface QuakeWindow extends TimeWindow {
  /** One of a few fixed thresholds, never the caller's own value, so that callers share the cache. */
  minMagnitude: number | undefined;
}

export type QuakeFeed = Feed<QuakeWindow, WindowRecords<Earthquake>>;

const ROW_LIMIT = 20_000;
/** False detections are withdrawn, which can empty a quiet window. When more than this vanish, it is an outage. */
const MAX_WITHDRAWN = 2;

/** A revision moves an origin time by seconds. One that vanishes this near a window's start may have crossed it. */
const EDGE_MS = 10 * MINUTE_MS;

const between = (low: number, high: number): z.ZodType<number | undefined> =>
  maybeNumber.transform((value) => (value !== undefined && value > low && value < high ? value : undefined));

// Networks write "not determined" as a number that no earthquake has, such as -9.99, 9.99 or -999.
export const magnitude = between(-5, 9.9);
export const depthKm = between(-9, 900);

export function quakePosition(quake: Earthquake): Position {
  return newestFirst(quake.occurredAt, quake.id);
}

export function windowQuery({
  startMs,
  endMs,
  minMagnitude,
}: QuakeWindow): Record<string, string | number | undefined> {
  const zoneless = (ms: number): string => isoSecond(ms).slice(0, -1);
  return {
    starttime: zoneless(startMs),
    endtime: zoneless(endMs),
    minmagnitude: minMagnitude,
    orderby: "time",
    limit: ROW_LIMIT,
  };
}

export function loadedWindow(
  records: Records<Earthquake>,
  window: TimeWindow,
  { previous, nowMs }: FeedIo<WindowRecords<Earthquake>>,
  aliases?: ReadonlyMap<string, string>,
): Loaded<WindowRecords<Earthquake>> {
  const { value, read, dropped } = records;
  // The query's end is inclusive and a window's is not.
  const inside = value.filter(({ occurredAt }) => occurredAt >= window.startMs && occurredAt < window.endMs);
  const ids = new Set(inside.map(({ id }) => id));
  const hasLost = previous?.records.some(({ id, occurredAt }) => occurredAt < window.startMs + EDGE_MS && !ids.has(id));
  return {
    value: {
      records: sortedBy(inside, quakePosition),
      capped: read + dropped >= ROW_LIMIT,
      aliases,
      lostAtMs: hasLost ? nowMs : previous?.lostAtMs,
    },
    read,
    dropped,
    // If the provider ignores the window and repeats old events, their age reveals it.
    dataAtMs: newest(inside.length > 0 ? inside : value, (quake) => quake.occurredAt),
  };
}

export const quakeWindows: Pick<
  QuakeFeed,
  "isLookupKey" | "freshForMs" | "maxContentAgeMs" | "outageIfEmpty" | "label" | "plausible" | "probe"
> = {
  isLookupKey: isOldWindow,
  // Events are added and revised for days, and seldom after a month.
  freshForMs({ endMs }, fetchedAtMs) {
    const ageMs = fetchedAtMs - endMs;
    if (ageMs < HOUR_MS) return 2 * MINUTE_MS;
    if (ageMs < 2 * DAY_MS) return 10 * MINUTE_MS;
    return ageMs < 30 * DAY_MS ? HOUR_MS : DAY_MS;
  },
  maxContentAgeMs: ({ endMs }, fetchedAtMs) => (endMs > fetchedAtMs ? 7 * DAY_MS : undefined),
  outageIfEmpty: { items: "earthquakes", applies: (previous) => (previous?.records.length ?? 0) > MAX_WITHDRAWN },
  label: ({ startMs, endMs }) =>
    endMs - startMs > DAY_MS ? `${isoDate(startMs)} to ${isoDate(endMs - 1)}` : isoDate(startMs),
  plausible: { read: [3, 10_000] },
  probe(nowMs) {
    const startMs = floorTo(nowMs - 2 * HOUR_MS, DAY_MS);
    return { startMs, endMs: startMs + DAY_MS, minMagnitude: undefined };
  },
};
