import { expect, test } from "vitest";
import { recentWeather } from "../../../src/providers/open-meteo/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("open-meteo", () => {
  test("reads a place's days, and asks as the documentation says", async () => {
    const { load, upstream } = await startApi({ now: "2025-11-17T10:00Z" });
    // The recording has one place; several come as a list of the same.
    upstream.answer("", {
      body: JSON.stringify(Array(24).fill(recording("open-meteo", "archive-daily-one-place.json").json())),
    });

    const { value, read, dataAtMs } = await load(recentWeather);

    expect([read, dataAtMs]).toEqual([24, Date.UTC(2025, 10, 10)]);
    expect([...value.zones[0].temperatureC.values()]).toEqual([
      12.1, 10.2, 10.4, 13.4, 13.1, 11.2, 10.9, 9.9, 10.6, 9.1,
    ]);
    expect([1, 4].map((day) => value.zones[0].rainMm.get(Date.UTC(2025, 10, day)))).toEqual([6.1, 0]);
    const [{ url, headers }] = upstream.requests;
    expect([url.origin + url.pathname, headers["x-api-key"]]).toEqual([
      "https://archive-api.open-meteo.com/v1/archive",
      undefined,
    ]);
    expect(Object.fromEntries(url.searchParams)).toEqual({
      latitude: expect.stringMatching(/^-3\.4(,-?[\d.]+){23}$/),
      longitude: expect.stringMatching(/^-60\.5(,-?[\d.]+){23}$/),
      start_date: "2025-09-18",
      end_date: "2025-11-16",
      daily: "temperature_2m_mean,precipitation_sum",
      timezone: "GMT",
      models: "era5",
    });
  });

  test.each([
    ["forecast-daily-two-places.json", "unexpected reply"],
    ["error-429.json", "Daily API request limit exceeded"],
    ["error-400-date.json", "out of allowed range"],
  ])("%s is a failure", async (file, cause) => {
    const { load, upstream } = await startApi();
    upstream.answer("", recording("open-meteo", file));
    await expect(load(recentWeather)).rejects.toThrow(cause);
  });

  test("ten recorded days are read, and are not taken for a year", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("", recording("open-meteo", "archive-daily-one-place.json"));
    const { status, body } = await call("climate/get-temperature-trend", { lat: 52.7, lon: 5.2 });
    expect([status, body.message]).toEqual([503, expect.stringContaining("no whole year")]);
  });
});
