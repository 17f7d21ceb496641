import { expect, test } from "vitest";
import { countryAt, regionOf } from "../../src/geo/borders.js";
import { pastWeather, recentWeather } from "../../src/providers/open-meteo/index.js";
import { CLIMATE_ZONES } from "../../src/reference/climate-zones.js";
import { DAY, sourceOf, startApi } from "../support/api.js";

const LIST = "climate/list-climate-anomalies";

/** `weather(date, zone)` gives `[degrees, millimetres]`. */
async function withWeather(weather, options) {
  const api = await startApi(options);
  api.upstream.answer("", ({ url: { searchParams } }) => {
    const time = [];
    for (let ms = Date.parse(searchParams.get("start_date")); ms <= Date.parse(searchParams.get("end_date")); ms += DAY)
      time.push(new Date(ms).toISOString().slice(0, 10));
    const places = CLIMATE_ZONES.map(({ name }) => {
      const days = time.map((date) => weather(date, name));
      return {
        daily: { time, temperature_2m_mean: days.map(([c]) => c), precipitation_sum: days.map(([, mm]) => mm) },
      };
    });
    return { body: JSON.stringify(places) };
  });
  return { ...api, first: async () => (await api.ok(LIST)).anomalies[0] };
}

test.each([
  [[16, 4], 4, 6, 0, "EXTREME", "WARM"],
  [[10, 2], 4, 0, -50, "MODERATE", "DRY"],
  [[7, 4], 4, -3, 0, "MODERATE", "COLD"],
  [[11, 7.2], 4, 1, 80, "EXTREME", "WET"],
  [[12.9, 4.4], 4, 2.9, 10, "NORMAL", "WARM"],
  [[13, 5.6], 4, 3, 40, "MODERATE", "MIXED"],
  [[10, 4], 4, 0, 0, "NORMAL", "MIXED"],
  // 70 is further past 40 than 5 is past 3, but only the heat is extreme.
  [[15, 6.8], 4, 5, 70, "EXTREME", "WARM"],
  [[9, 3], 0.1, -1, undefined, "NORMAL", "COLD"],
  [[null, 2], 4, undefined, -50, "MODERATE", "DRY"],
])(
  "%j against 10 degrees and %d mm is %s, %s percent, %s %s",
  async (recent, normalMm, temp, precip, severity, type) => {
    const { first } = await withWeather((date, zone) =>
      date < "2026" ? [10, normalMm] : zone === "Amazon" ? recent : [10, 4],
    );
    const anomaly = await first();
    expect([anomaly.temp_delta, anomaly.precip_delta, anomaly.severity, anomaly.type]).toEqual([
      temp,
      precip,
      severity,
      type,
    ]);
  },
);

test("the normal is the mean of the same days in ten years, and the period ends on the last day with values", async () => {
  const { first } = await withWeather((date) => {
    const [year, day] = [Number(date.slice(0, 4)), date.slice(5)];
    if (date > "2026-10-07") return [null, null];
    if (day < "09-08" || day > "10-07") return [99, 99];
    // 2016 to 2025 have 1 to 10 degrees, a mean of 5.5. All of 2026's 45 mm fall on one day: 1.5 a day against 2.
    return year === 2026 ? [8, day === "09-08" ? 45 : 0] : [year - 2015, 2];
  });
  expect(await first()).toEqual({
    zone: "Amazon",
    location: { latitude: -3.4, longitude: -60.5 },
    temp_delta: 2.5,
    precip_delta: -25,
    severity: "NORMAL",
    type: "WARM",
    period: "2026-W41",
    start_date: "2026-09-08",
    end_date: "2026-10-07",
  });
});

test.each([
  ["2027-01-02", "2026-W53", "2026-12-03"],
  ["2028-03-02", "2028-W09", "2028-02-01"],
  ["2029-03-02", "2029-W09", "2029-01-31"],
])("on %s, a season that repeats each year is no anomaly", async (now, period, start_date) => {
  const season = (date) => [Number(date.slice(5, 7)) + Math.min(Number(date.slice(8)), 28), 1];
  expect(await (await withWeather(season, { now })).first()).toMatchObject({ temp_delta: 0, period, start_date });
});

test("a blank day is left out of every year, and a zone with too many is named", async () => {
  const { ok } = await withWeather((date, zone) => {
    if (zone === "Sahel" && date > "2020-10-06" && date < "2021") return [null, null];
    if (date.endsWith("10-01")) return date < "2026" ? [40, 40] : [null, null];
    return [10, 1];
  });
  const reply = await ok(LIST);
  expect(reply.anomalies).toHaveLength(23);
  expect(reply.anomalies[0]).toMatchObject({ temp_delta: 0, precip_delta: 0 });
  expect(sourceOf(reply, "open-meteo")).toMatchObject({
    state: "PARTIAL",
    note: "Too few days have values for Sahel.",
  });
});

test("nine years are no baseline", async () => {
  const { call, upstream } = await startApi();
  upstream.fail("start_date=2019");
  const { status, body } = await call(LIST);
  expect([status, body.message]).toEqual([503, expect.stringContaining("the baseline year 2019: answered 500")]);
});

test("min_severity keeps that severity and worse", async () => {
  const heat = { Java: 13, Iberia: 15 };
  const { walk } = await withWeather((date, zone) => [(date > "2026" && heat[zone]) || 10, 1]);
  const zones = async (min_severity) =>
    (await walk(LIST, { min_severity, page_size: 1 }, "anomalies")).map(({ zone }) => zone);
  expect([await zones("MODERATE"), await zones("EXTREME")]).toEqual([["Iberia", "Java"], ["Iberia"]]);
});

test("a cold day of polling weighs 336 of the free 10,000 calls", async () => {
  const { ok, app, clock, upstream } = await startApi({ now: "2026-10-14T00:00Z" });
  for (let hour = 0; hour < 24; hour++) {
    await ok(LIST);
    if (hour < 23) clock.advance({ hours: 1 });
  }
  // Ten baseline years and four refreshes, of 24 places and at most 70 days each.
  const days = ({ url }) =>
    (Date.parse(url.searchParams.get("end_date")) - Date.parse(url.searchParams.get("start_date"))) / DAY + 1;
  expect(upstream.requests.filter((request) => days(request) <= 70)).toHaveLength(14);
  expect(await app.store.counters.spent(`quota:open-meteo:${DAY}:${Date.UTC(2026, 9, 14)}`)).toBe(14 * 24);
});

test("a key goes to the commercial host, in a header", async () => {
  const { load, upstream } = await startApi({ env: { OPEN_METEO_API_KEY: "k3y" } });
  await Promise.all([load(recentWeather), load(pastWeather)]);
  for (const { url, headers } of upstream.requests)
    expect([url.host, headers["x-api-key"]]).toEqual(["customer-archive-api.open-meteo.com", "k3y"]);
});

test("the zones are on land, on every continent", () => {
  const countries = CLIMATE_ZONES.map(({ location }) => countryAt(location)?.alpha2);
  expect(countries).not.toContain(undefined);
  expect(countries).toContain("AQ");
  for (const continent of ["Africa", "Asia", "Europe", "Northern America", "Latin America", "Australia"])
    expect(countries.map(regionOf).join()).toContain(continent);
});
