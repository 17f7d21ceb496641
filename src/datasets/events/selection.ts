import {
  type Event,
  type Event_Confidence,
  type Event_Kind,
  Event_Severity,
  Event_Status,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import type { EventHistory, Period, StoredEvent } from "../../store/history.js";
import type { Area } from "../area.js";

/** Which events are wanted. What is unset selects all; no list is empty. */
export interface Selection {
  period?: Period | undefined;
  kinds?: readonly Event_Kind[] | undefined;
  minSeverity?: Event_Severity | undefined;
  minConfidence?: Event_Confidence | undefined;
  countries?: readonly string[] | undefined;
  /** An event must be in one of them. */
  areas?: readonly Area[] | undefined;
}

export interface Match {
  stored: StoredEvent;
  /** To the nearest of the areas that it is in. Unset when there are none. */
  distanceKm?: number | undefined;
}

/** The revisions that the selection holds, in their order, after the exact test of each one's shape. */
export async function matchesAmong(
  history: EventHistory,
  selection: Selection,
  revisions: readonly StoredEvent[],
): Promise<Match[]> {
  const candidates = revisions.filter(({ event }) => passesFilters(selection, event));
  const { areas } = selection;
  if (!areas) return candidates.map((stored) => ({ stored }));
  const shaped = candidates.filter(({ hasGeometry }) => hasGeometry).map(({ sequence }) => sequence);
  const geometries = shaped.length > 0 ? await history.geometriesOf(shaped) : undefined;
  const matches: Match[] = [];
  for (const stored of candidates) {
    let distanceKm = Number.POSITIVE_INFINITY;
    for (const area of areas)
      distanceKm = Math.min(distanceKm, area.distanceKm(stored.event, geometries?.get(stored.sequence)) ?? distanceKm);
    if (Number.isFinite(distanceKm)) matches.push({ stored, distanceKm });
  }
  return matches;
}

/** All of the selection but its areas. A retracted event never passes. */
function passesFilters({ period, kinds, minSeverity, minConfidence, countries }: Selection, event: Event): boolean {
  return (
    event.status !== Event_Status.RETRACTED &&
    (!kinds || kinds.includes(event.kind)) &&
    severityOrMinor(event) >= (minSeverity ?? 0) &&
    event.confidence >= (minConfidence ?? 0) &&
    (!countries || event.countries.some((country) => countries.includes(country))) &&
    (!period || overlaps(event, period))
  );
}

function overlaps({ status, startedAt, endedAt }: Event, { startMs, endMs }: Period): boolean {
  const lastsUntilMs = Math.max(Number(startedAt), Number(endedAt));
  return Number(startedAt) <= endMs && (status === Event_Status.ACTIVE || lastsUntilMs >= startMs);
}

/** An unknown severity filters and ranks as MINOR. */
export function severityOrMinor({ severity }: Event): Event_Severity {
  return severity || Event_Severity.MINOR;
}
