import { invalid } from "../base/errors.js";
import { type Point, pointAt } from "./geometry.js";

/** Round a point, a line, a city or an airport, when the caller gives no radius. */
export const DEFAULT_RADIUS_KM = 50;
/** Half way round the world, which takes in all of it. */
export const MAX_RADIUS_KM = 20_016;

export interface CircleRequest {
  lat?: number | undefined;
  lon?: number | undefined;
  radiusKm?: number | undefined;
}

export interface Circle {
  centre: Point;
  radiusKm: number;
}

/** Undefined when the request has no centre. Its radius is checked even then, as it may be round something else. */
export function circleOf({ lat, lon, radiusKm = DEFAULT_RADIUS_KM }: CircleRequest): Circle | undefined {
  if (!(radiusKm >= 0 && radiusKm <= MAX_RADIUS_KM))
    throw invalid(`radius_km must be from 0 to ${MAX_RADIUS_KM}. It is in kilometres.`);
  if (lat === undefined && lon === undefined) return undefined;
  if (lat === undefined || lon === undefined)
    throw invalid(`A point needs lat and lon; missing: ${lat === undefined ? "lat" : "lon"}.`);
  const centre = pointAt(lat, lon);
  if (centre) return { centre, radiusKm };
  const hint = pointAt(lon, lat) ? " They look swapped." : "";
  throw invalid(`lat must be from -90 to 90 and lon from -180 to 180, not ${lat} and ${lon}.${hint}`);
}
