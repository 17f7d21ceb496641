import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type Earthquake, EarthquakeSchema } from "../../../gen/worldmon/seismology/v1/seismology_pb.js";
import { SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { latitude, longitude, maybeText, readRecords, utcTime } from "../../feeds/records.js";
import { reportedPoint } from "../../geo/geometry.js";
import { depthKm, loadedWindow, magnitude, type QuakeFeed, quakeWindows, windowQuery } from "../../models/fdsn.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const emsc = defineProvider({
  id: "emsc",
  name: "EMSC SeismicPortal",
  url: "https://www.seismicportal.eu",
  attribution: "EMSC-CSEM, seismicportal.eu",
  licence: "CC BY 4.0",
  commercialUse: "allowed",
});

export const EMSC_STARTS_AT_MS = Date.UTC(1998, 0, 1);

const events: Endpoint = {
  id: "events",
  baseUrl: "https://www.seismicportal.eu/fdsnws/event/1/query",
  timeoutMs: 30 * SECOND_MS,
  maxBytes: 32 * 2 ** 20,
};

// ISC event types: known, suspected, felt and damaging earthquakes. The others are blasts, slides and the like.
const EARTHQUAKE_TYPES = ["ke", "se", "fe", "de", ""];

const Collection = z.object({ features: z.array(z.unknown()) });
const Feature = z.object({
  id: z.string().min(1),
  // The geometry has the depth with the opposite sign, so it is not used.
  properties: z.object({
    time: utcTime,
    lat: latitude,
    lon: longitude,
    depth: depthKm,
    mag: magnitude,
    flynn_region: maybeText,
    evtype: maybeText,
    magtype: maybeText.catch(""),
  }),
});

function toEarthquake({ id, properties }: z.infer<typeof Feature>): Earthquake | undefined {
  if (!EARTHQUAKE_TYPES.includes(properties.evtype)) return undefined;
  return create(EarthquakeSchema, {
    id,
    place: properties.flynn_region,
    magnitude: properties.mag,
    magnitudeType: properties.magtype.toLowerCase() || undefined,
    depthKm: properties.depth,
    location: reportedPoint(properties.lat, properties.lon),
    occurredAt: BigInt(properties.time),
    sourceUrl: `https://www.seismicportal.eu/eventdetails.html?unid=${encodeURIComponent(id)}`,
  });
}

export const emscEarthquakes: QuakeFeed = defineFeed({
  id: "emsc/earthquakes",
  provider: emsc,
  ...quakeWindows,
  async load(window, io) {
    const request = { endpoint: events, query: { format: "json", ...windowQuery(window) } };
    // No match is a 204 with no body.
    const features = await io.fetch(request, async (reply) =>
      reply.status === 204 ? [] : (await reply.json(Collection)).features,
    );
    return loadedWindow(await readRecords(features, Feature, toEarthquake), window, io);
  },
});

export default {
  provider: emsc,
  feeds: [emscEarthquakes],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
