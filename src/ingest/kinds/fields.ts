// Parts of an event that several kinds fill in the same way.
import { Event_Severity as Severity, Event_Status as Status } from "../../../gen/worldmon/events/v1/event_pb.js";
import { countryAt } from "../../geo/borders.js";
import type { Point } from "../../geo/geometry.js";

/** The values from which an event is MODERATE, SEVERE and EXTREME. */
export type Thresholds = readonly [moderate: number, severe: number, extreme: number];

export function severityFrom(value: number | undefined, [moderate, severe, extreme]: Thresholds): Severity {
  if (value === undefined) return Severity.SEVERITY_UNSPECIFIED;
  if (value >= extreme) return Severity.EXTREME;
  if (value >= severe) return Severity.SEVERE;
  return value >= moderate ? Severity.MODERATE : Severity.MINOR;
}

/** The life of an event with no duration. */
export function instantAt(timeMs: bigint): { status: Status; startedAt: bigint; endedAt: bigint } {
  return { status: Status.ENDED, startedAt: timeMs, endedAt: timeMs };
}

export function countriesAt(points: readonly (Point | undefined)[]): string[] {
  return [...new Set(points.flatMap((point) => (point && countryAt(point)?.alpha2) ?? []))].sort();
}
