import { spellDate } from "../../base/months.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, parseUtc, yearOf } from "../../base/time.js";

const MONTH_AND_YEAR = String.raw`([A-Z]{3})[A-Z]{0,6}(?: ?(?:20)?(\d\d))?\b`;
const DATE_TIME_GROUP = new RegExp(String.raw`^(\d\d)(\d\d)(\d\d)(?: ?Z| ?UTC)? ?${MONTH_AND_YEAR}`);
const DATE = new RegExp(String.raw`^(\d\d?) ?${MONTH_AND_YEAR}`);

function readDay(day: string | undefined, month = "", ownYear: string | undefined, year: number): number | undefined {
  return day ? parseUtc(spellDate(ownYear ? `20${ownYear}` : String(year), month, day)) : undefined;
}

/** Reads the `162139Z NOV 26` that a text starts with. `year` serves when it names none. */
export function readTime(text: string, year: number): number | undefined {
  const [, day, hour, minute, month, ownYear] = DATE_TIME_GROUP.exec(text) ?? [];
  const dayMs = readDay(day, month, ownYear, year);
  const sinceMidnightMs = Number(hour) * HOUR_MS + Number(minute) * MINUTE_MS;
  return dayMs !== undefined && Number(minute) < 60 && sinceMidnightMs <= DAY_MS ? dayMs + sinceMidnightMs : undefined;
}

/** The end of the `08 NOV 26` that a text starts with. */
function readEndOfDay(text: string, year: number): number | undefined {
  const [, day, month, ownYear] = DATE.exec(text) ?? [];
  const dayMs = readDay(day, month, ownYear, year);
  return dayMs === undefined ? undefined : dayMs + DAY_MS;
}

/** For a time that may lack its year, and cannot lie ahead. */
export function readPastTime(text: string, nowMs: number): number | undefined {
  const year = yearOf(nowMs + DAY_MS);
  const thisYearMs = readTime(text, year);
  return thisYearMs !== undefined && thisYearMs <= nowMs + DAY_MS ? thisYearMs : readTime(text, year - 1);
}

/** A time, or a date that holds to its end. Without a year, it is the first such that is not before `fromMs`. */
export function readExpiry(text: string, fromMs: number): number | undefined {
  const readIn = (year: number): number | undefined => readTime(text, year) ?? readEndOfDay(text, year);
  const thisYearMs = readIn(yearOf(fromMs));
  return thisYearMs !== undefined && thisYearMs >= fromMs ? thisYearMs : readIn(yearOf(fromMs) + 1);
}
