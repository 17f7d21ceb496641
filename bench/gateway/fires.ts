import { DAY_MS, floorTo, MINUTE_MS } from "../../src/base/time.js";
import { noise } from "../../src/sandbox/sample.js";

const HEADER =
  "latitude,longitude,bright_ti4,scan,track,acq_date,acq_time,satellite,confidence,version,bright_ti5,frp,daynight";
/** Fires lie within this many degrees of the points below, which are in the belts that burn most. */
const REACH_DEGREES = 8;
export const FIRE_BELTS = [
  [-11, 24],
  [8, 22],
  [13, -2],
  [-10, -55],
  [42, -110],
  [60, 120],
  [24, 80],
  [-23, 133],
] as const;
const PRIME = 2 ** 31 - 1;

/** A FIRMS file of `rows` detections, oldest first, from midnight `days` ago until now. */
export function fireFile(satellite: string, rows: number, days: number, nowMs: number): Buffer {
  let seed = Math.ceil(noise(satellite) * PRIME);
  const random = (): number => {
    seed = (seed * 48271) % PRIME;
    return seed / PRIME;
  };
  const near = (degrees: number): number => Math.round((degrees + (2 * random() - 1) * REACH_DEGREES) * 1e5) / 1e5;
  const fromMs = floorTo(nowMs, DAY_MS) - days * DAY_MS;
  const minutes = Math.floor((nowMs - fromMs) / MINUTE_MS);
  const parts = [Buffer.from(`${HEADER}\n`)];
  for (let minute = 0, row = 0; minute < minutes; minute++) {
    const time = new Date(fromMs + minute * MINUTE_MS).toISOString().slice(0, 16).replace("T", ",").replace(":", "");
    let lines = "";
    for (; row < (rows * (minute + 1)) / minutes; row++) {
      const [latitude, longitude] = FIRE_BELTS[row % FIRE_BELTS.length] ?? FIRE_BELTS[0];
      const heat = Math.floor(random() * 6700);
      const confidence = heat < 670 ? "low" : heat < 6030 ? "nominal" : "high";
      lines += `${near(latitude)},${near(longitude)},${(30_000 + heat) / 100},0.41,0.38,${time},${satellite},`;
      lines += `${confidence},2.0NRT,291.37,${heat / 100},${row % 3 ? "D" : "N"}\n`;
    }
    parts.push(Buffer.from(lines));
  }
  return Buffer.concat(parts);
}
