import { z } from "zod";
import { WeatherAlert_ShapePrecision as Precision } from "../../../gen/worldmon/hazard/v1/weather_pb.js";
import { HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { newest, readRecords } from "../../feeds/records.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { type Hazard, hazardsOf } from "./hazards.js";
import { Feature, type Message, messageOf, messagesInForce } from "./message.js";
import { GEOJSON, zoneOutlines } from "./zones.js";

export const nwsAlerts = defineProvider({
  id: "nws-alerts",
  name: "US National Weather Service alerts",
  url: "https://www.weather.gov",
  attribution: "NOAA National Weather Service",
  licence: "US public domain",
  commercialUse: "allowed",
});

export const NWS_COVERAGE = "Weather alerts are known only for the United States, its territories and its waters";

const active: Endpoint = { id: "alerts", baseUrl: "https://api.weather.gov/alerts/active" };

const Envelope = z.object({ features: z.array(z.unknown()) });

/** The zones of the worst alerts come first. */
function zonesNeeded(messages: readonly Message[]): string[] {
  const shapeless = messages.filter(({ rings }) => rings.length === 0);
  shapeless.sort((a, b) => (b.severity ?? 0) - (a.severity ?? 0));
  return [...new Set(shapeless.flatMap(({ zonePaths }) => zonePaths))];
}

function noteOn(hazards: readonly Hazard[]): string {
  const coarse = hazards.filter(({ alert }) => alert.shapePrecision === Precision.REGION).length;
  if (coarse === 0) return NWS_COVERAGE;
  return `${NWS_COVERAGE}. Zones' shapes are not all known yet, so ${coarse} of ${hazards.length} alerts match a whole state or sea area`;
}

export const nwsHazards = defineFeed<null, Hazard[]>({
  id: "nws-alerts/hazards",
  provider: nwsAlerts,
  keepForMs: 12 * HOUR_MS,
  freshForMs: () => 2 * MINUTE_MS,
  maxContentAgeMs: () => 6 * HOUR_MS,
  // The country has hundreds of alerts on a quiet day, and they do not all end at once.
  outageIfEmpty: { items: "alerts", applies: (previous) => !!previous?.length },
  plausible: { read: [5, 10_000] },
  probe: () => null,
  async load(_key, io) {
    const { features } = await io.json({ endpoint: active, query: { status: "actual" }, headers: GEOJSON }, Envelope);
    const records = await readRecords(features, Feature, messageOf);
    const messages = messagesInForce(records.value);
    const outlines = await zoneOutlines(zonesNeeded(messages), io);
    const value = hazardsOf(messages, outlines, io.previous ?? [], io.nowMs);
    return { ...records, value, dataAtMs: newest(records.value, ({ sent }) => sent), note: noteOn(value) };
  },
});

export default {
  provider: nwsAlerts,
  feeds: [nwsHazards],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
