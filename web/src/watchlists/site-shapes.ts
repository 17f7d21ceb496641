// Sites as the flat map must draw them. The server's edges are great circles, and may cross 180 degrees.
import { geoCircle, geoDistance, geoInterpolate } from "d3-geo";
import type { GeoJSON, Geometry, Position } from "geojson";
import type { Site } from "./draft.js";

type Pair = [number, number];

const KM_PER_DEGREE = 111.195;
const DEFAULT_RADIUS_KM = 50;
const STEP_RADIANS = 0.03;

/** A place has none until it is given its coordinates. */
export function shapesOf(site: Site, withCircle: boolean): Geometry[] {
  const { lat, lon, geometry, radius_km = DEFAULT_RADIUS_KM, sw_lat, sw_lon, ne_lat, ne_lon } = site;
  if (geometry) return flatShapes(JSON.parse(geometry));
  if (lat !== undefined && lon !== undefined) {
    const degrees = radius_km / KM_PER_DEGREE;
    const point: Geometry = { type: "Point", coordinates: [lon, lat] };
    // A circle round a pole is no ring on a flat map.
    if (!withCircle || degrees === 0 || Math.abs(lat) + degrees >= 90) return [point];
    return [point, ...flatShapes(geoCircle().center([lon, lat]).radius(degrees)())];
  }
  if (sw_lat === undefined || sw_lon === undefined || ne_lat === undefined || ne_lon === undefined) return [];
  const east = ne_lon < sw_lon ? ne_lon + 360 : ne_lon;
  const ring = [
    [sw_lon, sw_lat],
    [east, sw_lat],
    [east, ne_lat],
    [sw_lon, ne_lat],
    [sw_lon, sw_lat],
  ];
  return [{ type: "Polygon", coordinates: [ring] }];
}

function flatShapes(shape: GeoJSON): Geometry[] {
  switch (shape.type) {
    case "FeatureCollection":
      return shape.features.flatMap(flatShapes);
    case "Feature":
      return flatShapes(shape.geometry);
    case "GeometryCollection":
      return shape.geometries.flatMap(flatShapes);
    case "LineString":
      return [{ type: shape.type, coordinates: flatPath(shape.coordinates) }];
    case "MultiLineString":
    case "Polygon":
      return [{ type: shape.type, coordinates: shape.coordinates.map(flatPath) }];
    case "MultiPolygon":
      return shape.coordinates.flatMap((coordinates) => flatShapes({ type: "Polygon", coordinates }));
    default:
      return [shape];
  }
}

function flatPath(path: Position[]): Position[] {
  const steps = (path as Pair[]).flatMap((to, index, all): Pair[] => {
    const from = all[index - 1] ?? to;
    const count = Math.ceil(geoDistance(from, to) / STEP_RADIANS) || 1;
    const along = geoInterpolate(from, to);
    return Array.from({ length: count }, (_, step) => along((step + 1) / count));
  });
  let last = steps[0]?.[0] ?? 0;
  return steps.map(([longitude, latitude]) => {
    last = longitude + 360 * Math.round((last - longitude) / 360);
    return [last, latitude];
  });
}
