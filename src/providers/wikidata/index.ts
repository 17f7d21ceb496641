import { z } from "zod";
import { SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { latitude, longitude, readRecords } from "../../feeds/records.js";
import { reportedPoint } from "../../geo/geometry.js";
import { type BasesFeed, loadedBases, type Site, worldOfBases } from "../../models/military-sites.js";
import type { BaseKind } from "../../reference/base-kinds.js";
import { countryByCode } from "../../reference/countries.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const wikidata = defineProvider({
  id: "wikidata",
  name: "Wikidata",
  url: "https://www.wikidata.org",
  attribution: "Wikidata",
  licence: "CC0",
  commercialUse: "allowed",
  needsContact: true,
});

const sparql: Endpoint = {
  id: "sparql",
  baseUrl: "https://query.wikidata.org/sparql",
  timeoutMs: 75 * SECOND_MS,
  maxBytes: 32 * 2 ** 20,
  concurrency: 1,
  retry: false,
};

// Their subclasses would bring in castles and civil airports.
const KIND_BY_CLASS: Readonly<Record<string, BaseKind>> = {
  Q245016: "base",
  Q695850: "air_base",
  Q1324633: "naval_base",
};
const CLASSES = Object.keys(KIND_BY_CLASS).map((id) => `wd:${id}`);

// P31 instance of, P625 coordinates, P576 dissolved, P582 ended, P17 country, P297 its code, P137 operator.
const QUERY = [
  "SELECT ?item ?itemLabel ?coord ?type ?iso ?operatorLabel ?links WHERE {",
  `VALUES ?type { ${CLASSES.join(" ")} }`,
  "?item wdt:P31 ?type ; wdt:P625 ?coord ; wikibase:sitelinks ?links .",
  "FILTER(?links >= 1)",
  "FILTER NOT EXISTS { ?item wdt:P576 [] }",
  "FILTER NOT EXISTS { ?item wdt:P582 [] }",
  "OPTIONAL { ?item wdt:P17/wdt:P297 ?iso }",
  "OPTIONAL { ?item wdt:P137 ?operator }",
  'SERVICE wikibase:label { bd:serviceParam wikibase:language "en,mul,fr,de,es,ru". }',
  "}",
].join(" ");

const term = z.object({ value: z.string() }).transform(({ value }) => value.trim());
const entityId = term.transform((uri) => uri.slice(uri.lastIndexOf("/") + 1)).pipe(z.string().regex(/^Q\d+$/));
// Wikidata gives the id in place of a missing label, and a URL in place of an unknown value.
const label = term.transform((text) => (/^(?:Q\d+$|https?:)/.test(text) ? "" : text));

const Results = z.object({ results: z.object({ bindings: z.array(z.unknown()) }) });
const Row = z.object({
  item: entityId,
  itemLabel: label,
  coord: term,
  type: entityId,
  iso: term.optional(),
  operatorLabel: label.optional(),
  links: term.transform(Number).pipe(z.int()),
});

function toSite(row: z.infer<typeof Row>): Site | undefined {
  const [, east, north] = /^Point\((\S+) (\S+)\)$/.exec(row.coord) ?? [];
  if (!row.itemLabel || !east) return undefined;
  const point = reportedPoint(latitude.parse(north), longitude.parse(east));
  if (!point) throw new Error("a site with no position");
  return {
    id: row.item,
    name: row.itemLabel,
    point,
    kind: KIND_BY_CLASS[row.type] ?? "base",
    operator: row.operatorLabel ?? "",
    country: countryByCode(row.iso ?? "")?.alpha2,
    tier: row.links >= 20 ? 1 : row.links >= 5 ? 2 : 3,
  };
}

export const wikidataBases: BasesFeed = defineFeed({
  id: "wikidata/bases",
  provider: wikidata,
  ...worldOfBases,
  async load(_key, io) {
    const headers = { accept: "application/sparql-results+json" };
    const { results } = await io.json({ endpoint: sparql, query: { format: "json", query: QUERY }, headers }, Results);
    return loadedBases(await readRecords(results.bindings, Row, toSite));
  },
});

export default {
  provider: wikidata,
  feeds: [wikidataBases],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
