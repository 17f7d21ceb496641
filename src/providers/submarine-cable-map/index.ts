import { z } from "zod";
import { DAY_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { readRecords } from "../../feeds/records.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const submarineCableMap = defineProvider({
  id: "submarine-cable-map",
  name: "Submarine Cable Map",
  url: "https://www.submarinecablemap.com",
  attribution: "TeleGeography",
  licence: "CC BY-NC-SA 3.0",
  commercialUse: "forbidden",
});

const BASE_URL = "https://www.submarinecablemap.com/api/v3/cable/";
const routes: Endpoint = { id: "routes", baseUrl: `${BASE_URL}cable-geo.json`, timeoutMs: 30 * SECOND_MS };
const details: Endpoint = { id: "details", baseUrl: BASE_URL, maxBytes: 2 ** 20 };

export interface Cable {
  id: string;
  name: string;
  /** Each is longitude, latitude, longitude, latitude and so on, and none crosses 180 degrees. */
  lines: Float32Array[];
}

const Collection = z.object({ features: z.array(z.unknown()) });
const Vertex = z.tuple([z.number().min(-180.5).max(180.5), z.number().min(-90).max(90)], z.number());
const Feature = z.object({
  properties: z.object({ id: z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u), name: z.string().min(1) }),
  geometry: z.object({ coordinates: z.array(z.array(Vertex)) }),
});

function toCable({ properties, geometry }: z.infer<typeof Feature>): Cable {
  const lines = geometry.coordinates.map((line) => Float32Array.from(line.flatMap((vertex) => vertex.slice(0, 2))));
  return { ...properties, lines };
}

export const cableRoutes = defineFeed<null, Cable[]>({
  id: "submarine-cable-map/routes",
  provider: submarineCableMap,
  compact: true,
  freshForMs: () => 7 * DAY_MS,
  keepForMs: 365 * DAY_MS,
  plausible: { read: [300, 3000] },
  probe: () => null,
  outageIfEmpty: { items: "cables" },
  async load(_, io) {
    const { features } = await io.json({ endpoint: routes }, Collection);
    const { value: parts, read, dropped } = await readRecords(features, Feature, toCable);
    const byId = new Map<string, Cable>();
    for (const part of parts)
      byId.set(part.id, { ...part, lines: [...(byId.get(part.id)?.lines ?? []), ...part.lines] });
    return {
      value: [...byId.values()],
      read,
      dropped,
      note: "Routes are drawn for a map, and can be tens of kilometres off",
    };
  },
});

/** Whether a cable is only planned, which the routes do not say. The key is its id. */
export const cableIsPlanned = defineFeed<string, boolean>({
  id: "submarine-cable-map/planned",
  provider: submarineCableMap,
  freshForMs: () => 7 * DAY_MS,
  label: (id) => id,
  plausible: { read: [1, 1] },
  probe: () => "c-lion1",
  async load(id, io) {
    const cable = await io.json(
      { endpoint: details, path: `${encodeURIComponent(id)}.json` },
      z.object({ is_planned: z.boolean() }),
    );
    return { value: cable.is_planned, read: 1 };
  },
});

export default {
  provider: submarineCableMap,
  feeds: [cableIsPlanned, cableRoutes],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
