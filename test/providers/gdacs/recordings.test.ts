import { expect, test } from "vitest";
import { gdacsEarthquakes } from "../../../src/providers/gdacs/index.js";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const NOTHING = { status: 204, body: "" };

async function serve(now, list, shapes = NOTHING) {
  const api = await startApi({ now });
  api.upstream.answer("nhc.noaa.gov", recording("noaa-nhc", "storms-empty.json"));
  api.upstream.answer("gdacs.org", ({ url }) => (url.pathname.endsWith("SEARCH") ? list : shapes));
  return api;
}

describeRecordings("gdacs", () => {
  const october = () => serve(Date.UTC(2026, 9, 15, 19), recording("gdacs", "search.json"));

  test("gives a flood and a volcano, with no size where GDACS sends 0", async () => {
    const reply = await (await october()).ok("hazard/list-disasters");
    expect(reply.disasters).toMatchObject([
      {
        id: "gdacs-FL-1103888",
        type: "FLOOD",
        alert_level: "GREEN",
        countries: ["US"],
        location: { latitude: 41.119, longitude: -73.3711 },
        started_at: Date.UTC(2026, 4, 19, 1),
        observed_at: Date.UTC(2026, 9, 16, 1),
        ended_at: 0,
      },
      { id: "gdacs-VO-1000152", alert_level: "ORANGE", countries: ["PH"], ended_at: Date.UTC(2026, 9, 10, 5, 58) },
    ]);
    expect(reply.disasters.map(({ area_km2 }) => area_km2)).toEqual([undefined, undefined]);
    expect(sourceOf(reply, "gdacs").state).toBe("FRESH");
  });

  test("does not take a cyclone's peak for its present wind", async () => {
    const { cyclones } = await (await october()).ok("hazard/list-cyclones");
    expect(cyclones).toMatchObject([
      {
        name: "Polo",
        classification: "Tropical Depression",
        peak_wind_kmh: 287,
        alert_level: "RED",
        current_alert_level: "GREEN",
        ended_at: Date.UTC(2026, 8, 30, 3),
      },
      { name: "Simon", peak_wind_kmh: 250, countries: ["MX"], ended_at: 0 },
    ]);
    expect(cyclones.map(({ wind_kmh }) => wind_kmh)).toEqual([undefined, undefined]);
  });

  test("reads an earthquake", async () => {
    const { value } = await (await october()).load(gdacsEarthquakes);
    expect(value.map(({ record }) => record.earthquake)).toMatchObject([
      { magnitude: 4.5, depthKm: 22.782, place: "Costa Rica", occurredAt: BigInt(Date.UTC(2026, 9, 15, 15, 40, 38)) },
    ]);
  });

  test("counts each drought once, and as going on although it is not called current", async () => {
    const { ok } = await serve(Date.UTC(2026, 6, 20, 12), recording("gdacs", "map.json"));
    const { disasters } = await ok("hazard/list-disasters", { type: "DROUGHT", active_only: true });
    expect(disasters).toHaveLength(11);
    expect(disasters.find(({ id }) => id === "gdacs-DR-1018431")).toMatchObject({
      area_km2: 236_648,
      alert_level: "ORANGE",
      countries: ["MG"],
    });
  });

  test("reads a track and the wind areas, and finds the storm by them", async () => {
    const shapes = recording("gdacs", "geometry-cyclone.json");
    const { ok } = await serve(Date.UTC(2026, 0, 29, 19), shapes, shapes);
    const [storm, ...others] = (await ok("hazard/list-cyclones")).cyclones;
    expect(others).toEqual([]);
    expect(storm.track).toEqual([
      { valid_at: Date.UTC(2026, 0, 28, 6), location: { latitude: -16.9, longitude: 172.2 }, forecast: false },
      { valid_at: Date.UTC(2026, 0, 28, 18), location: { latitude: -20.6, longitude: 173 }, forecast: true },
      { valid_at: Date.UTC(2026, 0, 29, 6), location: { latitude: -24, longitude: 172.2 }, forecast: true },
      { valid_at: Date.UTC(2026, 0, 29, 18), location: { latitude: -25.9, longitude: 170.5 }, forecast: true },
    ]);
    expect(storm.wind_areas.map(({ wind_kmh }) => wind_kmh)).toEqual([60, 90]);
    // The 60 km/h area reaches 27.526 south at this longitude.
    const near = async (lat) =>
      (await ok("events/list-events", { kinds: "CYCLONE", lat, lon: 170.5, radius_km: 1 })).events.length;
    expect([await near(-27.4), await near(-27.7)]).toEqual([1, 0]);
  });
});
