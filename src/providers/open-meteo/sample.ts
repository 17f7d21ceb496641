import { round } from "../../base/numbers.js";
import { DAY_MS, isoDate, parseUtc } from "../../base/time.js";
import { json, noise, type Sample } from "../../sandbox/sample.js";

const LAG_MS = 6 * DAY_MS;
const YEAR_MS = 365.25 * DAY_MS;
/** The weather of the last few months is shifted, by a different amount at each place. */
const ANOMALY_MS = 120 * DAY_MS;

function weatherAt(latitude: number, longitude: number, dayMs: number, nowMs: number): [number, number] {
  const spell = (measure: string): number =>
    nowMs - dayMs < ANOMALY_MS ? (noise(measure, latitude, longitude) * 2 - 1) ** 3 : 0;
  const winter = Math.cos((2 * Math.PI * (dayMs - 15 * DAY_MS)) / YEAR_MS);
  const temperatureC = 28 - Math.abs(latitude) ** 2 / 130 - (winter * latitude) / 4 + noise(latitude, dayMs) * 4 - 2;
  const rainMm = (0.2 + noise("wet", longitude) * 5) * noise(longitude, dayMs) * 2;
  return [round(temperatureC + spell("heat") * 7, 1), round(rainMm * (1 + spell("rain")), 1)];
}

/** Decades of days at one place, warming by 0.3 degrees in each. */
function longRecord(latitude: number, longitude: number, days: number[]): unknown {
  const temperatureOn = (dayMs: number): number => {
    const years = dayMs / YEAR_MS;
    const season = (Math.cos(2 * Math.PI * years) * latitude) / 4;
    return round(27 - latitude ** 2 / 150 - season + 0.03 * years + Math.sin(years * 2.1 + longitude) * 0.6, 1);
  };
  return {
    latitude,
    longitude,
    elevation: 40,
    daily: { time: days.map(isoDate), temperature_2m_mean: days.map(temperatureOn) },
  };
}

export const sample: Sample = {
  hosts: ["archive-api.open-meteo.com", "customer-archive-api.open-meteo.com"],
  answer({ url: { searchParams }, nowMs }) {
    const numbers = (name: string): number[] => (searchParams.get(name) ?? "").split(",").map(Number);
    const [firstMs, lastMs] = ["start_date", "end_date"].map((name) => parseUtc(searchParams.get(name) ?? ""));
    if (firstMs === undefined || lastMs === undefined || lastMs > nowMs)
      return json({ error: true, reason: "The dates are out of range" }, 400);
    const days = Array.from({ length: (lastMs - firstMs) / DAY_MS + 1 }, (_, index) => firstMs + index * DAY_MS);
    const places = numbers("latitude").map((latitude, index) => {
      const longitude = numbers("longitude")[index] ?? 0;
      if (searchParams.get("daily") === "temperature_2m_mean") return longRecord(latitude, longitude, days);
      const values = days.map((dayMs) =>
        dayMs > nowMs - LAG_MS ? [null, null] : weatherAt(latitude, longitude, dayMs, nowMs),
      );
      return {
        latitude,
        longitude,
        timezone: "GMT",
        location_id: index || undefined,
        daily_units: { time: "iso8601", temperature_2m_mean: "°C", precipitation_sum: "mm" },
        daily: {
          time: days.map(isoDate),
          temperature_2m_mean: values.map(([temperatureC]) => temperatureC),
          precipitation_sum: values.map(([, rainMm]) => rainMm),
        },
      };
    });
    return json(places.length === 1 ? places[0] : places);
  },
};
