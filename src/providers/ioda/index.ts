import { z } from "zod";
import type { InternetOutage } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { quoted } from "../../base/errors.js";
import { sortedBy } from "../../base/order.js";
import { DAY_MS, floorTo, isoDate, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { isEmptyList } from "../../feeds/empty-rule.js";
import { defineFeed, type FeedIo, type Loaded } from "../../feeds/feed.js";
import { newest, readRecords } from "../../feeds/records.js";
import { type Detection, type Horizon, mergeDetections } from "../../models/outage-detections.js";
import { outagePosition } from "../../models/outages.js";
import { countryByCode } from "../../reference/countries.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const ioda = defineProvider({
  id: "ioda",
  name: "IODA",
  url: "https://ioda.inetintel.cc.gatech.edu",
  attribution: "IODA, Georgia Tech Research Corporation",
  licence: "All rights reserved; no open licence is published",
  commercialUse: "unclear",
});

const events: Endpoint = {
  id: "events",
  baseUrl: "https://api.ioda.inetintel.cc.gatech.edu/v2/outages/events",
  timeoutMs: 45 * SECOND_MS,
  concurrency: 1,
  maxQueue: 20,
};

export const IODA_WINDOW_MS = 16 * DAY_MS;
/** How far past its window an outage is followed. IODA itself looks as far before a window. */
const FOLLOW_MS = 14 * DAY_MS;
const PAGE_ROWS = 2000;
const MAX_PAGES = 5;

/** Outages that began from this time on are in `iodaOutages`, and earlier ones in the windows of `iodaPastOutages`. */
export function iodaRecentFromMs(nowMs: number): number {
  return floorTo(nowMs - FOLLOW_MS, IODA_WINDOW_MS);
}

const Envelope = z.object({ error: z.string().nullish(), data: z.array(z.unknown()).nullable() });
const Event = z.object({
  location: z.string(),
  start: z.int().positive(),
  duration: z.int().nonnegative(),
  datasource: z.string().min(1),
  score: z.number().nonnegative(),
});

function toDetection({ location, start, duration, datasource, score }: z.infer<typeof Event>): Detection | undefined {
  const [kind, code = ""] = location.split("/");
  const country = kind === "country" ? countryByCode(code) : undefined;
  if (!country || duration === 0) return undefined;
  // The score is the drop in percent, summed over minutes.
  const dropPercent = Math.min(score / (duration / 60), 100);
  return {
    country,
    detector: datasource,
    startMs: start * SECOND_MS,
    endMs: (start + duration) * SECOND_MS,
    dropPercent,
  };
}

async function loadOutages(
  fromMs: number,
  horizon: Horizon,
  io: FeedIo<InternetOutage[]>,
): Promise<Loaded<InternetOutage[]>> {
  const range = { from: fromMs / SECOND_MS, until: horizon.untilMs / SECOND_MS };
  const rows: unknown[] = [];
  let isFull = true;
  for (let page = 0; isFull && page < MAX_PAGES; page++) {
    const query = { ...range, entityType: "country", format: "codf", orderBy: "time/desc", limit: PAGE_ROWS, page };
    const { error, data } = await io.json({ endpoint: events, query }, Envelope);
    if (error || !data) throw new Failure("unreadable", `reported an error (${quoted(error ?? "no data")})`);
    rows.push(...data);
    isFull = data.length >= PAGE_ROWS;
  }
  const { value: detections, read, dropped } = await readRecords(rows, Event, toDetection);
  const { outages, unconfirmed } = mergeDetections(detections, horizon);
  return {
    value: sortedBy(outages, outagePosition),
    read,
    dropped,
    dataAtMs: newest(detections, ({ startMs }) => startMs),
    note: `Automatic detections for whole countries${unconfirmed > 0 ? "; drops under 10 %, and those that neither routing nor probing shows, are left out" : ""}`,
    partial: isFull ? `Only the newest ${rows.length} detections since ${isoDate(fromMs)} were read` : undefined,
  };
}

/** The outages of the last 30 days, one for each country and period, latest start first. */
export const iodaOutages = defineFeed<null, InternetOutage[]>({
  id: "ioda/outages",
  provider: ioda,
  freshForMs: () => 10 * MINUTE_MS,
  maxContentAgeMs: () => 14 * DAY_MS,
  plausible: { read: [1, 10_000] },
  probe: () => null,
  outageIfEmpty: { items: "detections", applies: (previous) => !isEmptyList(previous) },
  async load(_, io) {
    const untilMs = floorTo(io.nowMs, SECOND_MS);
    return loadOutages(untilMs - IODA_WINDOW_MS - FOLLOW_MS, { untilMs, isNow: true }, io);
  },
});

/** The outages in and around one window. The key is the window's start, before `iodaRecentFromMs`. */
export const iodaPastOutages = defineFeed<number, InternetOutage[]>({
  id: "ioda/past-outages",
  provider: ioda,
  lookup: true,
  freshForMs: () => 30 * DAY_MS,
  label: (startMs) => `the 16 days from ${isoDate(startMs)}`,
  plausible: { read: [1, 10_000] },
  probe: (nowMs) => iodaRecentFromMs(nowMs) - IODA_WINDOW_MS,
  outageIfEmpty: {
    items: "detections",
    applies: (previous, startMs) => previous?.some(({ detectedAt }) => detectedAt >= startMs) ?? false,
  },
  load: (startMs, io) => loadOutages(startMs, { untilMs: startMs + IODA_WINDOW_MS + FOLLOW_MS, isNow: false }, io),
});

export default {
  provider: ioda,
  feeds: [iodaOutages, iodaPastOutages],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
