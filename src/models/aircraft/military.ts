import { create } from "@bufbuild/protobuf";
import {
  MilitaryFlight_Confidence as Confidence,
  type MilitaryFlight,
  MilitaryFlightSchema,
  MilitaryAircraftType as Type,
} from "../../../gen/worldmon/military/v1/aircraft_pb.js";
import { type Position, sortedBy } from "../../base/order.js";
import { MINUTE_MS } from "../../base/time.js";
import { countryOfAddress, isMilitaryAddress } from "../../reference/aircraft-addresses.js";
import type { Contact, Fix } from "./contact.js";
import { forceByCallsign, forceByDesignator } from "./operators.js";
import { typeOf } from "./roles.js";

/** The world's military aircraft at one moment. */
export interface MilitarySnapshot {
  takenAtMs: number;
  /** Those with a recent position, in the order of `flightPosition`. */
  flights: MilitaryFlight[];
  /** False when the provider gives no type designators, so that most aircraft types are unknown. */
  hasTypes: boolean;
  /** By address, for every aircraft heard within the longest gap. */
  sightings: Map<string, { firstAtMs: number; lastAtMs: number }>;
}

/** After a longer gap an aircraft counts as a new flight. Allows for one missed refresh of the slowest provider. */
const MAX_GAP_MS = 45 * MINUTE_MS;

const EMERGENCY_BY_SQUAWK = new Map([
  ["7500", "unlawful interference"],
  ["7600", "radio failure"],
  ["7700", "general"],
]);

const RARE_ROLES = new Map<Type | undefined, string>([
  [Type.BOMBER, "Bomber"],
  [Type.AWACS, "Early-warning or command aircraft"],
  [Type.RECONNAISSANCE, "Reconnaissance aircraft"],
  [Type.DRONE, "Drone"],
]);

export const flightPosition = (flight: MilitaryFlight): Position => [flight.hexCode, ""];

/** Undefined when nothing says that the aircraft is military. */
export function confidenceOf({ icao24, callsign, listing }: Contact): Confidence | undefined {
  const byRecord = Number(isMilitaryAddress(icao24)) + Number(listing?.military ?? false);
  const byCallsign = Number(forceByCallsign(callsign, countryOfAddress(icao24)) !== undefined);
  if (byRecord + byCallsign >= 2) return Confidence.HIGH;
  return byRecord ? Confidence.MEDIUM : byCallsign ? Confidence.LOW : undefined;
}

/** `contacts` are the military ones, located or not. */
export function militarySnapshot(
  contacts: readonly Contact[],
  takenAtMs: number,
  previous: MilitarySnapshot | undefined,
): MilitarySnapshot {
  const sightings = new Map(
    [...(previous?.sightings ?? [])].filter(([, { lastAtMs }]) => takenAtMs - lastAtMs <= MAX_GAP_MS),
  );
  const flights: MilitaryFlight[] = [];
  for (const contact of contacts) {
    const { icao24, fix, lastSeenAtMs } = contact;
    const firstAtMs = Math.min(sightings.get(icao24)?.firstAtMs ?? lastSeenAtMs, lastSeenAtMs);
    sightings.set(icao24, { firstAtMs, lastAtMs: lastSeenAtMs });
    if (fix) flights.push(toFlight(contact, fix, firstAtMs));
  }
  const hasTypes = contacts.some(({ listing }) => listing?.designator);
  return { takenAtMs, flights: sortedBy(flights, flightPosition), hasTypes, sightings };
}

function toFlight(contact: Contact, { latitude, longitude, atMs }: Fix, firstSeenAtMs: number): MilitaryFlight {
  const { icao24, callsign, listing } = contact;
  const designator = listing?.designator ?? "";
  const country = countryOfAddress(icao24);
  const confirmedMilitary = isMilitaryAddress(icao24);
  const force = forceByCallsign(callsign, country) ?? forceByDesignator(designator, country, confirmedMilitary);
  const aircraftType = typeOf(contact, country);
  const note = noteOf(contact, aircraftType);
  return create(MilitaryFlightSchema, {
    id: icao24,
    hexCode: icao24,
    callsign,
    registration: listing?.registration,
    aircraftType,
    aircraftModel: designator,
    operator: force?.operator,
    operatorCountry: country,
    location: { latitude, longitude },
    altitude: contact.altitudeFt,
    heading: contact.headingDegrees,
    speed: contact.speedKt,
    verticalRate: contact.climbFtPerMinute,
    onGround: contact.onGround,
    squawk: contact.squawk,
    lastSeenAt: BigInt(contact.lastSeenAtMs),
    firstSeenAt: BigInt(firstSeenAtMs),
    positionAt: BigInt(atMs),
    confidence: confidenceOf(contact) ?? Confidence.MEDIUM,
    isInteresting: note !== "",
    note,
    enrichment: {
      operatorName: force?.name,
      militaryBranch: force?.branch,
      typeCode: designator,
      confirmedMilitary,
    },
  });
}

function noteOf({ emergency, squawk, onGround, listing }: Contact, type: Type | undefined): string {
  const emergencyKind = EMERGENCY_BY_SQUAWK.get(squawk) ?? emergency;
  const role = onGround ? undefined : RARE_ROLES.get(type);
  return [
    emergencyKind && `Signals an emergency (${emergencyKind}).`,
    role && `${role} in the air.`,
    listing?.interesting && "The provider marks this airframe as notable.",
  ]
    .filter(Boolean)
    .join(" ");
}
