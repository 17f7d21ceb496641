/** A position in WGS 84 degrees. */
export interface Point {
  latitude: number;
  longitude: number;
}

type Vector = readonly [x: number, y: number, z: number];

export const MEAN_EARTH_RADIUS_KM = 6371.0088;
export const RADIANS_PER_DEGREE = Math.PI / 180;
/** A vector shorter than this is rounding noise and has no direction. */
const NEGLIGIBLE_LENGTH = 1e-10;

/** Great-circle distance. */
export function distanceKm(a: Point, b: Point): number {
  const first = toVector(a);
  const second = toVector(b);
  // atan2 stays exact for neighbours and antipodes, where acos and haversine lose digits.
  return MEAN_EARTH_RADIUS_KM * Math.atan2(Math.hypot(...cross(first, second)), dot(first, second));
}

/** Distance to the nearest point of the shorter great-circle arc between `from` and `to`. */
export function distanceToSegmentKm(point: Point, from: Point, to: Point): number {
  const position = toVector(point);
  const start = toVector(from);
  const end = toVector(to);
  const normal = cross(start, end);
  const normalLength = Math.hypot(...normal);
  const isBesideArc =
    normalLength > NEGLIGIBLE_LENGTH &&
    dot(cross(start, position), normal) > 0 &&
    dot(cross(position, end), normal) > 0;
  if (!isBesideArc) return Math.min(distanceKm(point, from), distanceKm(point, to));
  return MEAN_EARTH_RADIUS_KM * Math.atan2(Math.abs(dot(position, normal)), Math.hypot(...cross(position, normal)));
}

/** The spherical mean; undefined when there are no points or they cancel out, as antipodes do. */
export function centroid(points: readonly Point[]): Point | undefined {
  const [x, y, z] = points
    .map(toVector)
    .reduce<Vector>((sum, next) => [sum[0] + next[0], sum[1] + next[1], sum[2] + next[2]], [0, 0, 0]);
  if (Math.hypot(x, y, z) <= NEGLIGIBLE_LENGTH * points.length) return undefined;
  return pointAt(Math.atan2(z, Math.hypot(x, y)) / RADIANS_PER_DEGREE, Math.atan2(y, x) / RADIANS_PER_DEGREE);
}

/** The same meridian within -180..180. Values already in range come back untouched. */
export function wrapLongitude(degrees: number): number {
  if (Math.abs(degrees) <= 180) return degrees;
  return ((((degrees + 180) % 360) + 360) % 360) - 180;
}

/** A point, provided that both coordinates are present, finite and in range. */
export function pointAt(latitude: number | null | undefined, longitude: number | null | undefined): Point | undefined {
  if (typeof latitude !== "number" || typeof longitude !== "number") return undefined;
  return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? { latitude, longitude } : undefined;
}

/** A position as a provider gives it. Exactly 0, 0 is what receivers and databases write when they have none. */
export function reportedPoint(
  latitude: number | null | undefined,
  longitude: number | null | undefined,
): Point | undefined {
  return latitude === 0 && longitude === 0 ? undefined : pointAt(latitude, longitude);
}

function toVector(point: Point): Vector {
  const latitude = point.latitude * RADIANS_PER_DEGREE;
  const longitude = point.longitude * RADIANS_PER_DEGREE;
  return [Math.cos(latitude) * Math.cos(longitude), Math.cos(latitude) * Math.sin(longitude), Math.sin(latitude)];
}

function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}
