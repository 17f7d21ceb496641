import type { Site } from "../../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { csvLine, toSpreadsheetText } from "../../../base/spreadsheet.js";
import { readGeoJson } from "../../../geo/geojson.js";

type Value = string | number | undefined;

/** Without it, Excel reads a CSV file in the machine's own encoding. */
const BYTE_ORDER_MARK = "\uFEFF";
const ALWAYS_WRITTEN = ["name", "lat", "lon"];

function valuesOf(site: Site): Record<string, Value> {
  return {
    name: site.name || undefined,
    lat: site.lat,
    lon: site.lon,
    radius_km: site.radiusKm,
    place: site.place || undefined,
    country: site.country || undefined,
    ne_lat: site.neLat,
    ne_lon: site.neLon,
    sw_lat: site.swLat,
    sw_lon: site.swLon,
    geometry: site.geometry || undefined,
  };
}

export function writeCsv(sites: readonly Site[]): string {
  const rows = sites.map(valuesOf);
  const headings = Object.keys(rows[0] ?? {}).filter(
    (heading) => ALWAYS_WRITTEN.includes(heading) || rows.some((row) => row[heading] !== undefined),
  );
  const cellOf = (value: Value): Value => (typeof value === "string" ? toSpreadsheetText(value) : value);
  const lines = rows.map((row) => csvLine(headings.map((heading) => cellOf(row[heading]))));
  return BYTE_ORDER_MARK + csvLine(rows.length > 0 ? headings : ALWAYS_WRITTEN) + lines.join("");
}

/** A place or a box has no geometry, and is told by its properties. */
export function writeGeoJson(sites: readonly Site[]): string {
  const features = sites.map((site) => {
    const { lat, lon, geometry, ...properties } = valuesOf(site);
    const point = lat === undefined ? null : { type: "Point", coordinates: [lon, lat] };
    return JSON.stringify({ type: "Feature", properties, geometry: geometry ? bareGeometry(site.geometry) : point });
  });
  return `{"type":"FeatureCollection","features":[\n${features.join(",\n")}\n]}\n`;
}

/** A site's geometry may be a Feature or a collection of them, which a Feature cannot hold. */
function bareGeometry(text: string): unknown {
  const given = JSON.parse(text) as { type: string };
  return given.type.startsWith("Feature") ? { type: "GeometryCollection", geometries: readGeoJson(text) } : given;
}
