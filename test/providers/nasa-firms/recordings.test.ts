import { expect, test } from "vitest";
import { DAY, sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "wildfire/list-fire-detections";
const HOST = "https://firms.modaps.eosdis.nasa.gov";
const SATELLITES = { N: "Suomi NPP", N21: "NOAA-21", T: "Terra", A: "Aqua" };

function published(reply) {
  const [header, ...lines] = reply.text().trim().split(/\r?\n/);
  return lines.map((line) => {
    const row = Object.fromEntries(line.split(",").map((cell, index) => [header.split(",")[index], cell]));
    const time = row.acq_time.padStart(4, "0");
    return [
      Date.parse(`${row.acq_date}T${time.slice(0, 2)}:${time.slice(2)}Z`),
      ...[row.latitude, row.longitude, row.bright_ti4 ?? row.brightness, row.frp].map(Number),
      SATELLITES[row.satellite],
      row.daynight,
    ].join();
  });
}

const served = (fires) =>
  fires.map(({ detected_at, location, brightness, frp, satellite, day_night }) =>
    [detected_at, location.latitude, location.longitude, brightness, frp, satellite, day_night].join(),
  );

describeRecordings("nasa-firms", () => {
  test.each([
    ["modis-global-24h.csv", "2022-04-04T06:00Z", 3125],
    ["viirs-snpp-europe-24h.csv", "2022-09-05T23:00Z", 1205],
    ["viirs-noaa21-2026-head.csv", "2026-09-27T01:00Z", 5],
    ["viirs-snpp-europe-24h.csv", "2026-10-14T12:00Z", 1205],
  ])("serves each detection of %s once, as published, at %s", async (file, now, count) => {
    const reply = recording("nasa-firms", file);
    const { walk, upstream } = await startApi({ now });
    upstream.answer("", reply);

    const fires = await walk(LIST, { start: 1 }, "fire_detections");

    expect(new Set(fires.map(({ id }) => id)).size).toBe(count);
    expect(served(fires).sort()).toEqual(published(reply).sort());
    expect(
      upstream
        .requestsTo("24h")
        .map(({ url }) => url.href)
        .sort(),
    ).toEqual([
      `${HOST}/data/active_fire/modis-c6.1/csv/MODIS_C6_1_Global_24h.csv`,
      `${HOST}/data/active_fire/noaa-20-viirs-c2/csv/J1_VIIRS_C2_Global_24h.csv`,
      `${HOST}/data/active_fire/noaa-21-viirs-c2/csv/J2_VIIRS_C2_Global_24h.csv`,
    ]);
  });

  test("reads the area API's columns, letters and unpadded times", async () => {
    const reply = recording("nasa-firms", "area-viirs-snpp.csv");
    const { walk, upstream } = await startApi({ env: { FIRMS_MAP_KEY: "k3y" } });
    upstream.answer("", reply);
    const start = Date.UTC(2025, 5, 26);

    const fires = await walk(LIST, { start, end: start + 2 * DAY - 1 }, "fire_detections");

    expect(served(fires).sort()).toEqual(published(reply).sort());
    expect(fires.at(-1)).toMatchObject({
      detected_at: Date.UTC(2025, 5, 26, 6, 3),
      confidence: "NOMINAL",
      country: "CN",
    });
    expect(upstream.requestsTo(`${HOST}/api/area/csv/k3y/VIIRS_NOAA20_NRT/world/1/2025-06-26`)).toHaveLength(1);
  });

  test("a file with only its header is an outage", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("J1_", recording("nasa-firms", "viirs-header-only.csv"));
    expect(sourceOf(await ok(LIST), "nasa-firms")).toMatchObject({
      state: "PARTIAL",
      note: "NOAA-20 24h file: answered with no detections.",
    });
  });

  test.each([
    ["error-400-key.txt", "Invalid MAP_KEY"],
    ["error-400-day-range.txt", "Invalid day range"],
  ])("passes on the words of %s", async (file, words) => {
    const { call, upstream } = await startApi({ env: { FIRMS_MAP_KEY: "k3y" } });
    upstream.answer("", recording("nasa-firms", file));
    const { status, body } = await call(LIST, { end: Date.UTC(2026, 0, 1) });
    expect([status, body.message]).toEqual([503, expect.stringContaining(words)]);
  });
});
