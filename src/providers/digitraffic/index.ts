import { z } from "zod";
import { DAY_MS, floorTo, HOUR_MS, isoSecond, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { VERSION } from "../../base/version.js";
import type { ArchivedState } from "../../feeds/archived-state.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeNumber, newest, readRecords } from "../../feeds/records.js";
import { baselineCodec, emptyBaseline, type TrafficBaseline, updateBaseline } from "../../models/ais/baseline.js";
import { DARK_MS, PRESENT_MS, takeCensus } from "../../models/ais/census.js";
import { positionOf, type VesselPosition } from "../../models/ais/position.js";
import { trafficOf, type VesselTraffic } from "../../models/ais/traffic.js";
import { VesselTable } from "../../models/ais/vessel-table.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const digitraffic = defineProvider({
  id: "digitraffic",
  name: "Fintraffic Digitraffic",
  url: "https://www.digitraffic.fi/en/marine-traffic/",
  attribution: "Source: Fintraffic / digitraffic.fi, license CC 4.0 BY",
  licence: "CC BY 4.0",
  commercialUse: "allowed",
  quotas: () => [{ calls: 60, perMs: MINUTE_MS }],
});

const locations: Endpoint = {
  id: "locations",
  baseUrl: "https://meri.digitraffic.fi/api/ais/v1/locations",
  timeoutMs: 30 * SECOND_MS,
};

const FROZEN_AFTER_MS = 10 * MINUTE_MS;

const Collection = z.object({ features: z.array(z.unknown()) });
const Feature = z.object({
  mmsi: z.int(),
  geometry: z.object({ coordinates: z.tuple([z.number(), z.number()], z.number()) }),
  // `timestamp` is only the second of the minute.
  properties: z.object({
    timestampExternal: z.int().positive(),
    sog: maybeNumber,
    cog: maybeNumber,
    heading: maybeNumber,
    navStat: maybeNumber,
  }),
});

function toPosition({ mmsi, geometry, properties }: z.infer<typeof Feature>): VesselPosition | undefined {
  const [longitude, latitude] = geometry.coordinates;
  return positionOf({
    mmsi,
    latitude,
    longitude,
    heardAtMs: properties.timestampExternal,
    speedKnots: properties.sog,
    courseDegrees: properties.cog,
    headingDegrees: properties.heading,
    navigationalStatus: properties.navStat,
  });
}

function presentAt(atMs: number, positions: readonly VesselPosition[]): Promise<Uint8Array> {
  const table = new VesselTable(positions.length);
  for (const position of positions) table.put(position);
  return table.heardSince(atMs - PRESENT_MS);
}

const archivedBaseline: ArchivedState<TrafficBaseline> = {
  key: "digitraffic/baseline:1",
  codec: baselineCodec,
  initial: emptyBaseline(),
  format1: { key: "feed:digitraffic/traffic:1:null", pick: (value) => (value as { usual: unknown }).usual },
};

/** One reply holds a whole day's last positions. */
export const balticTraffic = defineFeed<null, { traffic: VesselTraffic }>({
  id: "digitraffic/traffic",
  provider: digitraffic,
  freshForMs: () => 2 * MINUTE_MS,
  maxContentAgeMs: () => DAY_MS,
  plausible: { read: [200, 50_000] },
  probe: () => null,
  async load(_, io) {
    const query = { from: floorTo(io.nowMs, HOUR_MS) - DAY_MS };
    const headers = { "accept-encoding": "gzip", "digitraffic-user": `worldmon/${VERSION}` };
    const { features } = await io.json({ endpoint: locations, query, headers }, Collection);
    const { value: positions, read, dropped } = await readRecords(features, Feature, toPosition);
    const dataAtMs = newest(positions, ({ heardAtMs }) => Math.min(heardAtMs, io.nowMs));
    if (dataAtMs === undefined) throw new Failure("unreadable", "gave no vessel that could be read");

    // A frozen feed is counted as of its last position, or every ship would seem to have gone dark.
    const isFrozen = io.nowMs - dataAtMs > FROZEN_AFTER_MS;
    const census = await takeCensus(positions, isFrozen ? dataAtMs : io.nowMs, isFrozen ? DARK_MS - 1 : DAY_MS);
    const baseline = await io.updateState(archivedBaseline, (before) => updateBaseline(before, census));
    return {
      value: { traffic: { ...trafficOf(census, baseline), positions: await presentAt(census.atMs, positions) } },
      read,
      dropped,
      dataAtMs,
      note: "It covers the northern Baltic only (about 57 to 66 N, 17 to 31 E), without fishing vessels. Elsewhere, an empty answer means no coverage",
      partial: isFrozen ? `No position has arrived since ${isoSecond(dataAtMs)}` : undefined,
    };
  },
});

export default {
  provider: digitraffic,
  feeds: [balticTraffic],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
