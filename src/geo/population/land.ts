import { addTo } from "../../base/maps.js";
import { Slice } from "../../base/slices.js";
import { MEAN_EARTH_RADIUS_KM, type Point, RADIANS_PER_DEGREE } from "../geometry.js";
import type { Outline } from "./outlines.js";

const MERIDIANS_PER_DEGREE = 40;
const MERIDIANS = 360 * MERIDIANS_PER_DEGREE;
/** A circle's area is summed over this many north-south strips. */
const STRIPS = 360;

/** Where meridians a fortieth of a degree apart cross land. */
export interface Land {
  /** For each meridian, runs of three numbers: south latitude, north latitude and the outline's index. */
  readonly spans: readonly Float32Array[];
  /** By outline. */
  readonly areasKm2: Float64Array;
}

const meridianOf = (longitude: number): number => Math.floor((longitude + 180) * MERIDIANS_PER_DEGREE);
const wrapped = (meridian: number): number => ((meridian % MERIDIANS) + MERIDIANS) % MERIDIANS;

function stripKm2(south: number, north: number, widthDegrees: number): number {
  const height = Math.sin(north * RADIANS_PER_DEGREE) - Math.sin(south * RADIANS_PER_DEGREE);
  return MEAN_EARTH_RADIUS_KM ** 2 * widthDegrees * RADIANS_PER_DEGREE * height;
}

/** Adds the latitudes at which the line crosses the middle of each meridian's strip. */
function trace(line: Float32Array, crossings: Map<number, number[]>): void {
  const positionAt = (at: number): number => ((line[at] as number) + 180) * MERIDIANS_PER_DEGREE;
  for (let at = 2; at < line.length; at += 2) {
    const from = positionAt(at - 2);
    // An edge over the 180th meridian goes the short way.
    const to = positionAt(at) - Math.round((positionAt(at) - from) / MERIDIANS) * MERIDIANS;
    const fromLatitude = line[at - 1] as number;
    const slope = ((line[at + 1] as number) - fromLatitude) / (to - from);
    for (let meridian = Math.round(Math.min(from, to)); meridian < Math.round(Math.max(from, to)); meridian++) {
      const latitude = fromLatitude + slope * (meridian + 0.5 - from);
      const known = crossings.get(wrapped(meridian));
      if (known) known.push(latitude);
      else crossings.set(wrapped(meridian), [latitude]);
    }
  }
}

export async function traceLand(outlines: readonly Outline[]): Promise<Land> {
  const runs = Array.from({ length: MERIDIANS }, (): number[] => []);
  const areasKm2 = new Float64Array(outlines.length);
  const slice = new Slice();
  for (const [index, { lines }] of outlines.entries()) {
    const crossings = new Map<number, number[]>();
    for (const line of lines) {
      trace(line, crossings);
      if (slice.spent()) await slice.next();
    }
    for (const [meridian, latitudes] of crossings) {
      // Going south from the North Pole, each crossing enters or leaves. Antarctica is never left.
      latitudes.sort((a, b) => b - a);
      for (let at = 0; at < latitudes.length; at += 2) {
        const [north, south] = [latitudes[at] as number, latitudes[at + 1] ?? -90];
        runs[meridian]?.push(south, north, index);
        areasKm2[index] = (areasKm2[index] as number) + stripKm2(south, north, 1 / MERIDIANS_PER_DEGREE);
      }
      if (slice.spent()) await slice.next();
    }
  }
  const spans: Float32Array[] = [];
  for (const numbers of runs) {
    spans.push(new Float32Array(numbers));
    if (slice.spent()) await slice.next();
  }
  return { spans, areasKm2 };
}

/** The index of the outline that holds a point. */
export function outlineAt(land: Land, latitude: number, longitude: number): number | undefined {
  const spans = land.spans[wrapped(meridianOf(longitude))] as Float32Array;
  for (let at = 0; at < spans.length; at += 3) {
    if (latitude >= (spans[at] as number) && latitude <= (spans[at + 1] as number)) return spans[at + 2];
  }
  return undefined;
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
    const spans = land.spans[wrapped(meridianOf(centre.longitude + offset))] as Float32Array;
    for (let at = 0; at < spans.length; at += 3) {
      const south = Math.max(spans[at] as number, nearest - reach);
      const north = Math.min(spans[at + 1] as number, nearest + reach);
      const outline = spans[at + 2] as number;
      if (south < north) addTo(areas, outline, stripKm2(south, north, widthDegrees));
    }
  }
  return areas;
}
