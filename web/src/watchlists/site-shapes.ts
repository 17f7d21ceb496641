// Sites as the flat map must draw them. The server's edges are great circles, and may cross 180 degrees.
import { geoCircle, geoDistance, geoInterpolate, geoRotation } from "d3-geo";
import type { GeoJSON, Geometry, Position } from "geojson";
import type { Site } from "./draft.js";

type Pair = [number, number];

const KM_PER_DEGREE = 111.195;
const DEFAULT_RADIUS_KM = 50;
const STEP_RADIANS = 0.03;
const RADIANS = Math.PI / 180;
const END_STEPS = 16;
const MOST_LEGS = 200;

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

/** What a lane watches: a band with round ends along each leg. They overlap at the turns. */
export function bandsOf({ geometry, radius_km = DEFAULT_RADIUS_KM }: Site): Geometry[] {
  const degrees = radius_km / KM_PER_DEGREE;
  if (!geometry || degrees === 0 || degrees >= 90) return [];
  const legs = linesOf(JSON.parse(geometry)).flatMap((line) => line.slice(1).map((to, index) => [line[index], to]));
  if (legs.length > MOST_LEGS) return [];
  return (legs as [Pair, Pair][]).flatMap(([from, to]): Geometry[] => {
    const ring = flatPath(bandRound(from, to, degrees));
    // A band round a pole is no ring on a flat map.
    const isClosed = Math.abs((ring[0]?.[0] ?? 0) - (ring.at(-1)?.[0] ?? 0)) < 180;
    return isClosed ? [{ type: "Polygon", coordinates: [ring] }] : [];
  });
}

/** The globe is turned so that the leg runs east along the equator, where the band's sides are parallels. */
function bandRound(from: Pair, to: Pair, degrees: number): Pair[] {
  const [x, y] = geoRotation([-from[0], -from[1]])(to).map((own) => own * RADIANS) as Pair;
  const turn = geoRotation([-from[0], -from[1], -Math.atan2(Math.sin(y), Math.cos(y) * Math.sin(x)) / RADIANS]);
  const length = geoDistance(from, to) / RADIANS;
  const [sine, cosine] = [Math.sin(degrees * RADIANS), Math.cos(degrees * RADIANS)];
  const end = Array.from({ length: END_STEPS + 1 }, (_, step): Pair => {
    const angle = (Math.PI * step) / END_STEPS;
    return [length + Math.atan2(sine * Math.sin(angle), cosine) / RADIANS, Math.asin(sine * Math.cos(angle)) / RADIANS];
  });
  const count = Math.ceil((length * RADIANS) / STEP_RADIANS);
  const side = Array.from({ length: count }, (_, step): Pair => [(length * step) / count, degrees]);
  const half = [...side, ...end];
  const ring = [...half, ...half.map(([east, north]): Pair => [length - east, -north])];
  return [...ring, ...ring.slice(0, 1)].map((point) => turn.invert(point));
}

function linesOf(shape: GeoJSON): Position[][] {
  if (shape.type === "FeatureCollection") return shape.features.flatMap(linesOf);
  if (shape.type === "Feature") return linesOf(shape.geometry);
  if (shape.type === "GeometryCollection") return shape.geometries.flatMap(linesOf);
  if (shape.type === "LineString") return [shape.coordinates];
  return shape.type === "MultiLineString" ? shape.coordinates : [];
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
