import { z } from "zod";
import { MINUTE_MS } from "../../base/time.js";
import { maybeText } from "../../feeds/records.js";
import type { Point } from "../../geo/geometry.js";

/** A jet flies 70 km in this time. Providers go on listing a position for over an hour. */
const MAX_POSITION_AGE_MS = 5 * MINUTE_MS;

/** One aircraft report from any receiver network, in common units. */
export interface Contact {
  icao24: string;
  callsign: string;
  squawk: string;
  fix: Fix | undefined;
  lastSeenAtMs: number;
  onGround: boolean;
  altitudeFt: number | undefined;
  headingDegrees: number | undefined;
  speedKt: number | undefined;
  climbFtPerMinute: number | undefined;
  /** The transponder's emitter category, if it implies a role. */
  airframe: "rotorcraft" | "uncrewed" | undefined;
  emergency?: string;
  /** From the network's own database, if it has one. */
  listing?: { registration: string; designator: string; military: boolean; interesting: boolean };
}

export interface Fix extends Point {
  atMs: number;
}

/** Undefined when the position is unknown, or too old. */
export function recentFix(point: Point | undefined, atMs: number | undefined, snapshotAtMs: number): Fix | undefined {
  return point && atMs !== undefined && snapshotAtMs - atMs <= MAX_POSITION_AGE_MS ? { ...point, atMs } : undefined;
}

/** Says how many of the contacts cannot be listed, if any. */
export function unlocatedNote(contacts: readonly Contact[]): string | undefined {
  const count = contacts.filter(({ fix }) => !fix).length;
  return count > 0
    ? `Aircraft heard without a recent position are left out: ${count} of ${contacts.length}`
    : undefined;
}

export const address: z.ZodType<string> = z
  .string()
  .toLowerCase()
  .regex(/^~?[0-9a-f]{6}$/);

/** Transponders pad it with spaces, or fill it with @ when there is none. */
export const callsign: z.ZodType<string> = maybeText.transform((text) => text.replaceAll("@", "").trim().toUpperCase());
