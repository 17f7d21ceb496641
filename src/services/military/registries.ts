import { create } from "@bufbuild/protobuf";
import {
  type AircraftDetails,
  FlightEnrichmentSchema,
  type MilitaryFlight,
} from "../../../gen/worldmon/military/v1/aircraft_pb.js";
import { isoSecond, MINUTE_MS } from "../../base/time.js";
import { KNOWN_AIRFRAME } from "../../models/aircraft/registry-feed.js";
import { adsbdbAircraft } from "../../providers/adsbdb/index.js";
import { hexdbAircraft } from "../../providers/hexdb/index.js";
import { wingbitsAircraft } from "../../providers/wingbits/index.js";
import type { RequestContext } from "../../request/context.js";

export const REGISTRIES = [wingbitsAircraft, adsbdbAircraft, hexdbAircraft];

const KEY_CHECK_MAX_AGE_MS = 10 * MINUTE_MS;

/** Each registry is asked for what those before it did not give. It is a 503 when none answers at all. */
export async function lookUpAircraft(
  context: RequestContext,
  addresses: readonly string[],
  waitMs: number,
): Promise<Map<string, AircraftDetails>> {
  const wanted = [...new Set(addresses)];
  const found = new Map<string, AircraftDetails>();
  const waitEndsAt = performance.now() + waitMs;
  for (const [index, registry] of REGISTRIES.entries()) {
    // A registry that hangs must leave time for the others.
    const options = { waitMs: (waitEndsAt - performance.now()) / (REGISTRIES.length - index) };
    const missing = wanted.filter((icao24) => !found.has(icao24));
    const readings = await Promise.all(missing.map((icao24) => context.read(registry, icao24, options)));
    for (const { value } of readings) if (value) found.set(value.icao24, value);
    const unknown = missing.filter((_, at) => readings[at]?.value === null);
    if (unknown.length > 0) context.note(registry.provider, `Not in this registry: ${unknown.join(", ")}`);
  }
  if (context.sourceReport.empty) throw context.toUnavailableError();
  return new Map(
    wanted.flatMap((icao24) => (found.has(icao24) ? [[icao24, found.get(icao24) as AircraftDetails]] : [])),
  );
}

/** Adds the airframe's cached registry details, without fetching. */
export async function withRegistryDetails(context: RequestContext, flight: MilitaryFlight): Promise<MilitaryFlight> {
  for (const registry of REGISTRIES) {
    // Bypasses the source report, because a cache miss here is not a failure.
    const { snapshot } = await context.readUnreported(registry, flight.hexCode, { cacheOnly: true });
    if (!snapshot?.value) continue;
    context.report(registry.provider, { fetchedAtMs: snapshot.fetchedAtMs });
    const { manufacturerName, owner, typecode, built } = snapshot.value;
    const year = /\b(?:19|20)\d\d\b/.exec(built)?.[0];
    const enrichment = {
      ...create(FlightEnrichmentSchema, flight.enrichment),
      manufacturer: manufacturerName,
      owner,
      typeCode: flight.aircraftModel || typecode,
      builtYear: year ? Number(year) : undefined,
    };
    return { ...flight, enrichment };
  }
  return flight;
}

export async function enrichmentStatus(context: RequestContext): Promise<{ configured: boolean; status: string }> {
  const { failure, fetchedAtMs } = await context.read(wingbitsAircraft, KNOWN_AIRFRAME, {
    maxAgeMs: KEY_CHECK_MAX_AGE_MS,
  });
  if (!failure)
    return { configured: true, status: `Wingbits accepted the key at ${isoSecond(fetchedAtMs as number)}.` };
  const fallback = "Aircraft details come from the keyless registries.";
  if (failure.kind === "not_configured")
    return { configured: false, status: `Wingbits: ${failure.message}. ${fallback}` };
  if (failure.details.status === 401 || failure.details.status === 403)
    return { configured: false, status: `Wingbits refused the key: it ${failure.message}. ${fallback}` };
  return { configured: true, status: `A key is set, but could not be checked. Wingbits: ${failure.message}.` };
}
