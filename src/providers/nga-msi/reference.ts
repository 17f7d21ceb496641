// The line that names a message, such as `HYDROPAC 502/26(61).` It is typed by hand.

import { yearOf } from "../../base/time.js";
import { ALL_SERIES, type Series } from "../../models/navigational-warnings.js";
import { readPastTime } from "./times.js";

export interface Reference {
  series: Series;
  number: number;
  year: number;
}

const SERIES = "(NAVAREA ?(?:IV|XII)|HYDRO ?(?:LANT|PAC|ARC))";
const WELL_FORMED = new RegExp(String.raw`^${SERIES} {1,9}\d{1,5}/(?:20)?\d\d ?(?:\([^()]{0,80}\))?\.?$`);
const BARE = new RegExp(String.raw`^${SERIES} {0,9}\d{1,5} ?/(?:[^A-Z]|GEN){1,40}$`);
const BEGINNING = /^ {0,9}(?:(?:NAV|HYD)[A-Z ]{3,18}\d|[A-Z][A-Z\d ]{5,18}\d\/\d\d(?:[(.]|$))/;
// The series, the number, the year if there is one, and then subregions and stray marks.
const PARTS = new RegExp(
  String.raw`^${SERIES} {0,9}(\d{1,5}(?= ?/)|\d{1,4})(?:([-/\\. ]{1,3})(\d{1,5}))?(?![\dA-Z])(?:[^A-Z]|GEN\b){0,90}`,
);

export const isReferenceLine = (line: string): boolean => WELL_FORMED.test(line);

/** A series and a number with no words after them, however it is punctuated. */
export const isBareReference = (line: string): boolean => BARE.test(line);

/** True also when the series is misspelt. */
export const beginsLikeReference = (line: string): boolean => BEGINNING.test(line);

/**
 * A year that is missing or mistyped is taken from the message's time. Undefined when the series or the number is in
 * doubt. `rest` is text that belongs on the next line.
 */
export function readReferenceLine(
  line: string,
  timeLine: string | undefined,
  asOfMs: number,
): { reference: Reference; rest: string } | undefined {
  const text = line.trim();
  const [matched, name = "", number = "", separator = "", digits = ""] = PARTS.exec(text) ?? [];
  const series = ALL_SERIES.find((known) => known.replace(" ", "") === name.replace(" ", ""));
  if (!matched || !series) return undefined;
  // A slash after something other than the number, as in "5 02/26", shows that the number is broken.
  if (!separator.includes("/") && digits && matched.includes("/")) return undefined;

  const issuedAtMs = readPastTime(timeLine ?? "", asOfMs);
  const issueYear = issuedAtMs === undefined ? undefined : yearOf(issuedAtMs);
  const written = /^(?:20)?\d\d$/.test(digits) ? 2000 + (Number(digits) % 100) : undefined;
  // Without a slash, digits that are not the year may be part of the number.
  if (!separator.includes("/") && digits && written !== issueYear) return undefined;
  const year = written !== undefined && written <= yearOf(asOfMs) + 1 ? written : (issueYear ?? written);
  if (year === undefined) return undefined;
  return { reference: { series, number: Number(number), year }, rest: text.slice(matched.length) };
}
