import { create } from "@bufbuild/protobuf";
import type { Position } from "geojson";
import { z } from "zod";
import { type Disaster, DisasterSchema, Disaster_Type as Type } from "../../../gen/worldmon/hazard/v1/disasters_pb.js";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { cornersOf, middleOf, pointGeometry, polygonsGeometry } from "../../feeds/geometry.js";
import { maybeLink, maybeText, newest, readRecords, utcTime } from "../../feeds/records.js";
import { countryAt } from "../../geo/borders.js";
import { simplifyPolygons } from "../../geo/simplify.js";
import { type DisasterType, endAfterQuiet, gdacsId, MAX_AREA_POSITIONS, QUIET_MS } from "../../models/disasters.js";
import { countryByName } from "../../reference/countries.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const nasaEonet = defineProvider({
  id: "nasa-eonet",
  name: "NASA EONET",
  url: "https://eonet.gsfc.nasa.gov",
  attribution: "NASA Earth Observatory Natural Event Tracker (EONET), and each event's source",
  licence: "NASA content is free to use; the terms of what it relays are unconfirmed",
  commercialUse: "unclear",
});

const endpoint: Endpoint = {
  id: "events",
  baseUrl: "https://eonet.gsfc.nasa.gov/api/v3/events",
  timeoutMs: 30 * SECOND_MS,
};

const DAYS = 30;
const TYPES = new Map<string, DisasterType>([
  ["floods", Type.FLOOD],
  ["volcanoes", Type.VOLCANO],
  ["drought", Type.DROUGHT],
]);

const Envelope = z.object({ events: z.array(z.unknown()) });
const Observation = z.object({ date: utcTime, type: z.string(), coordinates: z.unknown() });
const Row = z.object({
  id: z.string().min(1),
  title: maybeText,
  link: maybeLink,
  closed: utcTime.nullish(),
  categories: z.array(z.object({ id: z.string() })),
  sources: z.array(z.object({ id: z.string(), url: maybeLink })),
  geometry: z.tuple([Observation], Observation),
});
type Row = z.infer<typeof Row>;

const Rings = z.array(z.array(z.array(z.number())));

/**
 * Floods relayed from GDACS have latitude first. In case that is mended, the usual order is taken when only it is in
 * range, or only it reaches the country in a title such as "Flood in Slovenia 1104152".
 */
function relayedPolygons(observation: z.infer<typeof Observation>, title: string): Position[][][] {
  const coordinates = Rings.parse(observation.coordinates).map((ring) =>
    ring.map(([latitude, longitude]) => [longitude, latitude]),
  );
  const swapped = polygonsGeometry.safeParse({ type: "Polygon", coordinates }).data;
  if (!swapped) return polygonsGeometry.parse(observation);
  const asGiven = polygonsGeometry.safeParse(observation).data;
  const country = countryByName(/ in (.+) \d+$/.exec(title)?.[1] ?? "");
  const reaches = (polygons: Position[][][]): boolean =>
    cornersOf(polygons).some((corner) => countryAt(corner)?.alpha2 === country?.alpha2);
  return asGiven && country && !reaches(swapped) && reaches(asGiven) ? asGiven : swapped;
}

function endOf({ closed }: Row, type: DisasterType, observedAtMs: number, nowMs: number): bigint {
  if (closed && closed <= nowMs) return BigInt(Math.max(closed, observedAtMs));
  // A flood stays open long after it is over. An eruption or a drought is observed once, however long it lasts.
  return type === Type.FLOOD ? endAfterQuiet(observedAtMs, QUIET_MS[type], nowMs) : 0n;
}

function toDisaster(row: Row, nowMs: number): Disaster | undefined {
  const [type] = row.categories.flatMap(({ id }) => TYPES.get(id) ?? []);
  if (!type) return undefined;
  const [first] = row.geometry;
  const last = row.geometry.at(-1) ?? first;
  const relayed = type === Type.FLOOD ? row.sources.find(({ id }) => id === "GDACS") : undefined;
  const relayedId = /[?&]eventid=(\d+)/.exec(relayed?.url ?? "")?.[1];
  const readPolygons = (): Position[][][] =>
    relayed ? relayedPolygons(last, row.title) : polygonsGeometry.parse(last);
  const polygons = last.type === "Point" ? undefined : readPolygons();
  const location = polygons ? middleOf(polygons) : pointGeometry.parse(last);
  const area = polygons && simplifyPolygons(polygons, MAX_AREA_POSITIONS);
  const places = [...(location ? [location] : []), ...cornersOf(area?.coordinates ?? [])];
  return create(DisasterSchema, {
    id: `${nasaEonet.id}-${row.id}`,
    type,
    title: row.title,
    location,
    countries: [...new Set(places.flatMap((place) => countryAt(place)?.alpha2 ?? []))].sort(),
    startedAt: BigInt(first.date),
    observedAt: BigInt(last.date),
    endedAt: endOf(row, type, last.date, nowMs),
    geometry: area && JSON.stringify(area),
    url: row.sources[0]?.url || row.link,
    relatedIds: relayedId ? [gdacsId("FL", relayedId)] : [],
  });
}

export const eonetDisasters = defineFeed<null, Disaster[]>({
  id: "nasa-eonet/disasters",
  provider: nasaEonet,
  freshForMs: () => 60 * MINUTE_MS,
  maxContentAgeMs: () => 21 * DAY_MS,
  outageIfEmpty: { items: "events", applies: (previous = []) => previous.length >= 5 },
  plausible: { read: [1, 2000] },
  probe: () => null,
  async load(_key, io) {
    const query = { status: "all", days: DAYS, category: [...TYPES.keys()].join(",") };
    const { events } = await io.json({ endpoint, query }, Envelope);
    const disasters = await readRecords(events, Row, (row) => toDisaster(row, io.nowMs));
    return {
      ...disasters,
      dataAtMs: newest(disasters.value, ({ observedAt }) => observedAt),
      note: `EONET has no alert levels and few droughts, and lists only what it observed in the last ${DAYS} days`,
    };
  },
});

export default {
  provider: nasaEonet,
  feeds: [eonetDisasters],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
