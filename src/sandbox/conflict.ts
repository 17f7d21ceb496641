import { DAY_MS, isoDate } from "../base/time.js";
import { type Hotspot, TROUBLED } from "./hotspots.js";
import { noise, pick } from "./sample.js";

export interface Clash {
  id: number;
  date: string;
  place: Hotspot;
  deaths: number;
}

const CLASHES_A_DAY = 6;

/** The clashes of the days from `fromMs` to `untilMs`, both included. */
export function clashes(fromMs: number, untilMs: number): Clash[] {
  const days = Math.max(Math.floor((untilMs - fromMs) / DAY_MS) + 1, 0);
  return Array.from({ length: days * CLASHES_A_DAY }, (_, index) => {
    const id = (fromMs / DAY_MS) * CLASHES_A_DAY + index;
    const date = isoDate(Math.floor(id / CLASHES_A_DAY) * DAY_MS);
    return { id, date, place: pick(TROUBLED, "clash", id), deaths: Math.floor(noise("deaths", id) ** 3 * 30) };
  });
}

export function csv(rows: readonly object[]): string {
  return `${[Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].map((cells) => cells.join()).join("\r\n")}\r\n`;
}
