import type { Geometry } from "geojson";
import type { Span } from "./address.js";
import { type Box, holds, type Point, touches, unwrapped } from "./geometry.js";
import { type Event, SEVERITIES, severityOf } from "./kinds.js";

/** An event, with what the map needs worked out once. */
export interface PlacedEvent {
  event: Event;
  /** Its severity's index in `SEVERITIES`. */
  rank: number;
  point: Point | undefined;
  shape: Geometry | undefined;
  /** Only its country is known, so the API matches it to no box. */
  isVague: boolean;
}

/** An event with no position of its own is marked at its first country's name. */
export function place(event: Event, countryPoints: ReadonlyMap<string, Point>): PlacedEvent {
  const { location, geometry, countries, location_precision } = event;
  return {
    event: geometry ? { ...event, geometry: "" } : event,
    rank: SEVERITIES.indexOf(severityOf(event)),
    point: location ? [location.longitude, location.latitude] : countryPoints.get(countries[0] ?? ""),
    shape: geometry ? unwrapped(JSON.parse(geometry)) : undefined,
    isVague: !geometry && (!location || location_precision === "COUNTRY"),
  };
}

/** With no box, the whole world is in view. */
export function isInBox({ point, shape }: PlacedEvent, box: Box | undefined): boolean {
  if (!box) return true;
  return shape ? touches(box, shape) : point !== undefined && holds(box, point);
}

export function overlaps({ started_at, ended_at }: Event, { start, end }: Span): boolean {
  return started_at <= end && (ended_at === 0 || ended_at >= start);
}

export function worstFirst(a: PlacedEvent, b: PlacedEvent): number {
  return b.rank - a.rank || b.event.started_at - a.event.started_at || (a.event.id < b.event.id ? -1 : 1);
}
