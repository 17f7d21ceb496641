import { z } from "zod";
import { Disaster_AlertLevel as AlertLevel } from "../../../gen/worldmon/hazard/v1/disasters_pb.js";
import { DAY_MS, isoDate, SECOND_MS } from "../../base/time.js";
import type { FeedIo, Loaded } from "../../feeds/feed.js";
import { pointGeometry } from "../../feeds/geometry.js";
import { maybeLink, maybeNumber, maybeText, newest, readRecords, utcTime } from "../../feeds/records.js";
import { gdacsId } from "../../models/disasters.js";
import { countryByCode } from "../../reference/countries.js";
import type { Endpoint } from "../../upstream/provider.js";
import { API_URL, type Episode, type EventType } from "./provider.js";

const endpoint: Endpoint = {
  id: "search",
  baseUrl: `${API_URL}/events/geteventlist/SEARCH`,
  timeoutMs: 30 * SECOND_MS,
};

const PAGE_SIZE = 100;
const MAX_PAGES = 10;

const LEVELS = new Map([
  ["green", AlertLevel.GREEN],
  ["orange", AlertLevel.ORANGE],
  ["red", AlertLevel.RED],
]);
const alertLevel = maybeText.transform((text) => LEVELS.get(text.toLowerCase()));

const Collection = z.object({ features: z.array(z.unknown()) });
const Outline = z.object({
  properties: z.object({ Class: z.string().regex(/^(?!Point_Centroid$)(Point|Poly|Line)_/) }),
});
const Feature = z.object({
  geometry: pointGeometry,
  properties: z.object({
    eventtype: z.string().length(2),
    eventid: z.int(),
    episodeid: z.int(),
    eventname: maybeText,
    name: maybeText.transform((text) => text.replace(/\s+/g, " ").replace(/,$/, "")),
    alertlevel: alertLevel,
    episodealertlevel: alertLevel,
    fromdate: utcTime,
    todate: utcTime,
    datemodified: utcTime.optional().catch(undefined),
    country: maybeText,
    iso3: maybeText,
    affectedcountries: z.array(z.object({ iso3: maybeText })).nullish(),
    url: z.object({ report: maybeLink }),
    severitydata: z.object({ severity: maybeNumber, severitytext: maybeText, severityunit: maybeText }),
  }),
});
export type Feature = z.infer<typeof Feature>;

/** A record, and the episode whose shapes go with it. */
export interface Listed<Item> {
  record: Item;
  episode: Episode;
}

/** The events of one type that have had data in the last `days`. */
export async function search<Item>(
  io: Pick<FeedIo, "fetch" | "nowMs">,
  type: EventType,
  days: number,
  toRecord: (feature: Feature) => Item,
): Promise<Loaded<Listed<Item>[]>> {
  const query = {
    eventlist: type,
    alertlevel: "Green;Orange;Red",
    fromDate: isoDate(io.nowMs - days * DAY_MS),
    toDate: isoDate(io.nowMs + DAY_MS),
    pagesize: PAGE_SIZE,
  };
  const rows: unknown[] = [];
  let hasMore = true;
  for (let pagenumber = 1; hasMore && pagenumber <= MAX_PAGES; pagenumber++) {
    const page = await io.fetch({ endpoint, query: { ...query, pagenumber } }, async (reply) =>
      reply.status === 204 ? [] : (await reply.json(Collection)).features,
    );
    // An event's shapes repeat its properties.
    rows.push(...page.filter((row) => !Outline.safeParse(row).success));
    hasMore = page.length >= PAGE_SIZE;
  }
  const { value, ...counts } = await readRecords(rows, Feature, (row) =>
    row.properties.eventtype === type ? row : undefined,
  );
  // A new event pushes the last of one page on to the next.
  const features = [...new Map(value.map((feature) => [feature.properties.eventid, feature])).values()];
  return {
    ...counts,
    value: features.map((feature) => ({
      record: toRecord(feature),
      episode: { type, eventId: feature.properties.eventid, episodeId: feature.properties.episodeid },
    })),
    dataAtMs: newest(features, ({ properties }) => properties.datemodified),
    ...(hasMore && { partial: `Only its newest ${MAX_PAGES * PAGE_SIZE} events were read` }),
  };
}

/** What disasters and cyclones have in common. */
export function commonFields({ geometry, properties }: Feature) {
  const codes = [properties.iso3, ...(properties.affectedcountries ?? []).map(({ iso3 }) => iso3)];
  return {
    id: gdacsId(properties.eventtype, properties.eventid),
    location: geometry,
    alertLevel: properties.alertlevel,
    currentAlertLevel: properties.episodealertlevel,
    countries: [...new Set(codes.flatMap((code) => countryByCode(code)?.alpha2 ?? []))].sort(),
    startedAt: BigInt(properties.fromdate),
    observedAt: BigInt(properties.todate),
    url: properties.url.report,
  };
}

/** An unknown size is sent as 0, or with no unit. */
export function sizeIn(unit: string, { properties: { severitydata } }: Feature): number | undefined {
  return (severitydata.severityunit === unit && severitydata.severity) || undefined;
}
