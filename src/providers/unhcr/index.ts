import { z } from "zod";
import type { DisplacementSummary } from "../../../gen/worldmon/displacement/v1/displacement_pb.js";
import { DAY_MS, SECOND_MS, yearOf } from "../../base/time.js";
import { defineFeed, type FeedIo, type Loaded } from "../../feeds/feed.js";
import { type Records, readRecords } from "../../feeds/records.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { Pair, summarise, unlistedCodes } from "./pairs.js";

export const unhcr = defineProvider({
  id: "unhcr",
  name: "UNHCR Refugee Population Statistics",
  url: "https://www.unhcr.org/refugee-statistics",
  attribution: "UNHCR Refugee Population Statistics Database",
  licence: "CC BY 4.0",
  commercialUse: "allowed",
});

const population: Endpoint = {
  id: "population",
  baseUrl: "https://api.unhcr.org/population/v1/population/",
  timeoutMs: 45 * SECOND_MS,
  concurrency: 2,
};

export const UNHCR_FIRST_YEAR = 1951;
/** A year's figures appear in the next June, so one this far back is empty only by a fault. */
const MAX_YEARS_LATE = 2;
/** If publication is later still, an older year is served, and the reply names it. */
const YEARS_SEARCHED = 5;
const MAX_PAGES = 5;

const Page = z.object({ maxPages: z.coerce.number().catch(1), items: z.array(z.unknown()) });

async function pairsOf(year: number, io: FeedIo): Promise<Records<Pair>> {
  const rows: unknown[][] = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const query = { year, coo_all: true, coa_all: true, limit: 10_000, page };
    const { maxPages, items } = await io.json({ endpoint: population, query }, Page);
    // Totals from only some pages would be mistaken for world totals.
    if (maxPages > MAX_PAGES) throw new Failure("unreadable", `answered with ${maxPages} pages for one year`);
    if (page > 1 && items.length === 0) throw new Failure("unreadable", `page ${page} of ${pages} was empty`);
    pages = Math.max(pages, maxPages);
    rows.push(items);
  }
  // UNHCR ignores a parameter that it does not know, so the year is checked here.
  return readRecords(rows.flat(), Pair, (pair) => (pair.year === year ? pair : undefined));
}

async function loaded(year: number, pairs: Records<Pair>, nowMs: number): Promise<Loaded<DisplacementSummary>> {
  // Mid-year figures appear in about November, and the final ones replace them in the next June.
  const isInterim = nowMs < Date.UTC(year + 1, 6, 1);
  const label = isInterim ? `Interim figures for ${year}, as of 30 June` : `Year-end figures for ${year}`;
  const unlisted = unlistedCodes(pairs.value).join(", ");
  const gap = unlisted && `. In the totals but not listed, as they have no ISO country code: ${unlisted}`;
  return {
    ...pairs,
    value: await summarise(year, pairs.value),
    dataAtMs: isInterim ? Date.UTC(year, 5, 30) : Date.UTC(year, 11, 31),
    note: `${label}, without Palestine refugees under UNRWA's mandate${gap}`,
    partial: pairs.dropped > 0 ? "The totals lack the unreadable records" : undefined,
  };
}

/** The key is a year, or null for the latest. A recent year that has no figures yet is undefined. */
export const unhcrDisplacement = defineFeed<number | null, DisplacementSummary | undefined>({
  id: "unhcr/displacement",
  provider: unhcr,
  keepForMs: 365 * DAY_MS,
  freshForMs: () => DAY_MS,
  maxContentAgeMs: (year) => (year === null ? 2 * 365 * DAY_MS : undefined),
  plausible: {
    read: [2000, 20_000],
    figure: { name: "the world's displaced", within: [3e7, 4e8], of: (summary) => summary?.globalTotals?.total },
  },
  probe: () => null,
  async load(asked, io) {
    const thisYear = yearOf(io.nowMs);
    const oldest = asked ?? Math.max(thisYear - YEARS_SEARCHED, io.previous?.year ?? 0);
    for (let year = asked ?? thisYear; year >= oldest; year--) {
      const pairs = await pairsOf(year, io);
      if (pairs.value.length > 0 || pairs.dropped > 0) return loaded(year, pairs, io.nowMs);
    }
    if (io.previous || oldest <= thisYear - MAX_YEARS_LATE)
      throw new Failure("unreadable", `answered with no figures for ${oldest}`);
    return { value: undefined, read: 0, note: `It has no figures for ${asked} yet` };
  },
});

export default {
  provider: unhcr,
  feeds: [unhcrDisplacement],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
