import { type Land, MERIDIANS, MERIDIANS_PER_DEGREE, stripKm2, wrapMeridian } from "../../src/geo/land.js";
import type { Outline } from "./outlines.js";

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
      const known = crossings.get(wrapMeridian(meridian));
      if (known) known.push(latitude);
      else crossings.set(wrapMeridian(meridian), [latitude]);
    }
  }
}

/** `areasKm2` is by outline. */
export function traceLand(outlines: readonly Outline[]): Land & { areasKm2: Float64Array } {
  const runs = Array.from({ length: MERIDIANS }, (): number[] => []);
  const areasKm2 = new Float64Array(outlines.length);
  for (const [index, { lines }] of outlines.entries()) {
    const crossings = new Map<number, number[]>();
    for (const line of lines) trace(line, crossings);
    for (const [meridian, latitudes] of crossings) {
      // Going south from the North Pole, each crossing enters or leaves. Antarctica is never left.
      latitudes.sort((a, b) => b - a);
      for (let at = 0; at < latitudes.length; at += 2) {
        const [north, south] = [latitudes[at] as number, latitudes[at + 1] ?? -90];
        runs[meridian]?.push(south, north, index);
        areasKm2[index] = (areasKm2[index] as number) + stripKm2(south, north, 1 / MERIDIANS_PER_DEGREE);
      }
    }
  }
  return { spans: runs.map((numbers) => new Float32Array(numbers)), areasKm2 };
}
