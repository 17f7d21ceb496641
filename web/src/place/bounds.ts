import type { Geometry, Position } from "geojson";
import type { events } from "../../../client/src/index.js";
import { type Bounds, countryShapes } from "../shared-map.js";

const KM_PER_DEGREE = 111.195;
/** Land further than this from the rest, such as French Guiana or Hawaii, is left out of view. */
const OUTLYING_DEGREES = 12;

/** The narrowest bounds that hold the shapes, across 180 degrees where that is shorter. */
export function boundsOf(shapes: readonly Geometry[]): Bounds | undefined {
  const positions = shapes.flatMap((shape) => ("coordinates" in shape ? pairsOf(shape.coordinates) : []));
  if (positions.length === 0) return undefined;
  const latitudes = Float64Array.from(positions, ([, latitude = 0]) => latitude).sort();
  const longitudes = Float64Array.from(
    positions,
    ([longitude = 0]) => longitude - 360 * Math.round(longitude / 360),
  ).sort();
  let [west = 0, east = 0] = [longitudes[0], longitudes.at(-1)];
  let widestGap = 360 - (east - west);
  for (const [index, longitude] of longitudes.entries()) {
    const before = longitudes[index - 1] ?? longitude;
    if (longitude - before > widestGap) [widestGap, west, east] = [longitude - before, longitude, before];
  }
  return [west, Math.max(-85, latitudes[0] ?? 0), east, Math.min(85, latitudes.at(-1) ?? 0)];
}

function pairsOf(coordinates: Position | Position[] | Position[][] | Position[][][]): Position[] {
  return typeof coordinates[0] === "number" ? [coordinates as Position] : (coordinates as Position[]).flatMap(pairsOf);
}

export async function boundsOfPlace({
  type,
  country,
  location,
  radius_km,
  bounds,
}: events.Place): Promise<Bounds | undefined> {
  if (bounds) return [bounds.sw_lon, bounds.sw_lat, bounds.ne_lon, bounds.ne_lat];
  const land = type === "COUNTRY" && boundsOf(await mainLand(country));
  if (land || !location) return land || undefined;
  const { latitude, longitude } = location;
  const up = (radius_km ?? 50) / KM_PER_DEGREE;
  const across = up / Math.cos((latitude * Math.PI) / 180);
  return [longitude - across, latitude - up, longitude + across, latitude + up];
}

/** The largest part of a country, and the parts that a chain of short crossings joins to it. */
async function mainLand(code: string): Promise<Geometry[]> {
  const geometry = (await countryShapes).features.find(({ properties }) => properties?.code === code)?.geometry;
  if (geometry?.type !== "MultiPolygon") return [];
  const parts = geometry.coordinates.map((coordinates) => {
    const shape: Geometry = { type: "Polygon", coordinates };
    const [west, south, east, north] = boundsOf([shape]) ?? [0, 0, 0, 0];
    const [width, height] = [(east - west + 360) % 360, north - south];
    return { shape, width, height, x: west + width / 2, y: south + height / 2 };
  });
  parts.sort((a, b) => b.width * b.height - a.width * a.height);
  const joined = new Set(parts.slice(0, 1));
  for (const from of joined)
    for (const to of parts) {
      const across = Math.abs(((to.x - from.x + 540) % 360) - 180) - (to.width + from.width) / 2;
      const up = Math.abs(to.y - from.y) - (to.height + from.height) / 2;
      if (Math.max(across, up) < OUTLYING_DEGREES) joined.add(to);
    }
  return [...joined].map(({ shape }) => shape);
}
