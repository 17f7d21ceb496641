import { addTo } from "../base/maps.js";
import { MEAN_EARTH_RADIUS_KM, type Point, RADIANS_PER_DEGREE } from "./geometry.js";

export const MERIDIANS_PER_DEGREE = 40;
export const MERIDIANS = 360 * MERIDIANS_PER_DEGREE;
/** A circle's area is summed over this many north-south strips. */
const STRIPS = 360;

/** Where meridians a fortieth of a degree apart cross land. */
export interface Land {
  /** For each meridian, runs of three numbers: south latitude, north latitude and the outline's index. */
  readonly spans: readonly Float32Array[];
}

export const wrapMeridian = (meridian: number): number => ((meridian % MERIDIANS) + MERIDIANS) % MERIDIANS;

export function spansAt(land: Land, longitude: number): Float32Array {
  return land.spans[wrapMeridian(Math.floor((longitude + 180) * MERIDIANS_PER_DEGREE))] as Float32Array;
}

export function stripKm2(south: number, north: number, widthDegrees: number): number {
  const height = Math.sin(north * RADIANS_PER_DEGREE) - Math.sin(south * RADIANS_PER_DEGREE);
  return MEAN_EARTH_RADIUS_KM ** 2 * widthDegrees * RADIANS_PER_DEGREE * height;
}

/** The square kilometres of each outline within a circle that is smaller than a hemisphere. */
export function landWithin(land: Land, centre: Point, radiusKm: number): Map<number, number> {
  const radius = radiusKm / MEAN_EARTH_RADIUS_KM;
  const [sin, cos] = [Math.sin(centre.latitude * RADIANS_PER_DEGREE), Math.cos(centre.latitude * RADIANS_PER_DEGREE)];
  const holdsPole = Math.sin(radius) >= cos;
  const widthDegrees = (holdsPole ? 360 : (2 * Math.asin(Math.sin(radius) / cos)) / RADIANS_PER_DEGREE) / STRIPS;
  const areas = new Map<number, number>();
  for (let strip = 0; strip < STRIPS; strip++) {
    const offset = (strip + 0.5 - STRIPS / 2) * widthDegrees;
    // The circle cuts a meridian at equal distances from the meridian's point nearest to the centre.
    const along = cos * Math.cos(offset * RADIANS_PER_DEGREE);
    const nearest = Math.atan2(sin, along) / RADIANS_PER_DEGREE;
    const reach = Math.acos(Math.min(1, Math.cos(radius) / Math.hypot(sin, along))) / RADIANS_PER_DEGREE;
    const spans = spansAt(land, centre.longitude + offset);
    for (let at = 0; at < spans.length; at += 3) {
      const south = Math.max(spans[at] as number, nearest - reach);
      const north = Math.min(spans[at + 1] as number, nearest + reach);
      const outline = spans[at + 2] as number;
      if (south < north) addTo(areas, outline, stripKm2(south, north, widthDegrees));
    }
  }
  return areas;
}
