import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Status as Status,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import { groupBy } from "../../base/maps.js";
import { HOUR_MS } from "../../base/time.js";
import { warningOf } from "../../datasets/navigational-warnings.js";
import { centroid } from "../../geo/geometry.js";
import { hazardOf, isInForce, type Notice } from "../../models/navigational-warnings.js";
import { ngaMsi, ngaWarnings } from "../../providers/nga-msi/index.js";
import { allSeas } from "../../reference/seas.js";
import type { EventKind, Observation } from "../event-source.js";
import { countriesAt } from "./fields.js";

type Whereabouts = Pick<Observation, "location" | "locationPrecision" | "geometry" | "countries">;

/** Takes notices newest first. A hazard that several series broadcast is one event, which follows the oldest. */
export function warningEvents(notices: readonly Notice[], nowMs: number): Observation[] {
  return [...groupBy(notices.toReversed(), hazardOf).values()].flatMap((alike) => {
    // Within one series, two warnings that read alike are two hazards.
    const isRepeat = new Set(alike.map(({ series }) => series)).size === alike.length;
    const [first, ...repeats] = alike;
    return isRepeat && first ? [eventOf(first, repeats, nowMs)] : alike.map((notice) => eventOf(notice, [], nowMs));
  });
}

function idOf({ warning }: Notice): string {
  return `${ngaMsi.id}-${warning.id}`;
}

function eventOf(notice: Notice, repeats: readonly Notice[], nowMs: number): Observation {
  const warning = warningOf(notice);
  const { issuedAt, expiresAt, title } = warning;
  const startedAt = issuedAt ?? BigInt(notice.listedAtMs);
  const expiry = { status: Status.ENDED, endedAt: expiresAt, startedAt: startedAt < expiresAt ? startedAt : expiresAt };
  return {
    id: idOf(notice),
    relatedIds: repeats.map(idOf),
    title,
    // The two scales have the same numbers.
    severity: Number(warning.severity ?? 0),
    confidence: Confidence.HIGH,
    ...(isInForce(notice, nowMs) ? { status: Status.ACTIVE, startedAt } : expiry),
    timePrecision: issuedAt === undefined ? TimePrecision.REPORTED : TimePrecision.MINUTE,
    ...whereaboutsOf(notice, warning.geometry),
    // The event holds the shape, so lists can leave it out.
    warning: { ...warning, geometry: "" },
  };
}

function whereaboutsOf({ shapes, warning }: Notice, geometry: string): Whereabouts {
  const [first] = shapes;
  if (!first) {
    // "MINES ADRIFT" in the Black Sea gives no position, and must still be found there.
    const places = warning.area.split(/[:,] /);
    const sea = allSeas().find(({ name }) => places.some((place) => place.endsWith(name.toUpperCase())));
    if (!sea) return {};
    return { location: sea.location, locationPrecision: LocationPrecision.AREA, geometry: JSON.stringify(sea.outline) };
  }
  const countries = countriesAt(shapes.flatMap(({ points }) => points));
  if (JSON.parse(geometry).type === "Point")
    return { location: warning.location, locationPrecision: LocationPrecision.EXACT, countries };
  // The middle of all its parts could be an ocean away from each.
  const location = first.points.length > 1 ? centroid(first.points) : warning.location;
  return { location, locationPrecision: LocationPrecision.AREA, geometry, countries };
}

export const navigationalWarnings: EventKind = {
  kind: Kind.NAVIGATIONAL_WARNING,
  sources: [
    {
      id: "nga-msi-warnings",
      provider: ngaMsi,
      everyMs: HOUR_MS,
      lookBackMs: HOUR_MS,
      note: "NGA has every warning for NAVAREA IV and XII, and a selection elsewhere, about a day late",
      whenAbsent: "ended",
      read: async ({ context }) => warningEvents(await context.need(ngaWarnings, null), context.nowMs),
    },
  ],
  patienceMs: 6 * HOUR_MS,
};
