// FIRMS files whose detections form clusters, and stay the same from one download to the next.
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "../../src/base/time.js";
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
/** Of 434 clusters in a real VIIRS file of Europe, 196 had at least 2 detections, 46 at least 5 and 16 at least 10. */
const SIZE_EXPONENT = 1.35;
const LARGEST_FIRE = 300;
const PIXEL_DEGREES = 0.004;
/** A fire is seen at up to this many overpasses in a row. */
const OVERPASSES = 3;
const OVERPASS_MS = 12 * HOUR_MS;
const LOCAL_HOURS: Record<string, number> = { N20: 1.5, N21: 0.7, T: 10.5 };
const PRIME = 2 ** 31 - 1;

function randomFrom(...seeds: (string | number)[]): () => number {
  let seed = Math.ceil(noise(...seeds) * PRIME);
  return () => {
    seed = (seed * 48271) % PRIME;
    return seed / PRIME;
  };
}

/** The detections of the fires that start in half a day. Every satellite sees the same fires, as far as its rows go. */
function* detections(satellite: string, rows: number, startMs: number): Generator<[atMs: number, line: string]> {
  const [ofFire, ofPixel] = [randomFrom(startMs), randomFrom(startMs, satellite)];
  const times = new Map<number, string>();
  for (let fire = 0, row = 0; row < rows; fire++) {
    const belt = FIRE_BELTS[fire % FIRE_BELTS.length] ?? FIRE_BELTS[0];
    const [latitude = 0, longitude = 0] = belt.map((degrees) => degrees + (2 * ofFire() - 1) * REACH_DEGREES);
    const size = Math.min(Math.floor(ofFire() ** (-1 / SIZE_EXPONENT)), LARGEST_FIRE);
    const hours = ((LOCAL_HOURS[satellite] ?? 0) - longitude / 15 + 24) % 12;
    for (let pixel = 0; pixel < size && row < rows; pixel++, row++) {
      const atMs =
        floorTo(startMs + hours * HOUR_MS, MINUTE_MS) + Math.floor((pixel * OVERPASSES) / size) * OVERPASS_MS;
      const time = times.get(atMs) ?? new Date(atMs).toISOString().slice(0, 16).replace("T", ",").replace(":", "");
      times.set(atMs, time);
      const near = (degrees: number): number =>
        Math.round((degrees + (2 * ofPixel() - 1) * PIXEL_DEGREES * Math.sqrt(pixel + 1)) * 1e5) / 1e5;
      const heat = Math.floor(ofPixel() * 6700);
      const confidence = heat < 670 ? "low" : heat < 6030 ? "nominal" : "high";
      const place = `${near(latitude)},${near(longitude)},${(30_000 + heat) / 100},0.41,0.38`;
      yield [atMs, `${place},${time},${satellite},${confidence},2.0NRT,291.37,${heat / 100},${row % 3 ? "D" : "N"}\n`];
    }
  }
}

/** A FIRMS file, oldest first, from `fromMs` until now. */
function fireFile(satellite: string, rowsADay: number, fromMs: number, nowMs: number): Buffer {
  const minutes = Array.from({ length: Math.ceil((nowMs - fromMs) / MINUTE_MS) }, (): string[] => []);
  for (let startMs = fromMs - (OVERPASSES - 1) * OVERPASS_MS; startMs < nowMs; startMs += OVERPASS_MS)
    for (const [atMs, line] of detections(satellite, rowsADay / 2, startMs))
      minutes[(atMs - fromMs) / MINUTE_MS]?.push(line);
  return Buffer.concat([[`${HEADER}\n`], ...minutes].map((lines) => Buffer.from(lines.join(""))));
}

/** Rows in the file of the last 24 hours, by sensor. It runs from midnight yesterday, so it holds up to two days. */
export type FireRows = Record<"J1" | "J2" | "MODIS", number>;
export const FIRE_ROWS: FireRows = { J1: 125_000, J2: 125_000, MODIS: 23_000 };
const SATELLITES = { J1: "N20", J2: "N21", MODIS: "T" };
const WEEK_TO_DAY = 3.6;

/** A file that `grows` reaches its size at midnight, as a real one does. Otherwise it has about that size at any hour. */
export function fireReply(href: string, fireRows: FireRows, nowMs: number, grows: boolean): Buffer | undefined {
  const [, sensor, span] = /(J1|J2|MODIS)_\w+_Global_(24h|7d)/.exec(href) ?? [];
  if (!sensor) return undefined;
  const [times, days] = span === "7d" ? [WEEK_TO_DAY, 7] : [1, 1];
  const fromMs = floorTo(nowMs, DAY_MS) - days * DAY_MS;
  const rowsADay = (fireRows[sensor as keyof FireRows] * times) / (grows ? days + 1 : (nowMs - fromMs) / DAY_MS);
  return fireFile(SATELLITES[sensor as keyof FireRows], rowsADay, fromMs, nowMs);
}
