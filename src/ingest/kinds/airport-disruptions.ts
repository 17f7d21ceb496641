import {
  type AirportAlert,
  AirportAlert_Kind as AlertKind,
  AirportAlert_Severity as Grade,
} from "../../../gen/worldmon/aviation/v1/aviation_pb.js";
import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Severity as Severity,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import { HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { aviationweather, aviationweatherAlerts } from "../../providers/aviationweather/index.js";
import { faa, faaAlerts } from "../../providers/faa/index.js";
import { US_AIRSPACE } from "../../reference/airports.js";
import type { EventKind } from "../event-source.js";
import { type Condition, episodeSource } from "./episodes.js";

const WORDS: Record<AlertKind, string> = {
  [AlertKind.KIND_UNSPECIFIED]: "Disruption",
  [AlertKind.GROUND_STOP]: "Ground stop",
  [AlertKind.GROUND_DELAY]: "Ground delays",
  [AlertKind.ARRIVAL_DELAY]: "Arrival delays",
  [AlertKind.DEPARTURE_DELAY]: "Departure delays",
  [AlertKind.CLOSURE]: "Closure",
  [AlertKind.SCHEDULED_CLOSURE]: "Scheduled closure",
  [AlertKind.RESTRICTION]: "Restriction",
  [AlertKind.WEATHER]: "Bad weather",
};
const SEVERITIES: Record<Grade, Severity> = {
  [Grade.SEVERITY_UNSPECIFIED]: Severity.SEVERITY_UNSPECIFIED,
  [Grade.MINOR]: Severity.MINOR,
  [Grade.MODERATE]: Severity.MODERATE,
  [Grade.MAJOR]: Severity.MODERATE,
  [Grade.SEVERE]: Severity.SEVERE,
};

export function airportCondition(alert: AirportAlert): Condition {
  const { id, kind, name, airportCode, location, country } = alert;
  return {
    id,
    title: `${WORDS[kind]} at ${name ? `${name} (${airportCode})` : airportCode}`,
    severity: SEVERITIES[alert.severity ?? Grade.SEVERITY_UNSPECIFIED],
    // That weather disrupts traffic is inferred.
    confidence: kind === AlertKind.WEATHER ? Confidence.MEDIUM : Confidence.HIGH,
    startedAt: alert.updatedAt,
    location,
    locationPrecision: location && LocationPrecision.EXACT,
    countries: country ? [country] : [],
    airportAlert: alert,
  };
}

export const airportDisruptions: EventKind = {
  kind: Kind.AIRPORT_DISRUPTION,
  sources: [
    episodeSource({
      id: "faa-disruptions",
      provider: faa,
      everyMs: 5 * MINUTE_MS,
      extent: { countries: US_AIRSPACE, note: "Delays and closures are known for United States airports only" },
      conditions: async (context) => (await context.need(faaAlerts, null)).map(airportCondition),
    }),
    episodeSource({
      id: "aviationweather-disruptions",
      provider: aviationweather,
      everyMs: 30 * MINUTE_MS,
      isSupplementary: true,
      note: "Outside the United States, only the worst weather at large airports is known",
      conditions: async (context) =>
        (await context.need(aviationweatherAlerts, null))
          .filter(({ severity = 0 }) => severity >= Grade.MAJOR)
          .map(airportCondition),
    }),
  ],
  patienceMs: HOUR_MS,
};
