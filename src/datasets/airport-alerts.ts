import type { AirportAlert } from "../../gen/worldmon/aviation/v1/aviation_pb.js";
import { sortedBy } from "../base/order.js";
import { type Box, inBox } from "../geo/box.js";
import type { Point } from "../geo/geometry.js";
import { aviationweather, aviationweatherAlerts } from "../providers/aviationweather/index.js";
import { faa, faaAlerts } from "../providers/faa/index.js";
import { faaAirports, hubsOutsideUs, US_AIRSPACE } from "../reference/airports.js";
import { type CountryFilter, countriesOf, inCountries } from "../reference/country-filter.js";
import type { RequestContext } from "../request/context.js";

export interface AlertQuery extends CountryFilter {
  box?: Box | undefined;
}

export async function readAirportAlerts(context: RequestContext, query: AlertQuery): Promise<AirportAlert[]> {
  const { box } = query;
  const matches = ({ location, country }: { location?: Point | undefined; country: string }): boolean =>
    inBox(box, location) && inCountries(query, country);
  const countries = faaAirports().flatMap((airport) => (matches(airport) ? airport.country : []));
  const hasUs = [...countriesOf(query), ...countries].some((country) => US_AIRSPACE.includes(country));
  const hasOthers = hubsOutsideUs().some(matches);
  if (!hasUs && !hasOthers)
    context.note(
      aviationweather,
      `No airport in ${box ? (box.circle ? "this circle" : "this box") : countriesOf(query).join(", ")} is watched`,
    );
  else if (!box) {
    const watched = new Set([...US_AIRSPACE, ...hubsOutsideUs().map(({ country }) => country)]);
    const others = countriesOf(query).filter((country) => !watched.has(country));
    if (others.length > 0) context.note(aviationweather, `No airport in ${others.join(", ")} is watched`);
  }

  // Read only providers that cover the area. Otherwise one's empty answer would hide the other's outage.
  const [delays, weather] = await Promise.all([
    hasUs || countries.includes("CA") ? context.read(faaAlerts, null) : undefined,
    hasOthers ? context.read(aviationweatherAlerts, null) : undefined,
  ]);
  const all = [...(delays?.value ?? []), ...(weather?.value ?? [])];
  const alerts = all.filter(matches);
  // The FAA reports on Canadian airports only occasionally, so it does not count as covering them.
  const isCovered = weather?.value || (hasUs && delays?.value);
  if ((hasUs || hasOthers) && !isCovered && alerts.length === 0) throw context.toUnavailableError();

  const noteUnplaced = (among: readonly AirportAlert[], words: string): void => {
    const codes = new Set(among.flatMap(({ location, airportCode }) => (location ? [] : airportCode)));
    if (codes.size > 0) context.note(faa, `${words} their places are not known: ${[...codes].join(", ")}`);
  };
  const leftOut = all.filter((alert) => !matches(alert));
  const withCountry = alerts.filter(({ country }) => country);
  noteUnplaced(leftOut, "Left out, as");
  noteUnplaced(withCountry, "Taken to be in the US, though");
  return sortedBy(alerts, ({ severity = 0, id }) => [-severity, id]);
}
