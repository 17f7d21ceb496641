import { credential } from "../../base/settings.js";
import { DAY_MS, floorTo, HOUR_MS, isoDate, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed, type Feed } from "../../feeds/feed.js";
import type { FireTable } from "../../models/fires/table.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { readFires } from "./rows.js";

const HOST = "https://firms.modaps.eosdis.nasa.gov";

export const firmsKey = credential(
  "FIRMS_MAP_KEY",
  "Unlocks fire detections older than 7 days.",
  `${HOST}/api/map_key/`,
);

export const nasaFirms = defineProvider({
  id: "nasa-firms",
  name: "NASA FIRMS",
  url: HOST,
  attribution: "NASA LANCE FIRMS",
  licence: "NASA open data, with no restriction on use",
  commercialUse: "allowed",
  settings: [firmsKey],
  quotas: () => [{ calls: 5000, perMs: 10 * MINUTE_MS }],
});

export interface Sensor {
  id: string;
  name: string;
  file: string;
  /** The area API's sources: near real time, then the reprocessed archive that replaces it some months on. */
  products: readonly string[];
  startsAtMs: number;
}

// Suomi NPP is left out: its data ended in November 2026.
const NOAA_20: Sensor = {
  id: "noaa-20",
  name: "NOAA-20",
  file: "noaa-20-viirs-c2/csv/J1_VIIRS_C2",
  products: ["VIIRS_NOAA20_NRT", "VIIRS_NOAA20_SP"],
  startsAtMs: Date.UTC(2018, 3, 1),
};
const NOAA_21: Sensor = {
  id: "noaa-21",
  name: "NOAA-21",
  file: "noaa-21-viirs-c2/csv/J2_VIIRS_C2",
  products: ["VIIRS_NOAA21_NRT", "VIIRS_NOAA21_SP"],
  startsAtMs: Date.UTC(2023, 2, 1),
};
const MODIS: Sensor = {
  id: "modis",
  name: "MODIS",
  file: "modis-c6.1/csv/MODIS_C6_1",
  products: ["MODIS_NRT", "MODIS_SP"],
  startsAtMs: Date.UTC(2000, 10, 1),
};
export const SENSORS: readonly Sensor[] = [NOAA_20, NOAA_21, MODIS];

/** A file runs from 00:00 UTC, this many days ago, to now. */
export const DAYS_BY_SPAN = { "24h": 1, "7d": 7 } as const;
export type FileSpan = keyof typeof DAYS_BY_SPAN;

function fileFeed({ id, name, file }: Sensor): Feed<FileSpan, FireTable> {
  const endpoint: Endpoint = {
    id,
    baseUrl: `${HOST}/data/active_fire/${file}`,
    timeoutMs: 240 * SECOND_MS,
    maxBytes: 160 * 2 ** 20,
  };
  return defineFeed({
    id: `nasa-firms/${id}`,
    provider: nasaFirms,
    compact: true,
    // The week's file is read only for days before yesterday, which hardly change.
    freshForMs: (span) => (span === "24h" ? 30 * MINUTE_MS : 12 * HOUR_MS),
    maxContentAgeMs: () => 7 * DAY_MS,
    label: (span) => `${name} ${span} file`,
    plausible: { read: [1000, 1_000_000] },
    probe: (): FileSpan => "24h",
    outageIfEmpty: { items: "detections" },
    load: (span, io) => io.fetchIfChanged({ endpoint, path: `_Global_${span}.csv`, cost: 0 }, readFires),
  });
}

export const noaa20Fires = fileFeed(NOAA_20);
export const noaa21Fires = fileFeed(NOAA_21);
export const modisFires = fileFeed(MODIS);

const area: Endpoint = {
  id: "area",
  baseUrl: `${HOST}/api/area/csv`,
  timeoutMs: 120 * SECOND_MS,
  maxBytes: 64 * 2 ** 20,
  concurrency: 3,
  maxQueue: 12,
};
// FIRMS says only that a large area counts as several transactions. This is our own cautious figure.
const WORLD_DAY_COST = 50;

export interface SensorDay {
  sensor: string;
  dayMs: number;
}

const sensorOf = ({ sensor }: SensorDay): Sensor => SENSORS.find(({ id }) => id === sensor) as Sensor;
const dayLabel = (key: SensorDay): string => `${sensorOf(key).name} on ${isoDate(key.dayMs)}`;

/** A look-up, so that paging through history cannot evict the shared files. */
export const firesOfDay: Feed<SensorDay, FireTable> = defineFeed({
  id: "nasa-firms/day",
  provider: nasaFirms,
  needs: [firmsKey],
  lookup: true,
  compact: true,
  freshForMs: () => 30 * DAY_MS,
  label: dayLabel,
  plausible: { read: [1000, 200_000] },
  probe: (nowMs) => ({ sensor: MODIS.id, dayMs: floorTo(nowMs, DAY_MS) - 10 * DAY_MS }),
  outageIfEmpty: { items: "detections", applies: (previous) => Boolean(previous?.minutes.length) },
  async load(key, io) {
    const mapKey = encodeURIComponent(io.settings.get(firmsKey) ?? "");
    const { products } = sensorOf(key);
    for (let index = 0; ; index++) {
      const path = `/${mapKey}/${products[index]}/world/1/${isoDate(key.dayMs)}`;
      const loaded = await io.fetch({ endpoint: area, path, cost: WORLD_DAY_COST }, readFires);
      if (loaded.read > 0 || loaded.dropped) return loaded;
      if (index < products.length - 1) continue;
      // Sensors have been off for days at a time. Failing here would block paging past such a day.
      return { ...loaded, partial: `It has no detections from ${dayLabel(key)}` };
    }
  },
});

export default {
  provider: nasaFirms,
  feeds: [firesOfDay, modisFires, noaa20Fires, noaa21Fires],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
