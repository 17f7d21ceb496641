import type { Flight, ListFlightsRequest } from "../../../gen/worldmon/aviation/v1/aviation_pb.js";
import { derivedFrom } from "../../feeds/derived.js";
import { type Box, boxOf, inBox } from "../../geo/box.js";
import { distanceKm, type Point, wrapLongitude } from "../../geo/geometry.js";
import { type AircraftTable, flightAt, locationAt } from "../../models/aircraft/traffic.js";
import { adsbLol, adsbLolCircle, CIRCLE_RADIUS_KM } from "../../providers/adsb-lol/index.js";
import { opensky, openskyStates } from "../../providers/opensky/index.js";
import { countryOfAddress } from "../../reference/aircraft-addresses.js";
import { countriesOf, inCountries } from "../../reference/country-filter.js";
import type { Attempt, RequestContext } from "../../request/context.js";
import { type Page, pageSorted } from "../../request/pages.js";

export interface FlightPage {
  flights: Flight[];
  pagination: Page<number>["pagination"];
  snapshotAt: bigint;
}

const rowsOf = derivedFrom(([{ addresses }]: [AircraftTable]) => addresses.map((_, row) => row));

export function listFlights(request: ListFlightsRequest, context: RequestContext): Promise<FlightPage> {
  const box = boxOf(request);
  const isAnyCountry = countriesOf(request).length === 0;
  const pageFrom = (traffic: AircraftTable, attempt: RequestContext): FlightPage => {
    const { items, pagination } = pageSorted(
      attempt,
      rowsOf([traffic]),
      (row) => [traffic.addresses[row] as string, ""],
      (row) =>
        (traffic.callsigns[row] as string).startsWith(request.callsign) &&
        inBox(box, locationAt(traffic, row)) &&
        (isAnyCountry || inCountries(request, countryOfAddress(traffic.addresses[row] as string) ?? "")),
    );
    return { flights: items.map((row) => flightAt(traffic, row)), pagination, snapshotAt: BigInt(traffic.takenAtMs) };
  };
  const attempts: Attempt<FlightPage>[] = [
    {
      provider: opensky,
      answer: async (attempt) => pageFrom((await attempt.need(openskyStates, null)).traffic, attempt),
    },
  ];
  const centre = box && enclosingCircleCentre(box);
  if (centre)
    attempts.push({
      provider: adsbLol,
      answer: async (attempt) => pageFrom(await attempt.need(adsbLolCircle, centre), attempt),
    });
  return context.firstOf(attempts);
}

/** The centre of a circle that holds the whole box, if one does. Whole degrees let nearby views share a fetch. */
function enclosingCircleCentre({ south, north, west, east, circle }: Box): Point | undefined {
  const widthDegrees = east >= west ? east - west : east - west + 360;
  const centre = {
    latitude: Math.round((south + north) / 2),
    longitude: Math.round(wrapLongitude(west + widthDegrees / 2)),
  };
  if (circle) return distanceKm(centre, circle.centre) + circle.radiusKm <= CIRCLE_RADIUS_KM ? centre : undefined;
  const corners = [south, north].flatMap((latitude) => [west, east].map((longitude) => ({ latitude, longitude })));
  return corners.every((corner) => distanceKm(centre, corner) <= CIRCLE_RADIUS_KM) ? centre : undefined;
}
