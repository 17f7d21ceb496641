import { parseNumber } from "../../base/numbers.js";
import { reportedPoint } from "../../geo/geometry.js";
import { ARMED_ROLES, meaningOf } from "../../models/gdelt/cameo.js";
import type { PlaceLevel, Row } from "../../models/gdelt/reports.js";
import { countryByCode, countryByFips } from "../../reference/countries.js";

const WIDTH = 61;
const COLUMN = {
  id: 0,
  day: 1,
  actorNames: [6, 16],
  actorCountries: [7, 17],
  actorRoles: [12, 13, 14, 22, 23, 24],
  isRoot: 25,
  code: 26,
  tone: 34,
  placeType: 51,
  placeName: 52,
  placeFips: 53,
  latitude: 56,
  longitude: 57,
  addedAt: 59,
  url: 60,
} as const;
const LEVELS: readonly (PlaceLevel | undefined)[] = [undefined, "country", "region", "locality", "locality", "region"];

/** Undefined for a line that is not an event. A day has 150,000 lines, so they are checked without a schema. */
export function readRow(line: string): Row | undefined {
  const cells = line.split("\t");
  const cell = (column: number): string => cells[column]?.trim() ?? "";
  const filled = (columns: readonly number[]): string[] => [...new Set(columns.map(cell).filter(Boolean))];
  const tone = parseNumber(cell(COLUMN.tone));
  const isWhole = cells.length === WIDTH && /^\d+$/.test(cell(COLUMN.id)) && /^\d{8}$/.test(cell(COLUMN.day));
  if (!isWhole || tone === undefined) return undefined;

  const meaning = meaningOf(cell(COLUMN.code));
  const actorCountries = filled(COLUMN.actorCountries).filter(countryByCode);
  const point = reportedPoint(parseNumber(cell(COLUMN.latitude)), parseNumber(cell(COLUMN.longitude)));
  const level = LEVELS[Number(cell(COLUMN.placeType))];
  return {
    id: cell(COLUMN.id),
    meaning,
    isCurrent: cell(COLUMN.addedAt).startsWith(cell(COLUMN.day)),
    isLead: cell(COLUMN.isRoot) === "1",
    isArmed:
      meaning?.category === "explosion" ||
      actorCountries.length === 2 ||
      COLUMN.actorRoles.some((column) => ARMED_ROLES.has(cell(column))),
    actors: filled(COLUMN.actorNames),
    actorCountries,
    tone,
    country: countryByFips(cell(COLUMN.placeFips))?.alpha2 ?? "",
    place: point && level && { ...point, level, name: cell(COLUMN.placeName) },
    url: cell(COLUMN.url),
  };
}
