import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { type AircraftDetails, AircraftDetailsSchema } from "../../../gen/worldmon/military/v1/aircraft_pb.js";
import { DAY_MS } from "../../base/time.js";
import type { Feed, Loaded } from "../../feeds/feed.js";
import { Failure } from "../../upstream/failure.js";

/** Keyed by lower-case address. Null is an airframe that the registry does not know, and is cached too. */
export type RegistryFeed = Feed<string, AircraftDetails | null>;

/** An airliner that every registry knows. */
export const KNOWN_AIRFRAME = "3c6444";

export const registryLookups = {
  lookup: true,
  freshForMs: (): number => DAY_MS,
  label: (icao24: string): string => icao24,
  probe: (): string => KNOWN_AIRFRAME,
  plausible: { read: [1, 1] as const },
};

export function registryEntry(
  asked: string,
  entry: MessageInitShape<typeof AircraftDetailsSchema>,
): Loaded<AircraftDetails | null> {
  if (entry.icao24 !== asked) throw new Failure("unreadable", "answered about another aircraft");
  return { value: create(AircraftDetailsSchema, entry), read: 1 };
}

/** A logo code is the operator's ICAO code, or repeats the type where there is no airline. */
export function operatorCodeOf(logoCode: string, typecode: string): string {
  return /^[A-Z]{3}$/.test(logoCode) && logoCode !== typecode ? logoCode : "";
}
