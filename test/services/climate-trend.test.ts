import { expect, test } from "vitest";
import { json } from "../../src/sandbox/sample.js";
import { DAY, startApi } from "../support/api.js";

const TREND = "climate/get-temperature-trend";
const PLACE = { lat: 52.52, lon: 13.41, start_year: 2016 };

/** From 2016: 10 °C, rising by 0.05 a year, plus each year's residual in tenths. */
async function startWith(residuals, isBlank = () => false) {
  const api = await startApi();
  const days = Array.from({ length: 3653 }, (_, index) => new Date(Date.UTC(2016, 0) + index * DAY));
  const time = days.map((day) => day.toISOString().slice(0, 10));
  const temperature_2m_mean = days.map((day, at) => {
    const index = day.getUTCFullYear() - 2016;
    return isBlank(time[at]) ? null : 10 + 0.05 * index + residuals[index] / 10;
  });
  api.upstream.answer(
    "",
    json({ latitude: 52.5, longitude: 13.5, elevation: 38, daily: { time, temperature_2m_mean } }),
  );
  return api;
}

// Each set of residuals sums to 0 and is symmetric, so the slope stays 0.5 a decade. Σ (decade − mean)² is 0.825.
test.each([
  // r = −2/8 counts as 0, so there are 8 degrees of freedom: 2.306 × √(0.08 / 8 / 0.825).
  [[1, -1, -1, 1, 0, 0, 1, -1, -1, 1], 0.254],
  // r = 1/4, so 10 years count as 6, with 4 degrees: 2.776 × √(0.04 / 4 / 0.825).
  [[1, 0, 0, 0, -1, -1, 0, 0, 0, 1], 0.306],
  // r = 5/8, so 10 years count as 2, which leaves none.
  [[1, 1, 0, -1, -1, -1, -1, 0, 1, 1], undefined],
])("residuals of %j give an uncertainty of %s", async (residuals, uncertainty) => {
  const reply = await (await startWith(residuals)).ok(TREND, PLACE);
  expect([reply.trend_c_per_decade, reply.uncertainty_c_per_decade]).toEqual([0.5, uncertainty]);
  expect([reply.points.length, reply.points[0], reply.elevation_m]).toEqual([
    10,
    { year: 2016, mean_temperature_c: 10.1 },
    38,
  ]);
});

test("a year without its January is left out, and nine years give no trend", async () => {
  const { ok } = await startWith(Array(10).fill(0), (date) => date.startsWith("2020-01") || date === "2021-06-01");
  const reply = await ok(TREND, PLACE);
  expect(reply.points.map(({ year }) => year)).toEqual([2016, 2017, 2018, 2019, 2021, 2022, 2023, 2024, 2025]);
  expect(reply.points[4].mean_temperature_c).toBe(10.25);
  expect(reply).not.toHaveProperty("trend_c_per_decade");
  expect(reply.sources).toMatchObject([{ state: "PARTIAL", note: expect.stringMatching(/values in 2020\b/) }]);
});

test("a cell is fetched once, at its weight, and trends leave half of the quota", async () => {
  const { ok, call, upstream } = await startWith(Array(10).fill(0));
  await ok(TREND, PLACE);
  await ok(TREND, { lat: 52.45, lon: 13.55, end_year: 2020 });
  await ok(TREND, { lat: 0, lon: 0 });
  const third = await call(TREND, { lat: 1, lon: 1 });

  expect(upstream.requests).toHaveLength(2);
  expect(Object.fromEntries(upstream.requests[0].url.searchParams)).toEqual({
    latitude: "52.5",
    longitude: "13.5",
    start_date: "1979-01-01",
    end_date: "2025-12-31",
    daily: "temperature_2m_mean",
    timezone: "GMT",
    models: "era5",
  });
  expect([third.body.message, third.headers.get("retry-after")]).toEqual([expect.stringContaining("quota"), "60"]);
  // 17,167 days / 14 × 1 variable / 10, rounded up, is 123.
  const { providers } = await ok("system/list-sources");
  expect(providers.find(({ id }) => id === "open-meteo").quotas[0].remaining).toBe(600 - 2 * 123);
});

test.each([
  [{ lat: 1 }, "lon"],
  [{ ...PLACE, end_year: 2015 }, "after end_year"],
  [{ ...PLACE, start_year: 2026 }, "2025, the latest whole year"],
])("%j is refused", async (fields, cause) => {
  const { status, body } = await (await startApi()).call(TREND, fields);
  expect([status, body.message]).toEqual([400, expect.stringContaining(cause)]);
});
