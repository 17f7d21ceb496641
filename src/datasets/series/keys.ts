// The names under which points are stored. They are part of the history's format.
import type { Period, SeriesHistory, SeriesPoint } from "../../store/history.js";

/** Each version of a formula is stored as a series of its own. */
export function seriesKey(id: string, formulaVersion: number): string {
  return `${id}@${formulaVersion}`;
}

/** Undefined for the keys below, which callers never see. */
export function idOfKey(key: string): string | undefined {
  return /^([^:]+)@\d+$/.exec(key)?.[1];
}

/** Has a point whenever the subject was computed, changed or not. That tells a steady value from downtime. */
export function computedKey(subject: string): string {
  return `computed:${subject}`;
}

/** Has a point whenever the subject drew on the provider. Its value is the time of the fetch. */
export function fetchedKey(subject: string, providerId: string): string {
  return `fetched:${subject}:${providerId}`;
}

/** A copy of a finished day's risk figure, at the start of that day. */
export function dailyKey(id: string, formulaVersion: number): string {
  return `daily:${seriesKey(id, formulaVersion)}`;
}

const ONE_STEP_FOR_ALL_TIME_MS = 2 ** 50;

/** The last point in the period, of each of the keys that has one. */
export function lastPoints(history: SeriesHistory, keys: readonly string[], period: Period): Promise<SeriesPoint[]> {
  return history.points(keys, period, ONE_STEP_FOR_ALL_TIME_MS, keys.length);
}
