import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import {
  Earthquake_AlertLevel as AlertLevel,
  type Earthquake,
  EarthquakeSchema,
} from "../../../gen/worldmon/seismology/v1/seismology_pb.js";
import { SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { latitude, longitude, maybeLink, maybeText, readRecords } from "../../feeds/records.js";
import { reportedPoint } from "../../geo/geometry.js";
import { depthKm, loadedWindow, magnitude, type QuakeFeed, quakeWindows, windowQuery } from "../../models/fdsn.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const usgs = defineProvider({
  id: "usgs",
  name: "USGS earthquake catalogue",
  url: "https://earthquake.usgs.gov",
  attribution: "U.S. Geological Survey",
  licence: "US public domain",
  commercialUse: "allowed",
});

const events: Endpoint = {
  id: "events",
  baseUrl: "https://earthquake.usgs.gov/fdsnws/event/1/query",
  timeoutMs: 30 * SECOND_MS,
  maxBytes: 32 * 2 ** 20,
};

const ALERT_LEVELS = new Map([
  ["green", AlertLevel.GREEN],
  ["yellow", AlertLevel.YELLOW],
  ["orange", AlertLevel.ORANGE],
  ["red", AlertLevel.RED],
]);

const Collection = z.object({ features: z.array(z.unknown()) });
const Feature = z.object({
  id: z.string().min(1),
  properties: z.object({
    time: z.int(),
    type: maybeText,
    ids: maybeText.catch(""),
    mag: magnitude,
    place: maybeText,
    url: maybeLink,
    alert: maybeText.catch(""),
    // The scale starts at 1, and USGS writes 0 where it has no estimate.
    mmi: z.number().min(1).max(12).optional().catch(undefined),
    tsunami: z.literal([0, 1]).optional().catch(undefined),
    magType: maybeText.catch(""),
  }),
  geometry: z.object({ coordinates: z.tuple([longitude, latitude, depthKm]) }),
});

function toEarthquake({ id, properties, geometry }: z.infer<typeof Feature>): Earthquake | undefined {
  if (properties.type && properties.type !== "earthquake") return undefined;
  const [longitude, latitude, depthKm] = geometry.coordinates;
  return create(EarthquakeSchema, {
    id,
    place: properties.place,
    magnitude: properties.mag,
    depthKm,
    location: reportedPoint(latitude, longitude),
    occurredAt: BigInt(properties.time),
    sourceUrl: properties.url,
    alertLevel: ALERT_LEVELS.get(properties.alert),
    mmi: properties.mmi,
    tsunamiFlag: properties.tsunami === undefined ? undefined : properties.tsunami === 1,
    magnitudeType: properties.magType.toLowerCase() || undefined,
  });
}

export const usgsEarthquakes: QuakeFeed = defineFeed({
  id: "usgs/earthquakes",
  provider: usgs,
  ...quakeWindows,
  async load(window, io) {
    const query = { format: "geojson", ...windowQuery(window), eventtype: "earthquake" };
    const { features } = await io.json({ endpoint: events, query }, Collection);
    // An event's id changes when another network's solution takes over. `ids` has all that it has had.
    const aliases = new Map<string, string>();
    const records = await readRecords(features, Feature, (feature) => {
      for (const id of feature.properties.ids.split(",")) if (id && id !== feature.id) aliases.set(id, feature.id);
      return toEarthquake(feature);
    });
    return loadedWindow(records, window, io, aliases);
  },
});

export default {
  provider: usgs,
  feeds: [usgsEarthquakes],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
