import type { YearValue } from "../../models/annual-series.js";
import { type WitsKey, type WitsValue, wits } from "../../providers/wits/index.js";
import { type Attempt, isUnavailable, type RequestContext } from "../../request/context.js";
import type { Provider } from "../../upstream/provider.js";
import { type SeriesQuery, sectorOf } from "./query.js";

export interface SeriesSource<Point> extends Attempt<Point[]> {
  /** For a provider that is read a year at a time: the first year asked for, before which it may have more. */
  firstYearRead?(nowMs: number): number;
}

/**
 * The latest `years` of the first series that has any figure. Providers cover different economies, so one that answers
 * with nothing is skipped like one that fails.
 */
export async function firstSeries<Point extends { year: number }>(
  context: RequestContext,
  attempts: readonly SeriesSource<Point>[],
  years: number,
): Promise<{ points: Point[]; truncated: boolean }> {
  type Series = { points: Point[]; firstYear?: number | undefined };
  const lacking = new Map<Provider, number | undefined>();
  const withFigures = attempts.map(({ provider, answer, firstYearRead }) => ({
    provider,
    async answer(attempt: RequestContext): Promise<Series> {
      const points = await answer(attempt);
      if (points.length > 0) return { points, firstYear: firstYearRead?.(context.nowMs) };
      if (!attempt.sourceReport.degraded) lacking.set(provider, oldestFetchMs(attempt));
      throw attempt.toUnavailableError();
    },
  }));
  if (attempts.length === 0) lacking.set(wits, undefined);
  const { points, firstYear } = await context.firstOf(withFigures).catch((error: unknown): Series => {
    // The reply has a flag for an outage, in place of a 503.
    if (isUnavailable(error)) return { points: [] };
    throw error;
  });
  for (const [provider, fetchedAtMs] of lacking) {
    const note = "It has no figures for this economy, partner and product";
    context.report(provider, { note, fetchedAtMs: points.length > 0 ? undefined : fetchedAtMs });
  }
  const newestYear = Math.max(...points.map(({ year }) => year));
  const kept = points.filter(({ year }) => year > newestYear - years).sort((a, b) => a.year - b.year);
  return { points: kept, truncated: kept.length < points.length || kept.some(({ year }) => year === firstYear) };
}

export function oldestFetchMs(context: RequestContext): number | undefined {
  const times = context.sourceReport
    .sources(false)
    .flatMap(({ fetchedAt }) => (fetchedAt === undefined ? [] : Number(fetchedAt)));
  return times.length > 0 ? Math.min(...times) : undefined;
}

export function byYear(values: readonly YearValue[] | null | undefined, divisor = 1): Map<number, number> {
  return new Map(values?.map(({ year, value }) => [year, value / divisor]));
}

export function witsIndicator(values: readonly WitsValue[] | undefined, wanted: string): WitsValue[] {
  return values?.filter(({ indicator }) => indicator === wanted) ?? [];
}

/** The sector that WITS's figures cover, with a note when it is wider than the chapter asked for. */
export function witsSector(context: RequestContext, { chapter }: SeriesQuery, { product }: WitsKey): string {
  const sector = sectorOf(product);
  if (sector !== sectorOf(chapter)) context.note(wits, `It has no single chapters, so the figures are for ${sector}`);
  return sector;
}

/** Neither reports to WITS under its ISO code. */
export function isInWits({ reporter }: SeriesQuery): boolean {
  return !["TW", "XK"].includes(reporter.alpha2);
}
