// The headings of a sheet and the properties of a feature, which are read alike.

import { invalid, quoted } from "../../../base/errors.js";
import { KM_PER_UNIT } from "./numbers.js";

/** Without case, accents, spaces or punctuation. Of two headings for one field, the earlier here is read. */
const HEADINGS = {
  name: "name sitename facilityname plantname assetname locationname site facility plant asset label title nom nombre nome standort siteid id",
  lat: "lat latitude latitud breitengrad breite ycoord ycoordinate y",
  lon: "lon longitude lng long longitud langengrad laengengrad lange xcoord xcoordinate x",
  position: "latlon latlng latlong latitudelongitude coordinates coords gps position",
  radius: "radius rayon raio radio umkreis buffer",
  place: "place placename city town ville ciudad cidade stadt ort location port airport",
  state: "state",
  country: "country countrycode countryname countryiso iso2 iso3 isoa2 isoa3 iso land pays pais",
  geometry: "geometry geojson geom wkt",
  neLat: "nelat north",
  neLon: "nelon east",
  swLat: "swlat south",
  swLon: "swlon west",
} as const;

export type Field = keyof typeof HEADINGS;

/** One row or feature. An empty cell is left out. */
export interface Row {
  number: number;
  cells: Partial<Record<Field, string>>;
  /** The unit in the radius's heading. */
  radiusUnit?: string | undefined;
  /** Set when it cannot be read into cells. */
  fault?: string | undefined;
}

export interface Table {
  rowWord: "Row" | "Feature";
  rows: Row[];
  unusedHeadings: string[];
  /** Unset when the file does not show it. */
  decimalMark: string | undefined;
}

export interface Column {
  field: Field;
  index: number;
  rank: number;
  unit?: string | undefined;
}

const KNOWN = new Map(
  Object.entries(HEADINGS).flatMap(([field, keys]) =>
    keys.split(" ").map((key, rank) => [key, { field: field as Field, rank }] as const),
  ),
);
const RADIUS = new RegExp(`^(?:alert)?(.+?)(?:in)?(${[...KM_PER_UNIT.keys()].join("|")})?$`);
const ANGLE = /^(?:site|gps|geo|decimal)?(.+?)(?:dd|deg|degrees|decimal|decimaldegrees|wgs84)?$/;
const MAX_HEADING_LENGTH = 60;

export function columnOf(heading: string, index: number): Column | undefined {
  if (heading.length > MAX_HEADING_LENGTH) return undefined;
  const key = heading
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[^\p{L}\d]/gu, "");
  const [, stem = "", unit] = RADIUS.exec(key) ?? [];
  const [radius, angle] = [KNOWN.get(stem), KNOWN.get(ANGLE.exec(key)?.[1] ?? "")];
  if (radius?.field === "radius") return { ...radius, index, unit };
  const known = KNOWN.get(key) ?? (["lat", "lon", "position"].includes(angle?.field ?? "") ? angle : undefined);
  return known && { ...known, index };
}

/** One column for each field that the headings have. */
export function columnsOf(headings: readonly string[]): Column[] {
  const chosen = new Map<Field, Column>();
  const known = headings.flatMap((heading, index) => columnOf(heading, index) ?? []);
  for (const column of known.sort((a, b) => a.rank - b.rank)) {
    const rival = chosen.get(column.field);
    if (!rival) chosen.set(column.field, column);
    else if (rival.rank === column.rank) {
      const both = [rival, column].map(({ index }) => quoted(headings[index] ?? "")).join(" and ");
      throw invalid(`Two headings mean the same, ${both}. Remove or rename one.`);
    }
  }
  return [...chosen.values()];
}

export function rowOf(number: number, columns: readonly Column[], values: readonly string[]): Row {
  const cells: Row["cells"] = {};
  for (const { field, index } of columns) {
    const text = values[index]?.trim();
    if (text) cells[field] = text;
  }
  return { number, cells, radiusUnit: columns.find(({ field }) => field === "radius")?.unit };
}

export function unusedHeadings(headings: readonly string[], columns: readonly Column[]): string[] {
  return headings.filter((heading, at) => heading && !columns.some(({ index }) => index === at));
}
