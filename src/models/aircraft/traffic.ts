import { create } from "@bufbuild/protobuf";
import { type Flight, FlightSchema } from "../../../gen/worldmon/aviation/v1/aviation_pb.js";
import { compareText } from "../../base/order.js";
import { Slice } from "../../base/slices.js";
import type { Point } from "../../geo/geometry.js";
import { countryOfAddress } from "../../reference/aircraft-addresses.js";
import type { Contact } from "./contact.js";

/** Located aircraft in order of address, by column: the world has about ten thousand. NaN is an unknown measure. */
export interface AircraftTable {
  takenAtMs: number;
  addresses: string[];
  callsigns: string[];
  squawks: string[];
  /** For each aircraft: latitude, longitude, position time, on ground, altitude, heading, speed, climb. */
  measures: Float64Array;
}

const MEASURES = 8;

export async function toAircraftTable(contacts: readonly Contact[], takenAtMs: number): Promise<AircraftTable> {
  const slice = new Slice();
  const byAddress = new Map(contacts.filter(({ fix }) => fix).map((contact) => [contact.icao24, contact]));
  if (slice.spent()) await slice.next();
  const rows = [...byAddress.values()].sort((a, b) => compareText(a.icao24, b.icao24));
  const measures = new Float64Array(rows.length * MEASURES);
  for (const [row, { fix, onGround, altitudeFt, headingDegrees, speedKt, climbFtPerMinute }] of rows.entries()) {
    if (slice.spent()) await slice.next();
    const place = [fix?.latitude, fix?.longitude, fix?.atMs, Number(onGround)];
    const values = [...place, altitudeFt, headingDegrees, speedKt, climbFtPerMinute];
    for (const [column, value] of values.entries()) measures[row * MEASURES + column] = value ?? Number.NaN;
  }
  return {
    takenAtMs,
    addresses: rows.map(({ icao24 }) => icao24),
    callsigns: rows.map(({ callsign }) => callsign),
    squawks: rows.map(({ squawk }) => squawk),
    measures,
  };
}

export function locationAt({ measures }: AircraftTable, row: number): Point {
  return { latitude: measures[row * MEASURES] as number, longitude: measures[row * MEASURES + 1] as number };
}

export function flightAt(traffic: AircraftTable, row: number): Flight {
  const icao24 = traffic.addresses[row] as string;
  const [, , atMs, onGround, altitude, heading, speed, verticalRate] = Array.from(
    traffic.measures.subarray(row * MEASURES, (row + 1) * MEASURES),
    (value) => (Number.isNaN(value) ? undefined : value),
  );
  return create(FlightSchema, {
    icao24,
    callsign: traffic.callsigns[row],
    country: countryOfAddress(icao24),
    location: locationAt(traffic, row),
    altitude,
    heading,
    speed,
    verticalRate,
    onGround: onGround === 1,
    squawk: traffic.squawks[row],
    positionAt: BigInt(atMs as number),
  });
}
