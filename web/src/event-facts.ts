import { amount, countryName, day, when, words } from "./format.js";
import { type Event, severityOf } from "./kinds.js";

/** What an event's card says. Those with no value are left out. */
export function factsOf(event: Event): Record<string, string | undefined> {
  const { earthquake, fire, cyclone, armed_conflict, unrest, outage, warning, weather_alert, airport_alert } = event;
  const { started_at, ended_at, time_precision, location_precision } = event;
  const time = (ms: number): string | undefined => (time_precision === "DAY" ? day(ms) : when(ms));
  const began = time_precision === "REPORTED" ? "First reported" : ended_at === started_at ? "When" : "Began";
  const report = armed_conflict ?? unrest;
  return {
    Severity: severityOf(event),
    Status: event.status === "ENDED" ? undefined : event.status === "ACTIVE" ? "ongoing" : "withdrawn by its provider",
    [began]: time(started_at),
    Ended: ended_at > started_at ? time(ended_at) : undefined,
    Countries: event.countries.map(countryName).join(", "),
    "Placed by": event.location ? (location_precision === "EXACT" ? undefined : words(location_precision)) : "country",
    Depth: amount(earthquake?.depth_km, "km", 1),
    Area: amount(fire?.area_km2, "km²"),
    Wind: amount(cyclone?.wind_kmh, "km/h"),
    "Peak wind": amount(cyclone?.peak_wind_kmh, "km/h"),
    Actors: report?.actors.join(", "),
    Fatalities: amount(report?.fatalities),
    Detail:
      warning?.text ??
      outage?.description ??
      weather_alert?.description ??
      airport_alert?.reason ??
      event.vessel_disruption?.description ??
      event.advisory?.summary ??
      event.cable?.evidence[0]?.summary,
    Confidence: words(event.confidence),
    Recorded: `${when(event.recorded_at)}${event.revision > 1 ? `, revision ${event.revision}` : ""}`,
  };
}
