import { z } from "zod";
import { addTo } from "../../base/maps.js";
import { DAY_MS, floorTo, HOUR_MS, isoDate, yearOf } from "../../base/time.js";
import { defineFeed, type Feed, type FeedIo, type Loaded } from "../../feeds/feed.js";
import { utcTime } from "../../feeds/records.js";
import { CLIMATE_ZONES } from "../../reference/climate-zones.js";
import { Failure } from "../../upstream/failure.js";
import type { ProviderModule } from "../module.js";
import { archiveRequest, openMeteo } from "./provider.js";
import { yearlyTemperatures } from "./years.js";

/** By the start of the UTC day. A day with no value is absent. */
export type DailyValues = ReadonlyMap<number, number>;

export interface Weather {
  temperatureC: DailyValues;
  rainMm: DailyValues;
}

/** In the order of CLIMATE_ZONES. Undefined where a zone could not be read. */
export type ZoneWeather = readonly (Weather | undefined)[];

const Place = z.object({
  daily: z
    .object({
      time: z.array(utcTime),
      temperature_2m_mean: z.array(z.number().nullable()),
      precipitation_sum: z.array(z.number().nullable()),
    })
    .refine(({ time, ...columns }) => Object.values(columns).every(({ length }) => length === time.length)),
});

function toWeather(place: unknown): Weather | undefined {
  const daily = Place.safeParse(place).data?.daily;
  if (!daily) return undefined;
  const byDay = (values: (number | null)[]): DailyValues =>
    new Map(values.flatMap((value, index) => (value === null ? [] : [[daily.time[index] as number, value]])));
  return { temperatureC: byDay(daily.temperature_2m_mean), rainMm: byDay(daily.precipitation_sum) };
}

/** The last day for which most zones have both values. */
function lastDayOf(zones: ZoneWeather): number | undefined {
  const days = zones.flatMap((zone) => [...(zone?.temperatureC.keys() ?? [])].filter((day) => zone?.rainMm.has(day)));
  const counts = new Map<number, number>();
  for (const day of days) addTo(counts, day, 1);
  const common = [...counts].filter(([, count]) => count > zones.length / 2).map(([day]) => day);
  return common.length > 0 ? Math.max(...common) : undefined;
}

export interface WeatherSpan {
  zones: ZoneWeather;
  lastDayMs: number;
}

/** With two variables, each place counts as one call for up to 70 days. */
async function loadSpan(firstDayMs: number, endDayMs: number, io: FeedIo): Promise<Loaded<WeatherSpan>> {
  const query = {
    latitude: CLIMATE_ZONES.map(({ location }) => location.latitude).join(),
    longitude: CLIMATE_ZONES.map(({ location }) => location.longitude).join(),
    start_date: isoDate(firstDayMs),
    end_date: isoDate(endDayMs),
    daily: "temperature_2m_mean,precipitation_sum",
  };
  // Places can be told apart only by their position.
  const places = await io.json(
    archiveRequest(io.settings, query, CLIMATE_ZONES.length),
    z.array(z.unknown()).length(CLIMATE_ZONES.length),
  );
  const zones = places.map(toWeather);
  const lastDayMs = lastDayOf(zones);
  if (lastDayMs === undefined) throw new Failure("unreadable", "answered with no weather for most zones");
  const read = zones.filter(Boolean).length;
  return { value: { zones, lastDayMs }, read, dropped: zones.length - read, dataAtMs: lastDayMs };
}

/** The 60 days to yesterday, of which about the last week is still blank. */
export const recentWeather: Feed<null, WeatherSpan> = defineFeed({
  id: "open-meteo/recent",
  provider: openMeteo,
  quotaShare: 0.5,
  freshForMs: () => 6 * HOUR_MS,
  maxContentAgeMs: () => 14 * DAY_MS,
  plausible: {
    read: [20, 100],
    figure: {
      name: "the first zone's hottest day in °C",
      within: [-40, 50],
      of: ({ zones }) => zones[0] && Math.max(...zones[0].temperatureC.values()),
    },
  },
  probe: () => null,
  load(_, io) {
    const todayMs = floorTo(io.nowMs, DAY_MS);
    return loadSpan(todayMs - 60 * DAY_MS, todayMs - DAY_MS, io);
  },
});

/** `month` counts from 0. */
export interface Month {
  year: number;
  month: number;
}

/** A month and the 31 days before it, which hold every 30 days that end in that month. */
export const pastWeather: Feed<Month, WeatherSpan> = defineFeed({
  id: "open-meteo/past",
  provider: openMeteo,
  quotaShare: 0.5,
  freshForMs: () => 14 * DAY_MS,
  keepForMs: 400 * DAY_MS,
  label: ({ year }) => `the baseline year ${year}`,
  plausible: { read: [20, 100] },
  probe: (nowMs) => ({ year: yearOf(nowMs) - 1, month: new Date(nowMs).getUTCMonth() }),
  load: ({ year, month }, io) => loadSpan(Date.UTC(year, month, 1) - 31 * DAY_MS, Date.UTC(year, month + 1, 0), io),
});

export default {
  provider: openMeteo,
  feeds: [pastWeather, recentWeather, yearlyTemperatures],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
