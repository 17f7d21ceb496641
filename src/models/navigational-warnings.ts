import type { NavigationalWarning } from "../../gen/worldmon/maritime/v1/maritime_pb.js";
import { newestFirst, type Position } from "../base/order.js";
import type { ChartFigure } from "../geo/chart-figure.js";
import { distanceToFigureKm } from "../geo/chart-figure.js";
import type { Point } from "../geo/geometry.js";

export const ALL_SERIES = ["NAVAREA IV", "NAVAREA XII", "HYDROLANT", "HYDROPAC", "HYDROARC"] as const;
export type Series = (typeof ALL_SERIES)[number];

/** A warning and the details parsed from its text. */
export interface Notice {
  warning: NavigationalWarning;
  series: Series;
  /** As mariners cite it: `HYDROPAC 2407/26`. */
  reference: string;
  /** The text after its place lines, on one line. */
  subject: string;
  shapes: ChartFigure[];
  /** The time of the memorandum that lists it. */
  listedAtMs: number;
}

export function noticePosition({ warning }: Notice): Position {
  return newestFirst(warning.issuedAt ?? 0, warning.id);
}

/** A memorandum can be days old, so every reader checks expiry against the clock. */
export function isInForce({ warning }: Notice, nowMs: number): boolean {
  return warning.expiresAt === 0n || warning.expiresAt > nowMs;
}

/** The notices with a point, trackline or area within `radiusKm`. Expired ones are included: filter with `isInForce`. */
export function noticesNear(notices: readonly Notice[], centre: Point, radiusKm: number): Notice[] {
  return withoutRepeats(
    notices.filter(({ shapes }) => shapes.some((shape) => distanceToFigureKm(centre, shape) <= radiusKm)),
  );
}

/** One hazard is often broadcast in two series. This keeps the first of each. */
export function withoutRepeats(notices: readonly Notice[]): Notice[] {
  const seriesByHazard = new Map<string, string>();
  return notices.filter((notice) => {
    const [hazard, { series }] = [hazardOf(notice), notice];
    if (!seriesByHazard.has(hazard)) seriesByHazard.set(hazard, series);
    return seriesByHazard.get(hazard) === series;
  });
}

/** Equal for the broadcasts of one hazard. */
export function hazardOf({ subject, shapes, warning }: Notice): string {
  return JSON.stringify([subject.slice(0, 40), shapes, String(warning.expiresAt)]);
}
