// Every indicator is a documentation address or an example domain, so none can lead anywhere.
import { floorTo, HOUR_MS, isoSecond } from "../base/time.js";

export const COUNTRIES = ["US", "DE", "NL", "BR", "CN", "IN", "RU", "SG", "ZA", "AU", "VN", "GB"];

export const several = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
export const hoursAgo = (nowMs: number, hours: number): number => floorTo(nowMs, HOUR_MS) - hours * HOUR_MS;
export const withoutZone = (ms: number): string => isoSecond(ms).slice(0, -1);
export const spaced = (ms: number): string => withoutZone(ms).replace("T", " ");
