import { ApiError, invalid, messageOf } from "../../../base/errors.js";
import { Slice } from "../../../base/slices.js";
import { checkCrs, parseGeoJson } from "../../../geo/geojson.js";
import { MAX_SITES, tooManySites } from "../limits.js";
import { columnsOf, type Row, rowOf, type Table, unusedHeadings } from "./columns.js";

type JsonObject = Record<string, unknown>;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Each feature is a site. So is a geometry alone. */
export async function readFeatures(text: string): Promise<Table> {
  const features = featuresOf(parseJson(text));
  if (features.length > MAX_SITES) throw invalid(tooManySites);
  const unused = new Set<string>();
  const rows: Row[] = [];
  const slice = new Slice();
  for (const [index, feature] of features.entries()) {
    try {
      rows.push(featureRow(index + 1, feature, unused));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      rows.push({ number: index + 1, cells: {}, fault: error.message });
    }
    if (slice.spent()) await slice.next();
  }
  return { rowWord: "Feature", rows, unusedHeadings: [...unused], decimalMark: "." };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(`The file starts like GeoJSON, but is not valid JSON: ${messageOf(error)}`);
  }
}

function featuresOf(json: unknown): unknown[] {
  if (!isObject(json)) return [json].flat();
  checkCrs(json.crs);
  if (json.type !== "FeatureCollection") return [json];
  if (!Array.isArray(json.features)) throw invalid('A FeatureCollection needs a list of "features".');
  return json.features;
}

function featureRow(number: number, feature: unknown, unused: Set<string>): Row {
  const { geometry, properties } =
    isObject(feature) && feature.type === "Feature" ? feature : { geometry: feature, properties: undefined };
  const entries = Object.entries(isObject(properties) ? properties : {}).filter(([, value]) => value !== null);
  const headings = entries.map(([heading]) => heading);
  const columns = columnsOf(headings);
  for (const heading of unusedHeadings(headings, columns)) unused.add(heading);
  const values = entries.map(([, value]) => (typeof value === "string" ? value : jsonOf(value)));
  const row = rowOf(number, columns, values);
  if (!geometry) return row;
  // Properties often repeat the position, and the geometry is the one that a map shows.
  const { name = row.cells.place ?? "", radius, country } = row.cells;
  return { ...row, cells: { name, ...(radius && { radius }), ...(country && { country }), ...cellsOf(geometry) } };
}

function cellsOf(geometry: unknown): Row["cells"] {
  const text = jsonOf(geometry);
  if (!isObject(geometry) || geometry.type !== "Point") return { geometry: text };
  parseGeoJson(text);
  const [lon, lat] = geometry.coordinates as number[];
  return { lat: String(lat), lon: String(lon) };
}

function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    throw invalid("It is nested too deeply.");
  }
}
