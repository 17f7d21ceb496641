import type { InternetOutage } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { DAY_MS, floorTo, isoDate } from "../../base/time.js";
import type { Box } from "../../geo/box.js";
import { inBoxOrCountry } from "../../geo/country-box.js";
import { outagePosition } from "../../models/outages.js";
import { cloudflareRadar, RADAR_DAYS, radarOutages } from "../../providers/cloudflare-radar/index.js";
import { IODA_WINDOW_MS, ioda, iodaOutages, iodaPastOutages, iodaRecentFromMs } from "../../providers/ioda/index.js";
import { type CountryFilter, inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { type Page, pageOf, pageSorted } from "../../request/pages.js";
import { overlaps, type Range } from "../../request/range.js";
import { mergeProviders } from "./merge.js";

export const OUTAGES_START_AT_MS = Date.UTC(2022, 0, 1);
// IODA serves one window at a time, and each takes seconds.
const MAX_WINDOWS_PER_PAGE = 3;
const NONE: readonly InternetOutage[] = [];

export interface OutageQuery extends CountryFilter {
  range: Range;
  box?: Box | undefined;
}

/** Pages back through IODA's windows. An outage belongs to the window it began in, or else to the range's first. */
export async function pageOutages(context: RequestContext, query: OutageQuery): Promise<Page<InternetOutage>> {
  const { range, box } = query;
  const matches = (outage: InternetOutage): boolean =>
    overlaps(range, outage.detectedAt, outage.endedAt) &&
    inCountries(query, outage.country) &&
    inBoxOrCountry(box, outage.location, outage.country);
  noteCoverage(range, context);
  if (range.endMs < OUTAGES_START_AT_MS || range.startMs > context.nowMs) return pageOf(context, []);

  const recentFromMs = iodaRecentFromMs(context.nowMs);
  const windowOf = (ms: number): number => Math.min(floorTo(ms, IODA_WINDOW_MS), recentFromMs);
  const earliestWindowMs = windowOf(Math.max(range.startMs, OUTAGES_START_AT_MS));
  const { cursor } = context.paging;
  const latestStartMs = Math.min(range.endMs, cursor ? -Number(cursor.after[0]) : range.endMs);
  const confirmed = context.read(radarOutages, null).then(({ value }) => value);
  // If earlier pages came from IODA, continuing without it would end the list early.
  const canUseRadarAlone =
    (!cursor || cursor.via === cloudflareRadar.id) && range.endMs >= context.nowMs - RADAR_DAYS * DAY_MS;

  const found: InternetOutage[] = [];
  let windowMs = Math.max(windowOf(latestStartMs), earliestWindowMs);
  let beforeMs = Number.POSITIVE_INFINITY;
  for (let count = 1; ; count++, beforeMs = windowMs, windowMs -= IODA_WINDOW_MS) {
    const [detected, radar] = await Promise.all([readIodaWindow(context, windowMs, recentFromMs), confirmed]);
    if (!detected && count > 1) return pageOf(context, found, { after: [1 - beforeMs, ""] });
    if (!detected && !(radar && canUseRadarAlone)) throw context.toUnavailableError();
    if (radar && range.startMs < context.nowMs - RADAR_DAYS * DAY_MS)
      context.note(cloudflareRadar, `It covers the last ${RADAR_DAYS} days`);

    // Without IODA, Radar's list is the whole answer.
    const fromMs = detected && windowMs > earliestWindowMs ? windowMs : Number.NEGATIVE_INFINITY;
    const outages = mergeProviders([detected ?? NONE, radar ?? NONE]);
    found.push(
      ...outages.filter((outage) => outage.detectedAt >= fromMs && outage.detectedAt < beforeMs && matches(outage)),
    );
    const page = pageSorted(context, found, outagePosition);
    const last = page.pagination.hasMore ? page.items.at(-1) : undefined;
    if (last && !detected) return pageOf(context, page.items, { after: outagePosition(last), via: cloudflareRadar.id });
    if (last || fromMs === Number.NEGATIVE_INFINITY) return page;
    found.splice(0, found.length, ...page.items);
    if (count === MAX_WINDOWS_PER_PAGE) return pageOf(context, found, { after: [1 - windowMs, ""] });
  }
}

export async function readIodaWindow(
  context: RequestContext,
  windowMs: number,
  recentFromMs: number,
): Promise<readonly InternetOutage[] | undefined> {
  if (windowMs === recentFromMs) return (await context.read(iodaOutages, null)).value;
  const { value: past } = await context.read(iodaPastOutages, windowMs);
  // The last window's longest outages run on into the recent feed, which knows whether they have ended.
  if (windowMs + IODA_WINDOW_MS < recentFromMs || !past?.some(({ endedAt }) => endedAt > recentFromMs)) return past;
  const { value: recent } = await context.read(iodaOutages, null);
  return past.map((outage) => recent?.find(({ id }) => id === outage.id) ?? outage);
}

function noteCoverage({ startMs }: Range, context: RequestContext): void {
  if (startMs < OUTAGES_START_AT_MS) context.note(ioda, `Outages are read back to ${isoDate(OUTAGES_START_AT_MS)}`);
  if (startMs > context.nowMs) context.note(ioda, "The range lies in the future");
}
