import { invalid } from "../base/errors.js";
import { type Point, wrapLongitude } from "./geometry.js";
import { encloses, type Shape, segmentsOf } from "./shapes.js";

export interface BoxRequest {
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
}

/** Undefined stands for the whole world. */
export function boxOf({ neLat, neLon, swLat, swLon }: BoxRequest): Box | undefined {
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

/** A record with no place is in the world, but in no box. */
export function inBox(box: Box | undefined, point: Point | undefined): boolean {
  if (!box) return true;
  return point !== undefined && boxHolds(box, point.latitude, point.longitude);
}

export function boxHolds({ south, north, west, east }: Box, latitude: number, longitude: number): boolean {
  if (latitude < south || latitude > north) return false;
  if (west > east) return longitude >= west || longitude <= east;
  // 180 and -180 are one meridian.
  return (longitude >= west && longitude <= east) || (Math.abs(longitude) === 180 && (west === -180 || east === 180));
}

/** Whether any part of the shape is in the box. Its edges are taken as straight in latitude and longitude. */
export function boxTouches({ south, north, west, east }: Box, shape: Shape): boolean {
  const width = east - west + (west > east ? 360 : 0);
  const isCrossed = segmentsOf(shape).some(([from, to]) => {
    const [enters, leaves] = stretchWithin(from.latitude, to.latitude - from.latitude, south, north);
    const step = wrapLongitude(to.longitude - from.longitude);
    return [-360, 0, 360].some((turn) => {
      const [first, last] = stretchWithin(from.longitude + turn, step, west, west + width);
      return Math.max(0, enters, first) <= Math.min(1, leaves, last);
    });
  });
  return isCrossed || encloses(shape, { latitude: south, longitude: west });
}

/** The multiples of `step` for which `start` plus that much lies from `low` to `high`. Backwards when there is none. */
function stretchWithin(start: number, step: number, low: number, high: number): [number, number] {
  if (step === 0) return start >= low && start <= high ? [0, 1] : [1, 0];
  const [a, b] = [(low - start) / step, (high - start) / step];
  return [Math.min(a, b), Math.max(a, b)];
}
