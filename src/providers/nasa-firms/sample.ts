import { DAY_MS, floorTo, HOUR_MS, isoDate, MINUTE_MS, parseUtc } from "../../base/time.js";
import { noise, pick, type Sample, text } from "../../sandbox/sample.js";

const REGIONS: [latitude: number, longitude: number][] = [
  [-11, 24], // Zambia and Angola
  [7.5, 27], // South Sudan
  [10, -5], // West Africa
  [-10, -55], // Mato Grosso
  [-18, -61], // Bolivia
  [39.5, -120], // Sierra Nevada
  [57, -115], // Alberta
  [40, -5], // Spain
  [61, 125], // Yakutia
  [29.5, 76], // Punjab and Haryana
  [19.5, 100], // northern Thailand
  [-16, 133], // Northern Territory
];
const PIXELS_PER_PASS = 5;

/** Each satellite's code and the local hour of its daytime pass. It passes again 12 hours later. */
const PASSES: Record<string, [code: string, areaCode: string, localHour: number][]> = {
  noaa20: [["N20", "N20", 13.5]],
  noaa21: [["N21", "N21", 12.7]],
  modis: [
    ["T", "Terra", 10.5],
    ["A", "Aqua", 14],
  ],
};

/** Each day a fire starts in the next region, and burns for four days. 0 when the region has none. */
function burningFor(dayMs: number, latitude: number): number {
  const region = REGIONS.findIndex(([own]) => own === latitude);
  const days = ((dayMs / DAY_MS + region) % REGIONS.length) + 1;
  return days <= 4 ? days : 0;
}

function csv(sensor: string, fromMs: number, untilMs: number, isArea: boolean): string {
  const isModis = sensor === "modis";
  const [bright, background] = isModis ? ["brightness", "bright_t31"] : ["bright_ti4", "bright_ti5"];
  const lines = [
    `latitude,longitude,${bright},scan,track,acq_date,acq_time,satellite,${isArea ? "instrument," : ""}confidence,version,${background},frp,daynight`,
  ];
  for (let dayMs = fromMs; dayMs < untilMs; dayMs += DAY_MS) {
    for (const [code, areaCode, localHour] of PASSES[sensor] ?? []) {
      for (const [latitude, longitude] of REGIONS) {
        const burnsForDays = burningFor(dayMs, latitude);
        for (let pixel = 0; pixel < 2 * PIXELS_PER_PASS; pixel++) {
          const isNight = pixel >= PIXELS_PER_PASS;
          const hours = (localHour + (isNight ? 12 : 0) - longitude / 15 + 24) % 24;
          const atMs = floorTo(dayMs + hours * HOUR_MS, MINUTE_MS);
          if (atMs >= untilMs) continue;
          const seeds = [dayMs, code, latitude, pixel];
          const time = new Date(atMs).toISOString().slice(11, 16).replace(":", "");
          const word = pick(["low", "nominal", "nominal", "nominal", "high"], "sure", ...seeds);
          const heat = noise("heat", ...seeds);
          // A fire spreads from day to day. Without one, the pixels are scattered over the region.
          const offset = (axis: string): number =>
            burnsForDays
              ? noise(axis, dayMs / DAY_MS - burnsForDays) * 2 - 1 + noise(axis, ...seeds) * 0.02 * burnsForDays
              : noise(axis, ...seeds) * 4 - 2;
          const cells = [
            (latitude + offset("lat")).toFixed(5),
            (longitude + offset("lon")).toFixed(5),
            (300 + heat * 67).toFixed(2),
            isModis ? "1.1,1.0" : "0.41,0.38",
            isoDate(atMs),
            isArea ? `${Number(time)},${areaCode},${isModis ? "MODIS" : "VIIRS"}` : `${time},${code}`,
            isModis ? Math.floor(heat * 101) : isArea ? word.charAt(0) : word,
            isModis ? "6.1NRT" : "2.0NRT",
            (285 + heat * 20).toFixed(2),
            (0.5 + heat ** 4 * 180 * (1 + burnsForDays)).toFixed(2),
            isNight ? "N" : "D",
          ];
          lines.push(cells.join());
        }
      }
    }
  }
  return `${lines.join("\n")}\n`;
}

export const sample: Sample = {
  hosts: ["firms.modaps.eosdis.nasa.gov"],
  answer({ url: { pathname }, nowMs }) {
    const sensor = /noaa2[01]|modis/.exec(pathname.toLowerCase().replace("noaa-", "noaa"))?.[0];
    const [, span] = /_Global_(24h|7d)\.csv$/.exec(pathname) ?? [];
    const dayMs = parseUtc(/\/world\/1\/(.+)$/.exec(pathname)?.[1] ?? "");
    if (!sensor) return undefined;
    if (dayMs !== undefined) return text(csv(sensor, dayMs, Math.min(dayMs + DAY_MS, nowMs), true), "text/csv");
    const fromMs = floorTo(nowMs, DAY_MS) - (span === "7d" ? 7 : 1) * DAY_MS;
    return span ? text(csv(sensor, fromMs, nowMs, false), "text/csv") : undefined;
  },
};
