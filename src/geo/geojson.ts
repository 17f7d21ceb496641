import type { Position } from "geojson";
import { invalid } from "../base/errors.js";
import { chord } from "./arc.js";
import { toVector } from "./geometry.js";
import type { Geometry } from "./shape.js";

export const MAX_GEOJSON_CHARACTERS = 1_000_000;
export const MAX_GEOJSON_POSITIONS = 10_000;
/** A FeatureCollection, its Feature, a GeometryCollection and its geometry, with room to spare. */
const MAX_DEPTH = 8;
/** Ends within about 1 km of opposite: the way between them turns on rounding. */
const ANTIPODAL_CHORD = 2 - 6e-9;
const WGS84_NAME = /(?:CRS:?84|\b4326|\b4979)$/i;

/** Every point, line and polygon of a GeoJSON text. */
interface Parts {
  points: Position[];
  lines: Position[][];
  polygons: Position[][][];
}

/** Reads a caller's geometry, Feature or FeatureCollection as up to three geometries. A fault is a 400 that names it. */
export function parseGeoJson(text: string): Geometry[] {
  if (text.length > MAX_GEOJSON_CHARACTERS)
    throw invalid(`geometry has ${text.length} characters; the limit is ${MAX_GEOJSON_CHARACTERS}. Simplify it.`);
  const parts = partsOf(parseJson(text));
  const count = parts.points.length + parts.lines.flat().length + parts.polygons.flat(2).length;
  if (count > MAX_GEOJSON_POSITIONS)
    throw invalid(`geometry has ${count} positions; the limit is ${MAX_GEOJSON_POSITIONS}. Simplify it.`);
  parts.points.forEach(checkPosition);
  parts.lines.forEach(checkLine);
  parts.polygons.forEach(checkPolygon);
  const geometries = geometriesOf(parts);
  if (geometries.length === 0) throw invalid("geometry is empty: it has no point, line or polygon.");
  return geometries;
}

/** The same for text that this program wrote, which has no limits. */
export function readGeoJson(text: string): Geometry[] {
  return geometriesOf(partsOf(JSON.parse(text)));
}

function geometriesOf({ points, lines, polygons }: Parts): Geometry[] {
  const geometries: Geometry[] = [
    { type: "MultiPoint", coordinates: points },
    { type: "MultiLineString", coordinates: lines },
    { type: "MultiPolygon", coordinates: polygons },
  ];
  return geometries.filter(({ coordinates }) => coordinates.length > 0);
}

function parseJson(text: string): unknown {
  try {
    // Trimming also drops a byte order mark.
    return JSON.parse(text.trim());
  } catch (error) {
    if (/^\s*(?:SRID=|(?:MULTI)?(?:POINT|LINESTRING|POLYGON))/i.test(text))
      throw invalid("geometry looks like WKT. Give it as GeoJSON.");
    throw invalid(`geometry is not valid JSON: ${(error as Error).message}`);
  }
}

function partsOf(value: unknown, parts: Parts = { points: [], lines: [], polygons: [] }, depth = 0): Parts {
  if (depth > MAX_DEPTH) throw invalid(`geometry nests collections more than ${MAX_DEPTH} deep.`);
  if (typeof value !== "object" || value === null || !("type" in value) || typeof value.type !== "string")
    throw invalid('geometry must be a GeoJSON object with a "type", such as {"type":"Point","coordinates":[30,50]}.');
  const { type, coordinates, geometry, geometries, features, crs } = value as { type: string; [key: string]: unknown };
  checkCrs(crs);
  const add = <Part>(list: Part[], levels: number): Parts => {
    const isMulti = type.startsWith("Multi");
    const arrays = levels + (isMulti ? 1 : 0);
    if (!isNested(coordinates, arrays)) {
      const form = `${"[".repeat(arrays)}longitude, latitude${"]".repeat(arrays)}`;
      throw invalid(`geometry: a ${type}'s coordinates must be numbers, nested as ${form}.`);
    }
    for (const part of (isMulti ? coordinates : [coordinates]) as Part[]) list.push(part);
    return parts;
  };
  switch (type) {
    case "Point":
    case "MultiPoint":
      return add(parts.points, 1);
    case "LineString":
    case "MultiLineString":
      return add(parts.lines, 2);
    case "Polygon":
    case "MultiPolygon":
      return add(parts.polygons, 3);
    case "Feature":
      // Skipping it would leave a site unwatched without a word.
      if (!geometry) throw invalid("geometry has a Feature with no geometry. Give it one, or remove it.");
      return partsOf(geometry, parts, depth + 1);
    case "FeatureCollection":
    case "GeometryCollection": {
      const [name, members] = type === "FeatureCollection" ? ["features", features] : ["geometries", geometries];
      if (!Array.isArray(members)) throw invalid(`geometry: a ${type} needs a list of "${name}".`);
      for (const member of members) partsOf(member, parts, depth + 1);
      return parts;
    }
    default:
      throw invalid(
        `geometry has the type ${JSON.stringify(type.slice(0, 40))}. Use Point, LineString, Polygon, their Multi forms, GeometryCollection, Feature or FeatureCollection.`,
      );
  }
}

function isNested(value: unknown, levels: number): boolean {
  if (!Array.isArray(value)) return false;
  if (levels === 1) return Number.isFinite(value[0]) && Number.isFinite(value[1]);
  return value.every((item) => isNested(item, levels - 1));
}

/** GIS programs still write the `crs` member that RFC 7946 dropped. */
export function checkCrs(crs: unknown): void {
  const name = (crs as { properties?: { name?: unknown } } | null | undefined)?.properties?.name;
  if (typeof name === "string" && !WGS84_NAME.test(name))
    throw invalid(`geometry is in the coordinate system ${name.slice(0, 60)}. Export it in WGS 84 (EPSG:4326).`);
}

function checkPosition([longitude = 0, latitude = 0]: Position): void {
  if (Math.abs(longitude) <= 180 && Math.abs(latitude) <= 90) return;
  const at = `geometry has the position [${longitude}, ${latitude}]`;
  if (Math.abs(longitude) <= 90 && Math.abs(latitude) <= 180)
    throw invalid(`${at}, whose latitude is out of range. It looks swapped: GeoJSON's order is longitude, latitude.`);
  if (Math.max(Math.abs(longitude), Math.abs(latitude)) > 1000)
    throw invalid(`${at}, which is out of range and looks like metres. Export it in degrees (WGS 84, EPSG:4326).`);
  throw invalid(`${at}, which is out of range: longitude runs from -180 to 180, and latitude from -90 to 90.`);
}

function checkLine(path: Position[]): void {
  if (path.length < 2) throw invalid("geometry has a line with fewer than 2 positions.");
  path.forEach(checkPosition);
  const vectors = path.map(toVector);
  const at = vectors.findIndex((to, index) => chord(vectors[index - 1] ?? to, to) > ANTIPODAL_CHORD);
  if (at > 0)
    throw invalid(
      `geometry has an edge between the antipodal points [${path[at - 1]}] and [${path[at]}], which no one shortest way joins. Add a position between them.`,
    );
}

function checkPolygon(rings: Position[][]): void {
  if (rings.length === 0) throw invalid("geometry has a polygon with no ring.");
  for (const ring of rings) {
    const [first = [], last = []] = [ring[0], ring.at(-1)];
    if (first[0] !== last[0] || first[1] !== last[1])
      throw invalid(`geometry has an open ring: it starts at [${first}] and must end there, but ends at [${last}].`);
    if (ring.length < 4) throw invalid("geometry has a ring with fewer than 4 positions.");
    checkLine(ring);
    // On a flat map such an edge spans the world. On the globe it has no length, and the polygon would hold nothing.
    const spansWorld = ring.some(([longitude = 0, latitude = 0], index) => {
      const [previous = longitude] = ring[index - 1] ?? [];
      return Math.abs(longitude - previous) === 360 && Math.abs(latitude) < 90;
    });
    if (spansWorld && ring.every(([longitude = 0]) => Math.abs(longitude) === 180))
      throw invalid(
        "geometry has a ring with every position on the 180th meridian. For a band round the world, give a box.",
      );
  }
}
