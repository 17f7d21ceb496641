import { type Point, reportedPoint } from "../../geo/geometry.js";

/** Where a vessel was last heard. */
export interface VesselPosition extends Point {
  mmsi: number;
  heardAtMs: number;
  isUnderWay: boolean;
  name?: string | undefined;
  speedKnots?: number | undefined;
  courseDegrees?: number | undefined;
  headingDegrees?: number | undefined;
  navigationalStatus?: number | undefined;
}

type Reported = number | null | undefined;

/** A position report as AIS codes it, where "not available" is a number just past the range. */
export interface AisReport extends Point {
  mmsi: number;
  heardAtMs: number;
  name?: string | null | undefined;
  speedKnots: Reported;
  courseDegrees: Reported;
  headingDegrees: Reported;
  navigationalStatus: Reported;
}

const UNDER_WAY_FROM_KNOTS = 3;
const SPEED_NOT_AVAILABLE = 102.3;
const STATUS_NOT_DEFINED = 15;

function ifBelow(limit: number, value: Reported): number | undefined {
  return typeof value === "number" && value >= 0 && value < limit ? value : undefined;
}

/** Undefined for what is no ship (aircraft, buoys, placeholders), and for "position not available" (91, 181). */
export function positionOf(report: AisReport): VesselPosition | undefined {
  const { mmsi, latitude, longitude, heardAtMs } = report;
  if (mmsi < 200_000_000 || mmsi >= 800_000_000) return undefined;
  if (!reportedPoint(latitude, longitude)) return undefined;
  const speedKnots = ifBelow(SPEED_NOT_AVAILABLE, report.speedKnots);
  return {
    mmsi,
    latitude,
    longitude,
    heardAtMs,
    isUnderWay: speedKnots !== undefined && speedKnots >= UNDER_WAY_FROM_KNOTS,
    name: report.name?.trim(),
    speedKnots,
    courseDegrees: ifBelow(360, report.courseDegrees),
    headingDegrees: ifBelow(360, report.headingDegrees),
    navigationalStatus: ifBelow(STATUS_NOT_DEFINED, report.navigationalStatus),
  };
}
