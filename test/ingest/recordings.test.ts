import { expect, test } from "vitest";
import { contains, prepareShape } from "../../src/geo/shape.js";
import { SERIES_FILES } from "../../src/providers/nga-msi/memorandum.js";
import { DAY, startApi } from "../support/api.js";
import { publishRecorded } from "../support/event-files.js";
import { describeRecordings, recording } from "../support/recordings.js";

/** Lets the server's own ingestion read the replies twice, and gives the kind's events. */
async function ingestTwice(kind, now, minutesApart, serve) {
  const api = await startApi({ now, env: { WORLDMON_INGEST: kind } });
  const { app, clock, upstream, walk } = api;
  upstream.failAllWith(404);
  serve(upstream);
  const query = { kinds: kind, start: clock.now() - 7 * DAY, min_confidence: "LOW", include_geometry: true };
  const read = async () => {
    await app.ingestion.runDue();
    return walk("events/list-events", query, "events");
  };
  app.ingestion.start([]);
  const events = await read();
  const requests = upstream.requests.length;
  clock.advance({ minutes: minutesApart });
  expect(await read()).toEqual(events);
  expect(upstream.requests.length).toBeGreaterThan(requests);
  expect(new Set(events.map(({ id }) => id)).size).toBe(events.length);
  expect(events.filter(({ revision, title }) => revision !== 1 || !title)).toEqual([]);
  return { ...api, events };
}

describeRecordings("ingestion gives each event once", () => {
  test("USGS", async () => {
    const reply = recording("usgs", "feed-all-week-700.json");
    const quakes = reply.json().features.filter(({ properties }) => properties.type === "earthquake");
    const now = Math.max(...quakes.map(({ properties }) => properties.time)) + 1000;
    const { events } = await ingestTwice("EARTHQUAKE", now, 11, (upstream) => upstream.answer("usgs.gov", reply));
    expect(events.map(({ id }) => id).sort()).toEqual(quakes.map(({ id }) => `usgs-${id}`).sort());
  });

  test("FIRMS", async () => {
    const reply = recording("nasa-firms", "viirs-snpp-europe-24h.csv");
    const { events } = await ingestTwice("WILDFIRE", "2022-09-05T15:00Z", 180, (upstream) =>
      upstream.answer("firms", reply),
    );
    const pixels = reply
      .text()
      .trim()
      .split("\n")
      .slice(1)
      .filter((line) => !line.includes(",low,"))
      .map((line) => line.split(",").map(Number))
      .map(([latitude, longitude]) => ({ latitude, longitude }));
    const held = events.map(({ geometry }) => {
      const shape = prepareShape(JSON.parse(geometry));
      return pixels.filter((pixel) => contains(shape, pixel));
    });
    expect(Math.min(...held.map(({ length }) => length))).toBeGreaterThanOrEqual(10);
    expect(new Set(held.flat()).size).toBe(held.flat().length);
    // Ten pixels within about 500 m of another are a fire by any reading of the rule.
    const isNear = (a, b) => Math.abs(a.latitude - b.latitude) < 0.005 && Math.abs(a.longitude - b.longitude) < 0.005;
    const crowded = pixels.filter((pixel) => pixels.filter((other) => isNear(pixel, other)).length >= 10);
    expect(crowded).not.toEqual([]);
    expect(held.flat()).toEqual(expect.arrayContaining(crowded));
  });

  test("GDELT", async () => {
    const stamp = "20170701234500";
    const { events, walk } = await ingestTwice("ARMED_CONFLICT", "2017-07-01T23:50Z", 15, (upstream) =>
      publishRecorded(upstream, stamp, recording("gdelt", `${stamp}.export.CSV.zip`)),
    );
    const reports = await walk("conflict/list-armed-events", { min_confidence: "LOW" }, "events");
    expect(events.map(({ id }) => id).sort()).toEqual(reports.map(({ id }) => id).sort());
    expect(events.find(({ title }) => title.includes("Ataq"))).toMatchObject({
      countries: ["YE"],
      location_precision: "TOWN",
    });
  });

  test("FAA", async () => {
    const reply = recording("faa", "status.xml");
    const { events } = await ingestTwice("AIRPORT_DISRUPTION", "2026-10-12T20:23Z", 5, (upstream) =>
      upstream.answer("faa.gov", reply),
    );
    const codes = [...reply.text().matchAll(/<ARPT>(\w+)/g)].map(([, code]) => code);
    expect(events.map(({ airport_alert }) => airport_alert.airport_code).sort()).toEqual(codes.sort());
    expect(events.find(({ id }) => id === "faa-RDU-ground-stop-20261012202248")).toMatchObject({
      severity: "SEVERE",
      status: "ACTIVE",
    });
  });

  const serveMemoranda = (upstream) => {
    for (const file of Object.values(SERIES_FILES)) upstream.answer(file, recording("nga-msi", file));
  };

  test("NGA's routine cable work is no fault", async () => {
    const { events, ok } = await ingestTwice("CABLE_FAULT", "2026-08-21T16:00Z", 61, (upstream) => {
      serveMemoranda(upstream);
      upstream.answer("submarinecablemap", recording("submarine-cable-map", "cable-c-lion1.json"));
      upstream.answer("cable-geo", recording("submarine-cable-map", "cable-geo.json"));
    });
    const { cables } = await ok("infrastructure/get-cable-health");
    expect(cables).toHaveProperty("gulf-of-mexico-fiber-optic-network");
    expect(events).toEqual([]);
  });
});
