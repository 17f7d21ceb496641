// Invented storms, floods, eruptions and droughts. Each site has one after another, without a pause.
import { round } from "../base/numbers.js";
import { DAY_MS, floorTo, HOUR_MS } from "../base/time.js";
import { wrapLongitude } from "../geo/geometry.js";
import { pick } from "./sample.js";

interface Site {
  type: "TC" | "FL" | "VO" | "DR";
  country: string;
  iso3: string;
  /** Longitude and latitude. A storm passes here halfway through its life. */
  at: [number, number];
  days: number;
  /** For a storm that NHC follows too. */
  basin?: "al" | "ep";
}

const SITES: Site[] = [
  { type: "TC", country: "Northern Mariana Islands", iso3: "MNP", at: [145.7, 15.2], days: 6 },
  { type: "TC", country: "Fiji", iso3: "FJI", at: [180, -17], days: 7 },
  { type: "TC", country: "Jamaica", iso3: "JAM", at: [-77, 17], days: 8, basin: "al" },
  { type: "TC", country: "Mexico", iso3: "MEX", at: [-106, 18], days: 5, basin: "ep" },
  { type: "FL", country: "Bangladesh", iso3: "BGD", at: [90.2, 24], days: 9 },
  { type: "FL", country: "Brazil", iso3: "BRA", at: [-52, -29.5], days: 12 },
  { type: "VO", country: "Indonesia", iso3: "IDN", at: [110.44, -7.54], days: 15 },
  { type: "VO", country: "Italy", iso3: "ITA", at: [15, 37.75], days: 20 },
  { type: "DR", country: "Ethiopia", iso3: "ETH", at: [42, 7], days: 120 },
  { type: "DR", country: "Australia", iso3: "AUS", at: [145, -30], days: 200 },
];
export const STEP_MS = 6 * HOUR_MS;
const NAMES = ["Sample", "Example", "Specimen", "Model", "Pattern"];

export interface Happening extends Site {
  id: number;
  name: string;
  level: string;
  startMs: number;
  endMs: number;
}

export function happening(id: number): Happening {
  const site = SITES[id % SITES.length] as Site;
  const turn = Math.floor(id / SITES.length);
  const startMs = turn * site.days * DAY_MS;
  const name = NAMES[(turn + id) % NAMES.length] as string;
  const level = pick(["Green", "Green", "Orange", "Red"], "level", id);
  return { ...site, id, name, level, startMs, endMs: startMs + site.days * DAY_MS - STEP_MS };
}

/** Those that have gone on at some time since `sinceMs`, each with the time of its latest update. */
export function happenings(sinceMs: number, nowMs: number): (Happening & { latestMs: number })[] {
  return SITES.flatMap(({ days }, index) => {
    const [first, last] = [Math.floor(sinceMs / (days * DAY_MS)), Math.floor(nowMs / (days * DAY_MS))];
    return Array.from({ length: last - first + 1 }, (_, turn) => happening((first + turn) * SITES.length + index));
  }).map((one) => ({ ...one, latestMs: Math.min(one.endMs, floorTo(nowMs, one.type === "TC" ? STEP_MS : DAY_MS)) }));
}

/** A storm moves west and away from the equator. The rest stay where they are. */
export function positionAt({ type, at, startMs, endMs }: Happening, atMs: number): [number, number] {
  const days = type === "TC" ? (atMs - (startMs + endMs) / 2) / DAY_MS : 0;
  return [round(wrapLongitude(at[0] - 3 * days), 2), round(at[1] + Math.sign(at[1]) * days * 0.5, 2)];
}

export function oval([longitude, latitude]: [number, number], width: number, height = width): [number, number][] {
  return Array.from({ length: 25 }, (_, step) => {
    const angle = ((step % 24) * Math.PI) / 12;
    return [
      round(wrapLongitude(longitude + width * Math.cos(angle)), 4),
      round(latitude + height * Math.sin(angle), 4),
    ];
  });
}
