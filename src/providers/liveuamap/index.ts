import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type IranEvent, IranEventSchema } from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { newestFirst, sortedBy } from "../../base/order.js";
import { credential, type Setting } from "../../base/settings.js";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { plainTextReader } from "../../feeds/markup.js";
import { latitude, longitude, maybeLink, maybeNumber, maybeText, newest, readRecords } from "../../feeds/records.js";
import { reportedPoint } from "../../geo/geometry.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const apiKey = credential(
  "LIVEUAMAP_API_KEY",
  "A paid key, for edited reports from Iran.",
  "https://liveuamap.com/promo/api",
);
const region: Setting<number> = {
  name: "WORLDMON_LIVEUAMAP_REGION",
  about: "Liveuamap's number for its Iran map, should it no longer be 66.",
  schema: z.coerce.number().int().nonnegative().default(66),
};

export const liveuamap = defineProvider({
  id: "liveuamap",
  name: "Liveuamap",
  url: "https://iran.liveuamap.com",
  attribution: "Liveuamap, liveuamap.com",
  licence: "The terms of your API subscription",
  commercialUse: "with-credential",
  settings: [apiKey, region],
  quotas: () => [{ calls: 200, perMs: DAY_MS }],
  blocksCloudAddresses: true,
});

const api: Endpoint = { id: "api", baseUrl: "https://a.liveuamap.com/api", retry: false };

const Reply = z.union([
  z.object({ success: z.literal(false), message: maybeText }),
  z.object({ venues: z.array(z.unknown()) }),
]);
const Venue = z.object({
  id: maybeNumber.pipe(z.int()),
  name: z.string(),
  svimg: maybeText,
  link: maybeLink,
  source: maybeLink,
  lat: latitude,
  lng: longitude,
  location: maybeText,
  timestamp: maybeNumber.pipe(z.int().positive()),
});

// Liveuamap does not list its icons, so one that is not matched here gets no severity.
const SEVERITIES: readonly [severity: string, categories: RegExp][] = [
  ["high", /^(bomb|explo|rocket|missile|artillery|dead|mass_violence)/],
  ["medium", /^(fight|assault|ak$|gun|drone|fire)/],
  ["low", /^(speech|protest|rally|posture)/],
];

/** Covers Liveuamap's categories and those of the GDELT fallback. */
export function categorySeverity(category: string): string {
  return SEVERITIES.find(([, categories]) => categories.test(category))?.[0] ?? "";
}

export const liveuamapIran = defineFeed<null, IranEvent[]>({
  id: "liveuamap/iran",
  provider: liveuamap,
  needs: [apiKey],
  // At most 160 of the smallest plan's 200 calls a day.
  freshForMs: () => 10 * MINUTE_MS,
  retryAfterMs: 10 * MINUTE_MS,
  maxContentAgeMs: () => 14 * DAY_MS,
  plausible: { read: [5, 500] },
  probe: () => null,
  outageIfEmpty: { items: "events" },
  async load(_, io) {
    const time = Math.floor(io.nowMs / SECOND_MS);
    const query = { a: "mpts", resid: io.settings.get(region), time, count: 100, key: io.settings.get(apiKey) };
    const reply = await io.json({ endpoint: api, query }, Reply);
    if (!("venues" in reply)) throw new Failure("refused", `refused the request (${reply.message})`);
    const plainText = await plainTextReader();
    // The text has entities but no markup, so "<" is escaped to keep it literal.
    const decoded = (text: string): string => plainText(text.replaceAll("<", "&lt;"));
    const records = await readRecords(reply.venues, Venue, (venue) => {
      if (!reportedPoint(venue.lat, venue.lng)) throw new Error("an event with no position");
      const category = venue.svimg.replace(/-.*/, "").toLowerCase();
      return create(IranEventSchema, {
        id: String(venue.id),
        title: decoded(venue.name),
        category,
        sourceUrl: venue.link || venue.source,
        latitude: venue.lat,
        longitude: venue.lng,
        locationName: decoded(venue.location),
        timestamp: BigInt(venue.timestamp * SECOND_MS),
        severity: categorySeverity(category),
      });
    });
    const value = sortedBy(records.value, ({ timestamp, id }) => newestFirst(timestamp, id));
    return { ...records, value, dataAtMs: newest(value, ({ timestamp }) => timestamp) };
  },
});

export default {
  provider: liveuamap,
  feeds: [liveuamapIran],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
