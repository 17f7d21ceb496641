import { DAY_MS, floorTo, HOUR_MS, isoSecond, MINUTE_MS } from "../../base/time.js";
import type { FireTable } from "../../models/fires/table.js";
import {
  DAYS_BY_SPAN,
  type FileSpan,
  firesOfDay,
  modisFires,
  nasaFirms,
  noaa20Fires,
  noaa21Fires,
  SENSORS,
} from "../../providers/nasa-firms/index.js";
import type { Reading, RequestContext } from "../../request/context.js";

/** The time span that one set of tables covers. It ends where the next newer one starts. */
export interface Period {
  startMs: number;
  /** Reading it may cost a download of its own, and quota. */
  isLookup: boolean;
  read(): Promise<Reading<FireTable>[]>;
}

export const ARCHIVE_STARTS_AT_MS = Math.min(...SENSORS.map(({ startsAtMs }) => startsAtMs));

const FILE_FEEDS = [noaa20Fires, noaa21Fires, modisFires];
/** A sensor sees a fire on every orbit, so a world file that starts later than this is missing its beginning. */
const LATE_START_MS = 3 * HOUR_MS;
/** Detections arrive within hours, so a world file that ends this early has stopped being updated. */
const EARLY_END_MS = DAY_MS;

export const filesStartAtMs = (span: FileSpan, nowMs: number): number =>
  floorTo(nowMs, DAY_MS) - DAYS_BY_SPAN[span] * DAY_MS;

export const oldestMsOf = (table: FireTable | undefined): number =>
  (table?.minutes.at(-1) ?? Number.POSITIVE_INFINITY) * MINUTE_MS;

export const newestMsOf = (table: FireTable | undefined): number => (table?.minutes[0] ?? 0) * MINUTE_MS;

export function readFiles(context: RequestContext, span: FileSpan): Promise<Reading<FireTable>[]> {
  return Promise.all(FILE_FEEDS.map((feed) => context.read(feed, span)));
}

/** The period that contains `atMs`, when paging back to `rangeStartMs`. */
export function periodAt(context: RequestContext, atMs: number, rangeStartMs: number, hasKey: boolean): Period {
  for (const span of ["24h", "7d"] as const) {
    const startMs = filesStartAtMs(span, context.nowMs);
    if (atMs < startMs) continue;
    const read = async (): Promise<Reading<FireTable>[]> => {
      const readings = await readFiles(context, span);
      for (const [index, { value }] of readings.entries()) {
        if (!value) continue;
        const [file, oldestMs, newestMs] = [FILE_FEEDS[index]?.label?.(span), oldestMsOf(value), newestMsOf(value)];
        if (oldestMs > Math.max(startMs + LATE_START_MS, rangeStartMs))
          context.note(nasaFirms, `${file} starts at ${isoSecond(oldestMs)}`);
        // The source's `data_at` is the newest of all the files, so it would not show this.
        if (newestMs < Math.min(atMs, context.nowMs) - EARLY_END_MS)
          context.report(nasaFirms, { partial: `${file} ends at ${isoSecond(newestMs)}` });
      }
      return readings;
    };
    return { startMs, isLookup: false, read };
  }
  // Files that have stopped being updated hold older days than they should, and those are served too.
  if (!hasKey) return { startMs: ARCHIVE_STARTS_AT_MS, isLookup: false, read: () => readFiles(context, "24h") };
  const dayMs = floorTo(atMs, DAY_MS);
  const inOrbit = SENSORS.filter(({ startsAtMs }) => startsAtMs <= dayMs);
  const read = (): Promise<Reading<FireTable>[]> =>
    Promise.all(inOrbit.map(({ id }) => context.read(firesOfDay, { sensor: id, dayMs })));
  return { startMs: dayMs, isLookup: true, read };
}
