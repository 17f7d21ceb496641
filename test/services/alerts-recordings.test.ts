// The watchlists are older than the recordings, so that all of those are news to them.
import { geoDistance } from "d3-geo";
import { expect, test } from "vitest";
import { areaOf } from "../../src/datasets/area.js";
import { SERIES_FILES } from "../../src/providers/nga-msi/memorandum.js";
import { withAlerts } from "../support/alerts.js";
import { DAY, startApi } from "../support/api.js";
import { describeRecordings, recording } from "../support/recordings.js";

/** Singapore to Rotterdam, by Suez. Longitude first. */
const LANE = JSON.stringify({
  type: "LineString",
  coordinates:
    "103.8 1.2,95 6.2,80.5 5.6,51.5 12.8,43.4 12.6,33.9 27.5,32.3 31.4,11.5 37.5,-5.6 35.95,-9.6 36.8,-9.9 43.2,-5.8 48.6,1.5 51,4 52"
      .split(",")
      .map((pair) => pair.split(" ").map(Number)),
});

/** Every 8 degrees. */
const GRID = Array.from({ length: 20 * 45 }, (_, at) => ({
  name: `${at}`,
  lat: Math.floor(at / 45) * 8 - 76,
  lon: (at % 45) * 8 - 180,
  radius_km: 300,
}));

/** Makes the watchlists `days` before `now`, and then reads the recordings. Gives each one's alerts. */
async function alertsOver(kind, now, days, serve, siteLists) {
  const api = withAlerts(await startApi({ now: now - days * DAY, env: { WORLDMON_INGEST: kind } }));
  const ids = [];
  for (const sites of siteLists) ids.push((await api.watch({ kinds: [kind], sites })).id);
  api.clock.advance({ days });
  api.upstream.failAllWith(404);
  serve(api.upstream);
  api.app.ingestion.start([]);
  await api.app.ingestion.runDue();
  const raised = (await api.raised()).filter(({ event }) => event);
  return { ...api, alerts: ids.map((id) => raised.filter(({ watchlist_id }) => watchlist_id === id)) };
}

const pairsOf = (alerts) => alerts.flatMap(({ event, sites }) => sites.map(({ name }) => `${event.id} ${name}`)).sort();

describeRecordings("a watchlist alerts on just what a scan of every site finds", () => {
  test("USGS", async () => {
    const reply = recording("usgs", "feed-all-week-700.json");
    const quakes = reply.json().features.filter(({ properties }) => properties.type === "earthquake");
    const now = Math.max(...quakes.map(({ properties }) => properties.time)) + 1000;
    const { alerts } = await alertsOver("EARTHQUAKE", now, 8, (upstream) => upstream.answer("usgs.gov", reply), [GRID]);
    const expected = quakes.flatMap(({ id, geometry }) =>
      GRID.filter(({ lat, lon }) => geoDistance([lon, lat], geometry.coordinates) * 6371.0088 <= 300).map(
        ({ name }) => `usgs-${id} ${name}`,
      ),
    );
    expect(expected.length).toBeGreaterThan(50);
    expect(pairsOf(alerts[0])).toEqual(expected.sort());
  });

  test("NGA, where a lane from Asia to Europe hears nothing from the Black Sea", async () => {
    const serve = (upstream) => {
      for (const file of Object.values(SERIES_FILES)) upstream.answer(file, recording("nga-msi", file));
    };
    const lane = { name: "Lane", geometry: LANE, radius_km: 100 };
    const sites = [...GRID.filter((_, at) => at % 7 === 0), lane];
    const lists = [sites, [lane], [{ place: "Black Sea" }]];
    const { alerts, walk } = await alertsOver("NAVIGATIONAL_WARNING", Date.UTC(2026, 7, 21, 16), 7000, serve, lists);
    const query = { kinds: "NAVIGATIONAL_WARNING", start: Date.UTC(2001, 0), end: Date.UTC(2040, 0) };
    const events = await walk("events/list-events", { ...query, include_geometry: true }, "events");
    const expected = [];
    for (const { name, radius_km: radiusKm, ...site } of sites) {
      const area = await areaOf({ ...site, radiusKm });
      for (const event of events) if (area.distanceKm(event) !== undefined) expected.push(`${event.id} ${name}`);
    }
    expect(pairsOf(alerts[0])).toEqual(expected.sort());

    const [, alongLane, inBlackSea] = alerts.map((list) => list.map(({ event }) => event));
    const isBlackSea = (event) => /BLACK SEA/i.test(JSON.stringify(event.warning));
    expect([alongLane.length > 5, inBlackSea.filter(isBlackSea).length > 5]).toEqual([true, true]);
    expect(alongLane.filter(isBlackSea).map(({ title }) => title)).toEqual([]);
  });
});
