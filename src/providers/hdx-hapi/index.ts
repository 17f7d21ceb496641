import { z } from "zod";
import { credential } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, isoDate, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { csvRows } from "../../feeds/csv.js";
import { defineFeed, type FeedIo, type Loaded } from "../../feeds/feed.js";
import { maybeNumber, maybeText, newest, readRecords, utcTime } from "../../feeds/records.js";
import { countryByCode } from "../../reference/countries.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const identifier = credential(
  "HDX_APP_IDENTIFIER",
  "Base64 of `application-name:your@address`, to ask HDX HAPI for one country and not download its yearly file.",
  "https://hapi.humdata.org/docs",
);

export const hdxHapi = defineProvider({
  id: "hdx-hapi",
  name: "HDX Humanitarian API",
  url: "https://hapi.humdata.org",
  attribution: "ACLED, via OCHA HDX HAPI",
  licence: "ACLED's terms of use and attribution policy",
  commercialUse: "unclear",
  settings: [identifier],
  blocksCloudAddresses: { endpoint: "api" },
});

const api: Endpoint = {
  id: "api",
  baseUrl: "https://hapi.humdata.org/api/v2/coordination-context/conflict-events",
  timeoutMs: 30 * SECOND_MS,
  minIntervalMs: SECOND_MS,
  concurrency: 1,
};
const site: Endpoint = {
  id: "files",
  baseUrl: "https://data.humdata.org",
  timeoutMs: 5 * MINUTE_MS,
  maxBytes: 128 * 2 ** 20,
};

const TYPES = ["political_violence", "civilian_targeting", "demonstration"] as const;
const count = maybeNumber.pipe(z.int32().nonnegative().optional());
const Row = z.object({
  location_code: z.string().length(3),
  admin_level: maybeNumber.pipe(z.int()),
  event_type: z.enum(TYPES),
  events: count,
  fatalities: count,
  reference_period_start: utcTime,
  error: maybeText,
});

export interface MonthTotals extends Record<(typeof TYPES)[number], { events: number; fatalities: number }> {
  startMs: number;
  adminLevel: number;
}

/** By alpha-2 code, newest month first. */
export type MonthsByCountry = Map<string, MonthTotals[]>;

/** Adds the rows to `totals`. Countries with a humanitarian plan have district rows only, and no national one. */
async function addRows(
  totals: MonthsByCountry,
  rows: Iterable<unknown> | AsyncIterable<unknown>,
): Promise<{ read: number; dropped: number }> {
  const { read, dropped } = await readRecords(rows, Row, (row) => {
    const alpha2 = countryByCode(row.location_code)?.alpha2;
    // Kosovo's national rows are marked only because HAPI lacks its code.
    if (!alpha2 || row.events === undefined || (row.error && row.admin_level > 0)) return;
    const months = totals.get(alpha2) ?? [];
    totals.set(alpha2, months);
    const { reference_period_start: startMs, admin_level: adminLevel } = row;
    let month = months.find((known) => known.startMs === startMs && known.adminLevel === adminLevel);
    if (!month) {
      const none = () => ({ events: 0, fatalities: 0 });
      month = { startMs, adminLevel, political_violence: none(), civilian_targeting: none(), demonstration: none() };
      months.push(month);
      // Should a month come at two levels, the coarser is found first, and they are never added together.
      months.sort((a, b) => b.startMs - a.startMs || a.adminLevel - b.adminLevel);
    }
    month[row.event_type].events += row.events;
    month[row.event_type].fatalities += row.fatalities ?? 0;
  });
  return { read, dropped };
}

const newestMonthMs = (totals: MonthsByCountry): number | undefined =>
  newest(totals.values(), ([month]) => month?.startMs);

const PAGE_ROWS = 10_000;
const MAX_PAGES = 5;
const Page = z.object({ data: z.array(z.unknown()) });

/** Keyed by alpha-3 code. */
export const hapiCountry = defineFeed<string, MonthsByCountry>({
  id: "hdx-hapi/country",
  provider: hdxHapi,
  needs: [identifier],
  freshForMs: () => 12 * HOUR_MS,
  maxContentAgeMs: () => 150 * DAY_MS,
  plausible: { read: [100, 20_000] },
  probe: () => "UKR",
  async load(alpha3, io) {
    const today = new Date(io.nowMs);
    const query = {
      location_code: alpha3,
      start_date: isoDate(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - 3)),
      output_format: "json",
      limit: PAGE_ROWS,
    };
    const headers = { "x-hdx-hapi-app-identifier": io.settings.get(identifier) };
    const loaded = { value: new Map() as MonthsByCountry, read: 0, dropped: 0 };
    for (let page = 0; page < MAX_PAGES; page++) {
      const { data } = await io.json({ endpoint: api, query: { ...query, offset: page * PAGE_ROWS }, headers }, Page);
      const { read, dropped } = await addRows(loaded.value, data);
      loaded.read += read;
      loaded.dropped += dropped;
      if (data.length < PAGE_ROWS) return { ...loaded, dataAtMs: newestMonthMs(loaded.value) };
    }
    throw new Failure("unreadable", `has more than ${MAX_PAGES * PAGE_ROWS} rows for four months of one country`);
  },
});

const Dataset = z.object({ result: z.object({ resources: z.array(z.object({ url: maybeText })) }) });
const COLUMNS = Object.keys(Row.shape).filter((name) => name !== "error");

/** The paths of the yearly files, newest first. Only the path is taken, so the listing cannot send us elsewhere. */
async function yearlyFiles(io: FeedIo): Promise<string[]> {
  const request = { endpoint: site, path: "/api/3/action/package_show", query: { id: "hdx-hapi-conflict-event" } };
  const { result } = await io.json(request, Dataset);
  return result.resources
    .flatMap(({ url }) => {
      const [, path, year] = /^https:\/\/[^/]+(\/.*_(\d{4})\.csv)$/.exec(url) ?? [];
      return path ? [{ path, year: Number(year) }] : [];
    })
    .sort((a, b) => b.year - a.year)
    .map(({ path }) => path);
}

/** Older files have a second header line of tags. */
async function* withoutTags(rows: AsyncIterable<Record<string, string> | null>): AsyncIterable<unknown> {
  for await (const row of rows) if (!row?.location_code?.startsWith("#")) yield row;
}

export const hapiFile = defineFeed<null, MonthsByCountry>({
  id: "hdx-hapi/file",
  provider: hdxHapi,
  freshForMs: () => DAY_MS,
  keepForMs: 90 * DAY_MS,
  maxContentAgeMs: () => 150 * DAY_MS,
  plausible: { read: [1000, 5_000_000] },
  probe: () => null,
  async load(_, io): Promise<Loaded<MonthsByCountry>> {
    const loaded = { value: new Map() as MonthsByCountry, read: 0, dropped: 0 };
    for (const path of (await yearlyFiles(io)).slice(0, 2)) {
      // Summed separately, because an interrupted download is retried from the start.
      const year = await io.fetch({ endpoint: site, path }, async (reply) => {
        const totals: MonthsByCountry = new Map();
        return { totals, ...(await addRows(totals, withoutTags(csvRows(reply.chunks, COLUMNS)))) };
      });
      for (const [alpha2, months] of year.totals)
        loaded.value.set(alpha2, [...(loaded.value.get(alpha2) ?? []), ...months]);
      loaded.read += year.read;
      loaded.dropped += year.dropped;
      // In January, the last complete month is in the file of the year before.
      if (new Date(newestMonthMs(loaded.value) ?? 0).getUTCMonth() > 0) break;
    }
    if (loaded.value.size === 0) throw new Failure("unreadable", "has no yearly file with figures");
    return { ...loaded, dataAtMs: newestMonthMs(loaded.value) };
  },
});

export default {
  provider: hdxHapi,
  feeds: [hapiCountry, hapiFile],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
