import type { MultiPoint } from "geojson";
import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Severity as Severity,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import { round } from "../../base/numbers.js";
import { HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { centroid, toPosition } from "../../geo/geometry.js";
import type { MilitarySnapshot } from "../../models/aircraft/military.js";
import { postureOf, whyUngraded } from "../../models/aircraft/posture.js";
import { COMBAT_ROLES } from "../../models/aircraft/roles.js";
import { adsbLolMilitary } from "../../providers/adsb-lol/index.js";
import { THEATERS, theaterAt } from "../../reference/theaters.js";
import type { EventKind } from "../event-source.js";
import { type Condition, episodeSource } from "./episodes.js";
import { countriesAt } from "./fields.js";

const { provider } = adsbLolMilitary;
const SEVERITIES = new Map([
  ["elevated", Severity.MINOR],
  ["critical", Severity.MODERATE],
]);

/** A theater spans a continent, so the shape is where the aircraft were, lest it match every site there. */
export function militaryConditions(snapshot: MilitarySnapshot, nowMs: number): Condition[] {
  const combat = snapshot.flights.flatMap(({ location, onGround, aircraftType }) =>
    location && !onGround && COMBAT_ROLES.has(aircraftType) ? location : [],
  );
  return THEATERS.flatMap((theater) => {
    const posture = postureOf(theater, snapshot, nowMs);
    const severity = SEVERITIES.get(posture.postureLevel);
    if (!severity) return [];
    const points = combat.filter((point) => theaterAt(point) === theater);
    const coordinates = points.map((point) => toPosition(point).map((degrees) => round(degrees, 2)));
    const middle = centroid(points);
    return {
      id: `${provider.id}-${theater.id}`,
      title: `Military air activity is ${posture.postureLevel}: ${theater.name}`,
      severity,
      confidence: Confidence.MEDIUM,
      startedAt: posture.assessedAt,
      location: middle && { latitude: round(middle.latitude, 2), longitude: round(middle.longitude, 2) },
      locationPrecision: LocationPrecision.AREA,
      countries: countriesAt(points),
      geometry: JSON.stringify({ type: "MultiPoint", coordinates } satisfies MultiPoint),
      posture,
    };
  });
}

export const militaryActivity: EventKind = {
  kind: Kind.MILITARY_ACTIVITY,
  // OpenSky gives no aircraft types, so no posture can be graded from it.
  sources: [
    episodeSource({
      id: "adsb-lol-postures",
      provider,
      everyMs: 15 * MINUTE_MS,
      note: "Only aircraft that broadcast their position within range of a volunteer's receiver are counted",
      async conditions(context) {
        const snapshot = await context.need(adsbLolMilitary, null);
        const why = whyUngraded(snapshot, context.nowMs);
        if (why) context.report(provider, { partial: `No posture can be graded from it, as ${why}` });
        return militaryConditions(snapshot, context.nowMs);
      },
    }),
  ],
  patienceMs: 2 * HOUR_MS,
};
