import { round } from "../base/numbers.js";
import { HOUR_MS, MINUTE_MS, parseUtc } from "../base/time.js";
import { noise, pick, type SampleRequest } from "./sample.js";

const BELTS: [place: string, latitude: number, longitude: number][] = [
  ["Honshu, Japan", 37.5, 141.5],
  ["Sumatra, Indonesia", -2.5, 100.5],
  ["central Chile", -31, -71.5],
  ["southern Alaska", 60, -152],
  ["California", 35.7, -117.6],
  ["Oaxaca, Mexico", 16.3, -97],
  ["eastern Turkey", 38.3, 38.5],
  ["Crete, Greece", 35.2, 25],
  ["southern Iran", 27.8, 55],
  ["Fiji", -18, 177.5],
  ["Tonga", -20, -174.5],
  ["Hindu Kush, Afghanistan", 36.5, 70.8],
];
const SLOT_MS = 10 * MINUTE_MS;
const REVIEWED_AFTER_MS = 6 * HOUR_MS;

interface Quake {
  id: string;
  timeMs: number;
  place: string;
  latitude: number;
  longitude: number;
  depthKm: number;
  magnitude: number;
}

/** One in each ten minutes. Every 12th is of magnitude 4.5 or more, and every 432nd of 6 or more. */
function quakeIn(slot: number): Quake {
  const [place, latitude, longitude] = pick(BELTS, "belt", slot);
  const [least, spread] = slot % 432 === 0 ? [6, 1.5] : slot % 12 === 0 ? [4.5, 1.4] : [0.5, 3.9];
  return {
    id: `sample${slot}`,
    timeMs: slot * SLOT_MS + Math.floor(noise("time", slot) * SLOT_MS),
    place: `${Math.ceil(noise("km", slot) * 90)} km from a sample town, ${place}`,
    latitude: round(latitude + noise("lat", slot) * 4 - 2, 4),
    longitude: round(longitude + noise("lon", slot) * 4 - 2, 4),
    depthKm: round(noise("depth", slot) ** 3 * 200, 2),
    magnitude: round(least + noise("size", slot) * spread, 1),
  };
}

/** Until it is reviewed, every 36th has too high a magnitude. */
function asKnownAt(nowMs: number, slot: number): Quake {
  const quake = quakeIn(slot);
  const isPreliminary = slot % 36 === 12 && nowMs - quake.timeMs < REVIEWED_AFTER_MS;
  return isPreliminary ? { ...quake, magnitude: round(quake.magnitude + 0.2, 1) } : quake;
}

/** Every 36th is a false detection, which the review withdraws. */
const isWithdrawn = (nowMs: number, slot: number): boolean =>
  slot % 36 === 7 && nowMs - slot * SLOT_MS >= REVIEWED_AFTER_MS;

export function quakesFor({ url, nowMs }: SampleRequest): Quake[] {
  const query = url.searchParams;
  const startMs = parseUtc(query.get("starttime") ?? "") ?? nowMs - HOUR_MS;
  const endMs = Math.min(parseUtc(query.get("endtime") ?? "") ?? nowMs, nowMs);
  const least = Number(query.get("minmagnitude"));
  const step = least >= 6 ? 432 : least >= 4.5 ? 12 : 1;
  const limit = Number(query.get("limit"));
  const quakes: Quake[] = [];
  for (
    let slot = Math.floor(endMs / SLOT_MS / step) * step;
    (slot + 1) * SLOT_MS > startMs && quakes.length < limit;
    slot -= step
  ) {
    if (isWithdrawn(nowMs, slot)) continue;
    const quake = asKnownAt(nowMs, slot);
    if (quake.timeMs >= startMs && quake.timeMs <= endMs && quake.magnitude >= least) quakes.push(quake);
  }
  return quakes;
}
