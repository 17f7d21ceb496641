import type { AirportAlert, ListAirportDelaysRequest } from "../../gen/worldmon/aviation/v1/aviation_pb.js";
import { sortedBy } from "../base/order.js";
import { boxOf, inBox } from "../geo/box.js";
import type { Point } from "../geo/geometry.js";
import { aviationweather, aviationweatherAlerts } from "../providers/aviationweather/index.js";
import { faa, faaAlerts } from "../providers/faa/index.js";
import { faaAirports, hubsOutsideUs, US_AIRSPACE } from "../reference/airports.js";
import type { RequestContext } from "../request/context.js";

export async function listAlerts(request: ListAirportDelaysRequest, context: RequestContext): Promise<AirportAlert[]> {
  const box = boxOf(request);
  const isAsked = ({ location, country }: { location?: Point | undefined; country: string }): boolean =>
    inBox(box, location) && (!request.country || country === request.country);
  const countries = faaAirports().flatMap((airport) => (isAsked(airport) ? airport.country : []));
  const hasUs = US_AIRSPACE.includes(request.country) || countries.some((country) => US_AIRSPACE.includes(country));
  const hasOthers = hubsOutsideUs().some(isAsked);
  if (!hasUs && !hasOthers)
    context.note(aviationweather, `No airport in ${box ? "this box" : request.country} is watched`);

  // Only those that cover the place are read, or one's empty answer would hide that the other is away.
  const [delays, weather] = await Promise.all([
    hasUs || countries.includes("CA") ? context.read(faaAlerts, null) : undefined,
    hasOthers ? context.read(aviationweatherAlerts, null) : undefined,
  ]);
  const all = [...(delays?.value ?? []), ...(weather?.value ?? [])];
  const alerts = all.filter(isAsked);
  // The FAA names Canadian airports only at times, so its silence says nothing of them.
  const isCovered = weather?.value || (hasUs && delays?.value);
  if ((hasUs || hasOthers) && !isCovered && alerts.length === 0) throw context.toUnavailableError();

  const noteUnplaced = (among: readonly AirportAlert[], words: string): void => {
    const codes = new Set(among.flatMap(({ location, airportCode }) => (location ? [] : airportCode)));
    if (codes.size > 0) context.note(faa, `${words} their places are not known: ${[...codes].join(", ")}`);
  };
  noteUnplaced(
    all.filter((alert) => !isAsked(alert)),
    "Left out, as",
  );
  noteUnplaced(
    alerts.filter(({ country }) => country),
    "Taken to be in the US, though",
  );
  return sortedBy(alerts, ({ severity = 0, id }) => [-severity, id]);
}
