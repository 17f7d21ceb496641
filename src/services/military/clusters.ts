import { create } from "@bufbuild/protobuf";
import {
  MilitaryActivityType as Activity,
  type MilitaryFlight,
  type MilitaryFlightCluster,
  MilitaryFlightClusterSchema,
  MilitaryOperator as Operator,
  MilitaryAircraftType as Type,
} from "../../../gen/worldmon/military/v1/aircraft_pb.js";
import { compareText } from "../../base/order.js";
import { derivedFrom } from "../../feeds/derived.js";
import { countryAt } from "../../geo/borders.js";
import { centroid, type Point } from "../../geo/geometry.js";
import { indexByPosition } from "../../geo/neighbours.js";

const RADIUS_KM = 100;
const MIN_FLIGHTS = 3;

const ACTIVITY_BY_MAJORITY: readonly [Activity, readonly Type[]][] = [
  [Activity.TRANSPORT, [Type.TRANSPORT]],
  [Activity.PATROL, [Type.PATROL, Type.RECONNAISSANCE, Type.AWACS, Type.DRONE]],
  [Activity.EXERCISE, [Type.TRAINER, Type.FIGHTER]],
];

/** For each flight: itself, then the others in the air within the radius. One on the ground has none. */
const neighbourhoodsOf = derivedFrom(([flights]: [readonly MilitaryFlight[]]) => {
  const airborne = flights.filter((flight) => !flight.onGround);
  const within = indexByPosition(airborne, (flight) => flight.location as Point);
  return flights.map((flight) =>
    flight.onGround ? [] : [flight, ...within(flight.location as Point, RADIUS_KM).filter((other) => other !== flight)],
  );
});

/**
 * Groups the flights that `keep` passes, starting from the aircraft with the most neighbours. Unlike single-linkage
 * clustering, this cannot chain a whole coast into one cluster.
 */
export function clustersOf(
  flights: readonly MilitaryFlight[],
  keep: (flight: MilitaryFlight) => boolean,
): MilitaryFlightCluster[] {
  const free = new Set(flights.filter(keep));
  const candidates = neighbourhoodsOf([flights])
    .filter((_, index) => free.has(flights[index] as MilitaryFlight))
    .map((near) => near.filter((flight) => free.has(flight)))
    .sort((a, b) => b.length - a.length);
  const clusters: MilitaryFlightCluster[] = [];
  for (const near of candidates) {
    const members = near.filter((flight) => free.has(flight));
    // The first is the aircraft in the middle, which an earlier cluster may have taken.
    if (members.length < MIN_FLIGHTS || members[0] !== near[0]) continue;
    for (const member of members) free.delete(member);
    clusters.push(toCluster(members.sort((a, b) => compareText(a.id, b.id))));
  }
  return clusters.sort((a, b) => b.flightCount - a.flightCount || compareText(a.id, b.id));
}

function toCluster(flights: MilitaryFlight[]): MilitaryFlightCluster {
  const location = centroid(flights.map((flight) => flight.location as Point)) as Point;
  const isMost = (test: (flight: MilitaryFlight) => boolean): boolean =>
    flights.filter(test).length > flights.length / 2;
  // OTHER stands for many forces, so the names are compared.
  const dominant = flights.find(
    ({ operator = Operator.UNSPECIFIED, enrichment }) =>
      operator && isMost((flight) => flight.enrichment?.operatorName === enrichment?.operatorName),
  );
  const has = (...types: Type[]): boolean =>
    flights.some(({ aircraftType = Type.UNSPECIFIED }) => types.includes(aircraftType));
  const byMajority = ACTIVITY_BY_MAJORITY.find(([, types]) =>
    isMost(({ aircraftType = Type.UNSPECIFIED }) => types.includes(aircraftType)),
  );
  return create(MilitaryFlightClusterSchema, {
    id: `cluster-${flights[0]?.id}`,
    name: `${flights.length} aircraft ${placeOf(location)}`,
    location,
    flightCount: flights.length,
    flights,
    dominantOperator: dominant?.operator,
    activityType: has(Type.TANKER) && has(Type.FIGHTER, Type.BOMBER) ? Activity.DEPLOYMENT : byMajority?.[0],
  });
}

// Coordinates come first: a group off a coast is near a country, and need not be in its airspace.
function placeOf(point: Point): string {
  const latitude = `${Math.abs(point.latitude).toFixed(1)}${point.latitude < 0 ? "S" : "N"}`;
  const longitude = `${Math.abs(point.longitude).toFixed(1)}${point.longitude < 0 ? "W" : "E"}`;
  const country = countryAt(point);
  return `near ${latitude} ${longitude}${country ? ` (${country.name})` : ""}`;
}
