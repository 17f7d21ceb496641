// Degrees and distances, as people type them and spreadsheets show them.

import { invalid, quoted } from "../../../base/errors.js";
import { parseNumber, round } from "../../../base/numbers.js";

export const KM_PER_UNIT: ReadonlyMap<string, number> = new Map(
  Object.entries({
    "km kms kilometres kilometers": 1,
    "m metres meters": 0.001,
    "mi mile miles": 1.609344,
    "nm nmi nauticalmiles": 1.852,
  }).flatMap(([units, km]) => units.split(" ").map((unit) => [unit, km] as const)),
);

const MAX_LENGTH = 60;
const NO_VALUE = /^(?:[-–—]|#?n\/?a|null|none)$/i;
const PART = "(\\d+(?:\\.\\d+)?)";
const SEXAGESIMAL = new RegExp(`^([+-]?)(\\d+) ?[°º: ] ?${PART} ?(?:['′’: ] ?(?:${PART} ?(?:["″”]|''|′′)?)?)?$`);

/** Undefined for a cell that says that it is empty. */
function plain(label: string, cell: string | undefined): string | undefined {
  if (cell === undefined || NO_VALUE.test(cell)) return undefined;
  if (cell.length > MAX_LENGTH) throw invalid(`${label} ${quoted(cell)} is too long for a number.`);
  const narrow = cell.replace(/[！-～]/g, (wide) => wide.normalize("NFKC"));
  return narrow.replace(/^'/, "").replace(/[−–]/g, "-").replace(/\s+/g, " ");
}

/** Such as `-33.9`, `-33,9`, `33.9° S` or `33°54'00"S`. No angle has thousands, so a comma is a decimal mark. */
export function readDegrees(label: string, cell: string | undefined, hemispheres: "NS" | "EW"): number | undefined {
  const text = plain(label, cell)?.toUpperCase().replace(",", ".");
  if (text === undefined) return undefined;
  const [, before = "", figure = "", after = ""] = /^([NSEW]?) ?(.*?) ?([NSEW]?)$/.exec(text) ?? [];
  const letter = before + after;
  const degrees = parseNumber(figure.replace(/ ?[°º]$/, "")) ?? sexagesimal(figure);
  const shown = `${label} ${quoted(cell ?? "")}`;
  if (degrees === undefined || letter.length > 1) throw invalid(`${shown} is not a number of degrees, such as 24.8.`);
  if (!letter) return degrees;
  if (!hemispheres.includes(letter)) throw invalid(`${shown} has ${letter}. Latitude and longitude look swapped.`);
  if (degrees < 0) throw invalid(`${shown} has both a minus sign and ${letter}. Keep one.`);
  return letter === hemispheres[1] ? -degrees : degrees;
}

function sexagesimal(text: string): number | undefined {
  const [, sign, degrees, minutes, seconds = "0"] = SEXAGESIMAL.exec(text) ?? [];
  if (!(Number(minutes) < 60 && Number(seconds) < 60)) return undefined;
  return round((sign === "-" ? -1 : 1) * (Number(degrees) + Number(minutes) / 60 + Number(seconds) / 3600), 7);
}

/** Latitude and longitude from one cell, such as `24.8, 121.0`. Undefined when it is not two figures. */
export function splitPosition(cell: string): [lat: string, lon: string] | undefined {
  if (cell.length > MAX_LENGTH || !/^[-−–+\d\s.,;°º'′’"″”()NSEW]+$/i.test(cell)) return undefined;
  const text = cell.replace(/^\((.*)\)$/, "$1");
  for (const separator of [/;/, /,\s/, /(?<=[NS]),?\s*(?=[\d])/i, /\s+/, /(?<=\.\d+°?),/]) {
    const [lat = "", lon = "", more] = text.split(separator).map((part) => part.trim());
    if (more === undefined && /\d/.test(lat) && /\d/.test(lon)) return [lat, lon];
  }
  return undefined;
}

/** A unit in the cell comes before that of the heading. */
export function readKilometres(
  cell: string | undefined,
  headingUnit: string | undefined,
  decimalMark: string | undefined,
): number | undefined {
  const text = plain("radius", cell)?.toLowerCase();
  if (text === undefined) return undefined;
  const [, figure = "", unit] = /^(.*?) ?([a-z]*)$/.exec(text) ?? [];
  const shown = `radius ${quoted(cell ?? "")}`;
  const loneMark = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(figure)?.[1];
  if (loneMark && loneMark !== decimalMark) {
    const [thousands, decimal] = [figure.replace(loneMark, ""), Number(figure.replace(",", "."))];
    throw invalid(`${shown} may mean ${thousands} or ${decimal}. Write it with no thousands mark, or fewer decimals.`);
  }
  const [, whole, mark = "", fraction] =
    /^([1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?$/.exec(figure) ?? [];
  const ungrouped = whole && !loneMark ? whole.replaceAll(mark, "") + (fraction ?? "") : figure;
  const [value, km] = [parseNumber(ungrouped.replace(",", ".")), KM_PER_UNIT.get(unit || headingUnit || "km")];
  if (value === undefined || km === undefined) throw invalid(`${shown} is not a distance, such as 50 or 30 mi.`);
  return km === 1 ? value : round(value * km, 6);
}
