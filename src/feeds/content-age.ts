import { DAY_MS, HOUR_MS, isoDate, isoSecond, MINUTE_MS } from "../base/time.js";
import type { Feed } from "./feed.js";
import type { Snapshot } from "./snapshot.js";

const UNITS = [
  ["years", 365 * DAY_MS],
  ["days", DAY_MS],
  ["hours", HOUR_MS],
] as const;

/** Says how old a load's newest content was when it was fetched, if a working provider's is never that old. */
export function whyOutdated<Key, Value>(
  feed: Pick<Feed<Key, Value>, "maxContentAgeMs" | "label">,
  key: Key,
  { value, dataAtMs, fetchedAtMs }: Snapshot<Value>,
): string | undefined {
  const limitMs = feed.maxContentAgeMs?.(key, fetchedAtMs, value);
  if (limitMs === undefined || dataAtMs === undefined || fetchedAtMs - dataAtMs <= limitMs) return undefined;
  const label = feed.label?.(key);
  const since = dataAtMs % DAY_MS === 0 ? `on ${isoDate(dataAtMs)}` : `at ${isoSecond(dataAtMs)}`;
  const age = inWords(fetchedAtMs - dataAtMs);
  return `${label ? `${label}: its` : "Its"} newest data is ${age} old: it stopped being updated ${since}`;
}

function inWords(spanMs: number): string {
  const [name, unitMs] = UNITS.find(([, ms]) => spanMs >= 2 * ms) ?? ["minutes", MINUTE_MS];
  return `${Math.floor(spanMs / unitMs)} ${name}`;
}
