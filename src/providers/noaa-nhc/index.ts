import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type Cyclone, CycloneSchema } from "../../../gen/worldmon/hazard/v1/cyclones_pb.js";
import { DAY_MS, MINUTE_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import {
  latitude,
  longitude,
  maybeLink,
  maybeNumber,
  maybeText,
  newest,
  readRecords,
  utcTime,
} from "../../feeds/records.js";
import { countryAt } from "../../geo/borders.js";
import { categoryOf, KMH_PER_KNOT } from "../../models/cyclones.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const noaaNhc = defineProvider({
  id: "noaa-nhc",
  name: "US National Hurricane Center",
  url: "https://www.nhc.noaa.gov",
  attribution: "NOAA National Hurricane Center",
  licence: "US public domain",
  commercialUse: "allowed",
});

export const NHC_COVERAGE =
  "NHC covers only the North Atlantic and the North Pacific east of 180 degrees, and gives no track or wind area";

const endpoint: Endpoint = { id: "storms", baseUrl: "https://www.nhc.noaa.gov/CurrentStorms.json" };

const CLASSES = new Map([
  ["TD", "Tropical Depression"],
  ["TS", "Tropical Storm"],
  ["HU", "Hurricane"],
  ["TY", "Typhoon"],
  ["STD", "Subtropical Depression"],
  ["STS", "Subtropical Storm"],
]);

const Envelope = z.object({ activeStorms: z.array(z.unknown()) });
// `movementSpeed` is not passed on, as its unit is not confirmed.
const Storm = z.object({
  id: z.string().regex(/^[a-z]{2}\d{6}$/i),
  name: maybeText,
  classification: maybeText,
  intensity: maybeNumber,
  pressure: maybeNumber,
  latitudeNumeric: latitude,
  longitudeNumeric: longitude,
  movementDir: maybeNumber,
  movementSpeed: maybeNumber,
  lastUpdate: utcTime,
  publicAdvisory: z.object({ url: maybeLink }).nullish(),
});

function toCyclone(storm: z.infer<typeof Storm>): Cyclone {
  const location = { latitude: storm.latitudeNumeric, longitude: storm.longitudeNumeric };
  const windKnots = storm.intensity || undefined;
  const country = countryAt(location)?.alpha2;
  return create(CycloneSchema, {
    id: `${noaaNhc.id}-${storm.id.toLowerCase()}`,
    name: storm.name,
    classification: CLASSES.get(storm.classification) ?? storm.classification,
    location,
    observedAt: BigInt(storm.lastUpdate),
    windKnots,
    windKmh: windKnots && Math.round(windKnots * KMH_PER_KNOT),
    category: windKnots && categoryOf(windKnots),
    pressureHpa: storm.pressure || undefined,
    // A storm that stands still has no heading.
    headingDegrees: storm.movementDir === undefined || storm.movementSpeed === 0 ? undefined : storm.movementDir % 360,
    countries: country ? [country] : [],
    url: storm.publicAdvisory?.url,
  });
}

export const nhcCyclones = defineFeed<null, Cyclone[]>({
  id: "noaa-nhc/cyclones",
  provider: noaaNhc,
  freshForMs: () => 10 * MINUTE_MS,
  // With no storm there is no time to judge by.
  maxContentAgeMs: () => DAY_MS,
  plausible: { read: [0, 15] },
  probe: () => null,
  load: (_key, io) =>
    io.fetchIfChanged({ endpoint }, async (reply) => {
      const storms = await readRecords((await reply.json(Envelope)).activeStorms, Storm, toCyclone);
      return { ...storms, dataAtMs: newest(storms.value, ({ observedAt }) => observedAt), note: NHC_COVERAGE };
    }),
});

export default {
  provider: noaaNhc,
  feeds: [nhcCyclones],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
