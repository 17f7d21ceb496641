import type { Loaded } from "../feeds/feed.js";
import { newest, type Records } from "../feeds/records.js";

export interface YearValue {
  year: number;
  value: number;
}

export function loadedYears<Value extends YearValue>(records: Records<Value>): Loaded<Value[]> {
  return { ...records, dataAtMs: newest(records.value, ({ year }) => Date.UTC(year, 0, 1)) };
}
