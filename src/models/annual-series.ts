import type { Loaded } from "../feeds/feed.js";
import { newest, type Records } from "../feeds/records.js";
import { Failure } from "../upstream/failure.js";

export interface YearValue {
  year: number;
  value: number;
}

/** Published years are not withdrawn, so a series that comes back empty shows an outage. */
export function loadedYears<Value extends YearValue>(
  records: Records<Value>,
  previous: readonly Value[] | undefined,
): Loaded<Value[]> {
  if (records.value.length === 0 && previous?.length)
    throw new Failure("unreadable", "answered without the figures that it had before");
  return { ...records, dataAtMs: newest(records.value, ({ year }) => Date.UTC(year, 0, 1)) };
}
