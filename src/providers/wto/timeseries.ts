import { z } from "zod";
import { DAY_MS, SECOND_MS, yearOf } from "../../base/time.js";
import { afterItems } from "../../feeds/empty-rule.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { maybeNumber, type Records, readRecords } from "../../feeds/records.js";
import { loadedYears, type YearValue } from "../../models/annual-series.js";
import { Failure } from "../../upstream/failure.js";
import type { Endpoint } from "../../upstream/provider.js";
import { apiKey, keyHeader, wto } from "./provider.js";

const timeseries: Endpoint = {
  id: "timeseries",
  baseUrl: "https://api.wto.org/timeseries/v1/data",
  timeoutMs: 45 * SECOND_MS,
  minIntervalMs: SECOND_MS,
  maxQueue: 30,
};

const TOTAL_TRADE = { unit: "USM", query: { p: "000", pc: "TO" } };
const TARIFF = { unit: "PCT", query: {} };
/** Exports and imports in millions of dollars, and the MFN tariff in percent: of all products, and of one chapter. */
const INDICATORS = { ITS_MTV_AX: TOTAL_TRADE, ITS_MTV_AM: TOTAL_TRADE, TP_A_0010: TARIFF, HS_A_0010: TARIFF };
/** The longest look-back, the year before it, and the years that the newest figure may be late. */
const YEARS_READ = 35;

/** Keys come in PascalCase or camelCase. */
const anyCase = z
  .record(z.string(), z.unknown())
  .transform((row): unknown =>
    Object.fromEntries(Object.entries(row).map(([key, value]) => [key.toLowerCase(), value])),
  );
const Dataset = anyCase.pipe(z.object({ dataset: z.array(z.unknown()) }));

async function readPoints(
  io: FeedIo,
  query: { i: string; r: string; ps?: string; pc?: string },
  unit: string,
  accept: number[] = [],
): Promise<Records<{ year: number | undefined; value: number }>> {
  const format = { fmt: "json", mode: "full", head: "M", lang: 1, max: 500 };
  const rows = await io.fetch(
    { endpoint: timeseries, query: { ...query, ...format }, headers: keyHeader(io), accept },
    async (reply) => (reply.status === 200 ? (await reply.json(Dataset)).dataset : []),
  );
  const Point = z.object({
    indicatorcode: z.literal(query.i),
    reportingeconomycode: z.literal(query.r),
    unitcode: z.literal(unit).optional(),
    year: maybeNumber,
    value: maybeNumber,
  });
  return readRecords(rows, anyCase.pipe(Point), ({ year, value }) =>
    value === undefined ? undefined : { year, value },
  );
}

const common = { provider: wto, needs: [apiKey], lookup: true, keepForMs: 365 * DAY_MS, freshForMs: () => DAY_MS };

export const wtoSeries = defineFeed<
  { indicator: keyof typeof INDICATORS; reporter: string; chapter?: string },
  YearValue[]
>({
  id: "wto/series",
  ...common,
  label: ({ indicator }) => indicator,
  plausible: {
    read: [3, 200],
    figure: { name: "the US mean tariff in percent", within: [1, 60], of: (years) => years[0]?.value },
  },
  probe: () => ({ indicator: "TP_A_0010", reporter: "840" }),
  outageIfEmpty: afterItems("figures"),
  async load({ indicator, reporter, chapter }, io) {
    const { unit, query } = INDICATORS[indicator];
    const ps = `${yearOf(io.nowMs) - YEARS_READ}-${yearOf(io.nowMs)}`;
    // A chapter that it does not know is refused, which means no figures, not an outage.
    const points = await readPoints(
      io,
      { i: indicator, r: reporter, ps, pc: chapter, ...query },
      unit,
      chapter ? [400] : [],
    );
    const value = points.value.flatMap(({ year, value }) => (year === undefined ? [] : { year, value }));
    if (new Set(value.map(({ year }) => year)).size < value.length)
      throw new Failure("unreadable", "answered with several figures for one year");
    return loadedYears({ ...points, value });
  },
});

/** A member's average bound tariff in percent. It has no year, and is refused when asked for with one. */
export const wtoBoundRate = defineFeed<string, number | undefined>({
  id: "wto/bound-rate",
  ...common,
  label: () => "bound rate",
  plausible: {
    read: [1, 200],
    figure: { name: "the US mean bound tariff in percent", within: [1, 60], of: (rate) => rate },
  },
  probe: () => "840",
  outageIfEmpty: {
    items: "rate",
    isEmpty: (rate) => rate === undefined,
    applies: (previous) => previous !== undefined,
  },
  async load(reporter, io) {
    const points = await readPoints(io, { i: "TP_B_0090", r: reporter }, TARIFF.unit);
    return { ...points, value: points.value[0]?.value };
  },
});
