import { z } from "zod";
import { quoted } from "../../base/errors.js";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { latitude, longitude, maybeText, readRecords, utcTime } from "../../feeds/records.js";
import { reportedPoint } from "../../geo/geometry.js";
import { type BasesFeed, loadedBases, type Site, worldOfBases } from "../../models/military-sites.js";
import type { BaseKind } from "../../reference/base-kinds.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const overpass = defineProvider({
  id: "overpass",
  name: "OpenStreetMap, through Overpass",
  url: "https://overpass-api.de",
  attribution: "© OpenStreetMap contributors",
  licence: "ODbL 1.0; the public server asks commercial users to go elsewhere",
  commercialUse: "unclear",
  // It states no number, but asks for few calls, and each of ours is heavy.
  quotas: () => [{ calls: 6, perMs: DAY_MS }],
});

const interpreter: Endpoint = {
  id: "interpreter",
  baseUrl: "https://overpass-api.de/api/interpreter",
  timeoutMs: 330 * SECOND_MS,
  maxBytes: 32 * 2 ** 20,
  concurrency: 1,
  retry: false,
};

const KIND_BY_TAG = new Map<string, BaseKind>([
  ["base", "base"],
  ["naval_base", "naval_base"],
  ["airfield", "air_base"],
  ["barracks", "barracks"],
  ["training_area", "training_area"],
]);
const BASE_KIND_BY_SERVICE = new Map<string, BaseKind>([
  ["navy", "naval_base"],
  ["air_force", "air_base"],
]);

// A Wikidata tag marks a site that is written about, and limits the result to a few thousand.
const QUERY = `[out:json][timeout:300];nwr["military"~"^(${[...KIND_BY_TAG.keys()].join("|")})$"]["name"]["wikidata"];out tags center;`;

const Envelope = z.object({
  osm3s: z.object({ timestamp_osm_base: utcTime }).optional(),
  elements: z.array(z.unknown()),
  remark: maybeText,
});
const Centre = z.object({ lat: latitude, lon: longitude });
const Element = z.looseObject({
  type: z.enum(["node", "way", "relation"]),
  id: z.int(),
  tags: z.object({
    military: z.string(),
    name: z.string().min(1),
    "name:en": maybeText,
    military_service: maybeText,
    operator: maybeText,
    wikidata: maybeText,
  }),
});

function toSite(element: z.infer<typeof Element>): Site {
  const { type, id, tags } = element;
  const { lat, lon } = Centre.parse(element.center ?? element);
  const point = reportedPoint(lat, lon);
  if (!point) throw new Error("a site with no position");
  const byService = tags.military === "base" ? BASE_KIND_BY_SERVICE.get(tags.military_service) : undefined;
  return {
    // A site that is mapped as both a point and an area has one Wikidata id, which joins them.
    id: /^Q\d+$/.test(tags.wikidata) ? tags.wikidata : `${type}/${id}`,
    name: tags["name:en"] || tags.name,
    point,
    kind: byService ?? KIND_BY_TAG.get(tags.military) ?? "base",
    operator: tags.military_service.replaceAll("_", " ") || tags.operator,
  };
}

export const overpassBases: BasesFeed = defineFeed({
  id: "overpass/bases",
  provider: overpass,
  ...worldOfBases,
  retryAfterMs: HOUR_MS,
  maxContentAgeMs: () => 90 * DAY_MS,
  async load(_key, io) {
    const { osm3s, elements, remark } = await io.json({ endpoint: interpreter, form: { data: QUERY } }, Envelope);
    // Running out of time or memory comes with status 200, and whatever was found until then.
    if (remark) throw new Failure("unreadable", `gave up: ${quoted(remark, 120)}`);
    const bases = await loadedBases(await readRecords(elements, Element, toSite));
    const note = `Only named sites that link to Wikidata are read. ${bases.note}`;
    return { ...bases, note, dataAtMs: osm3s?.timestamp_osm_base };
  },
});

export default {
  provider: overpass,
  feeds: [overpassBases],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
