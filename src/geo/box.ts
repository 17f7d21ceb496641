import { invalid } from "../base/errors.js";
import { type Circle, type CircleRequest, circleOf } from "./circle.js";
import { distanceKm, KM_PER_DEGREE, type Point, RADIANS_PER_DEGREE, wrapLongitude } from "./geometry.js";

export interface BoxRequest extends CircleRequest {
  neLat?: number | undefined;
  neLon?: number | undefined;
  swLat?: number | undefined;
  swLon?: number | undefined;
}

/** Longitudes are within -180 to 180. West is greater than east when the box crosses 180 degrees. */
export interface Box {
  south: number;
  north: number;
  west: number;
  east: number;
  /** Set when the edges only bound a circle. Indexes search by the edges, and the box holds only what the circle does. */
  circle?: Circle;
}

/** The filter of every located list: its box, or the box round its circle. Undefined stands for the whole world. */
export function boxOf(request: BoxRequest): Box | undefined {
  const [box, circle] = [edgesOf(request), circleOf(request)];
  if (!circle) {
    if (request.radiusKm !== undefined) throw invalid("radius_km needs lat and lon.");
    return box;
  }
  if (box) throw invalid("Give one area, not a box as well as lat and lon.");
  const { latitude, longitude } = circle.centre;
  const point = { south: latitude, north: latitude, west: longitude, east: longitude };
  // A metre more, so that rounding cannot cut the rim.
  return { ...widenBox(point, circle.radiusKm + 0.001), circle };
}

/** The box that a request's four edges give. */
export function edgesOf({ neLat, neLon, swLat, swLon }: BoxRequest): Box | undefined {
  if ((neLat ?? neLon ?? swLat ?? swLon) === undefined) return undefined;
  if (neLat === undefined || neLon === undefined || swLat === undefined || swLon === undefined) {
    const edges = Object.entries({ ne_lat: neLat, ne_lon: neLon, sw_lat: swLat, sw_lon: swLon });
    const missing = edges.filter(([, value]) => value === undefined).map(([name]) => name);
    throw invalid(`A box needs all four edges; missing: ${missing.join(", ")}.`);
  }
  if (swLat > neLat) throw invalid("sw_lat must not be north of ne_lat.");
  if (neLon - swLon >= 360) return { south: swLat, north: neLat, west: -180, east: 180 };
  return { south: swLat, north: neLat, west: wrapLongitude(swLon), east: wrapLongitude(neLon) };
}

/** A record with no position matches only when there is no box. */
export function inBox(box: Box | undefined, point: Point | undefined): boolean {
  if (!box) return true;
  return point !== undefined && boxHolds(box, point.latitude, point.longitude);
}

export function boxHolds(box: Box, latitude: number, longitude: number): boolean {
  if (!edgesHold(box, latitude, longitude)) return false;
  return !box.circle || distanceKm(box.circle.centre, { latitude, longitude }) <= box.circle.radiusKm;
}

function edgesHold({ south, north, west, east }: Box, latitude: number, longitude: number): boolean {
  if (latitude < south || latitude > north) return false;
  if (west > east) return longitude >= west || longitude <= east;
  // 180 and -180 are one meridian.
  return (longitude >= west && longitude <= east) || (Math.abs(longitude) === 180 && (west === -180 || east === 180));
}

/** A box that holds every point within `radiusKm` of this one. Once it reaches a pole it spans all longitudes. */
export function widenBox({ south, north, west, east }: Box, radiusKm: number): Box {
  const degrees = radiusKm / KM_PER_DEGREE;
  const band = { south: Math.max(-90, south - degrees), north: Math.min(90, north + degrees), west: -180, east: 180 };
  if (band.south === -90 || band.north === 90) return band;
  const narrowest = Math.cos(Math.max(-south, north) * RADIANS_PER_DEGREE);
  const margin = Math.asin(Math.min(1, Math.sin(degrees * RADIANS_PER_DEGREE) / narrowest)) / RADIANS_PER_DEGREE;
  if (east - west + (west > east ? 360 : 0) + 2 * margin >= 360) return band;
  return { ...band, west: wrapLongitude(west - margin), east: wrapLongitude(east + margin) };
}

/** The box itself, or its two sides if it crosses 180 degrees. */
export function splitAtAntimeridian(box: Box): Box[] {
  if (box.west <= box.east) return [box];
  return [
    { ...box, east: 180 },
    { ...box, west: -180 },
  ];
}
