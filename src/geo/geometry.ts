import { geoDistance } from "d3-geo";
import type { Position } from "geojson";
import type { Point } from "../base/point.js";
import { NEGLIGIBLE_LENGTH, type Vector } from "./arc.js";

export type { Point };

export const MEAN_EARTH_RADIUS_KM = 6371.0088;
export const RADIANS_PER_DEGREE = Math.PI / 180;
/** Along a great circle, such as a meridian. */
export const KM_PER_DEGREE = MEAN_EARTH_RADIUS_KM * RADIANS_PER_DEGREE;

/** The great-circle distance between two points. shape.ts has the same for lines and polygons. */
export function distanceKm(a: Point, b: Point): number {
  return MEAN_EARTH_RADIUS_KM * geoDistance(toPosition(a), toPosition(b));
}

/** The spherical mean; undefined when there are no points or they cancel out, as antipodes do. */
export function centroid(points: readonly Point[]): Point | undefined {
  const [x, y, z] = points
    .map((point) => toVector(toPosition(point)))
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

/** In GeoJSON's order. */
export function toPosition({ latitude, longitude }: Point): [longitude: number, latitude: number] {
  return [longitude, latitude];
}

export function toVector(position: Position): Vector {
  const longitude = (position[0] as number) * RADIANS_PER_DEGREE;
  const latitude = (position[1] as number) * RADIANS_PER_DEGREE;
  return [Math.cos(latitude) * Math.cos(longitude), Math.cos(latitude) * Math.sin(longitude), Math.sin(latitude)];
}
