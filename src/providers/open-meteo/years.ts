import { z } from "zod";
import { addTo } from "../../base/maps.js";
import { round } from "../../base/numbers.js";
import { DAY_MS, yearOf } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { latitude, longitude, maybeNumber, readRecords } from "../../feeds/records.js";
import type { Point } from "../../geo/geometry.js";
import { archiveRequest, openMeteo } from "./provider.js";

/** Satellites inform the reanalysis from this year on. */
export const FIRST_YEAR = 1979;
const CELLS_PER_DEGREE = 4;
const MOST_MISSING_DAYS = 5;
/** With one variable, this many days count as one call. */
const DAYS_PER_CALL = 140;
/** The archive is about a week behind. */
const YEAR_IS_WHOLE_AFTER_MS = 14 * DAY_MS;

export interface PlaceYears extends Point {
  lastYear: number;
}

export interface YearlyTemperatures {
  location: Point;
  elevationM: number | undefined;
  /** Oldest first, and only whole years. */
  years: { year: number; meanTemperatureC: number }[];
}

/** Callers in one grid cell share a fetch. */
export function placeYearsOf(point: Point, nowMs: number): PlaceYears {
  const snap = (degrees: number): number => Math.round(degrees * CELLS_PER_DEGREE) / CELLS_PER_DEGREE;
  return {
    latitude: snap(point.latitude),
    longitude: snap(point.longitude),
    lastYear: yearOf(nowMs - YEAR_IS_WHOLE_AFTER_MS) - 1,
  };
}

const Place = z.object({
  latitude,
  longitude,
  elevation: maybeNumber,
  daily: z
    .object({ time: z.array(z.unknown()), temperature_2m_mean: z.array(z.unknown()) })
    .refine(({ time, temperature_2m_mean }) => time.length === temperature_2m_mean.length),
});
const Day = z.tuple([z.iso.date(), z.number().min(-100).max(60).nullable()]);

function daysIn(firstYear: number, lastYear: number): number {
  return (Date.UTC(lastYear + 1, 0) - Date.UTC(firstYear, 0)) / DAY_MS;
}

function yearlyMeans(days: readonly { year: number; celsius: number }[]): YearlyTemperatures["years"] {
  const totals = new Map<number, number>();
  const counts = new Map<number, number>();
  for (const { year, celsius } of days) {
    addTo(totals, year, celsius);
    addTo(counts, year, 1);
  }
  return [...counts]
    .filter(([year, count]) => count >= daysIn(year, year) - MOST_MISSING_DAYS)
    .map(([year, count]) => ({ year, meanTemperatureC: round((totals.get(year) as number) / count, 2) }))
    .sort((a, b) => a.year - b.year);
}

export const yearlyTemperatures = defineFeed<PlaceYears, YearlyTemperatures>({
  id: "open-meteo/years",
  provider: openMeteo,
  lookup: true,
  quotaShare: 0.5,
  freshForMs: () => 90 * DAY_MS,
  keepForMs: 400 * DAY_MS,
  outageIfEmpty: { items: "whole year of temperatures", isEmpty: ({ years }) => years.length === 0 },
  plausible: {
    read: [16_000, 40_000],
    figure: {
      name: "Berlin's first yearly mean in °C",
      within: [5, 13],
      of: ({ years }) => years[0]?.meanTemperatureC,
    },
  },
  probe: (nowMs) => placeYearsOf({ latitude: 52.5, longitude: 13.4 }, nowMs),
  async load({ lastYear, ...point }, io) {
    const query = {
      ...point,
      start_date: `${FIRST_YEAR}-01-01`,
      end_date: `${lastYear}-12-31`,
      daily: "temperature_2m_mean",
    };
    const cost = Math.ceil(daysIn(FIRST_YEAR, lastYear) / DAYS_PER_CALL);
    const { daily, elevation, ...location } = await io.json(archiveRequest(io.settings, query, cost), Place);
    const rows = daily.time.map((date, index) => [date, daily.temperature_2m_mean[index]]);
    const days = await readRecords(rows, Day, ([date, celsius]) =>
      celsius === null ? undefined : { year: Number(date.slice(0, 4)), celsius },
    );
    const years = yearlyMeans(days.value);
    const last = years.at(-1);
    return {
      ...days,
      value: { location, elevationM: elevation, years },
      dataAtMs: last && Date.UTC(last.year, 11, 31),
      note: "A reanalysis of a grid cell of 0.25 degrees, not a weather station",
    };
  },
});
