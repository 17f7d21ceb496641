import { expect, test } from "vitest";
import { DAY, HOUR, NOW, sourceOf, startApi } from "../../support/api.js";
import { answerFromSamples } from "../../support/samples.js";

const EVENTS = "events/list-events";
const SAIPAN = { kinds: "CYCLONE", lat: 15.18, lon: 145.75, radius_km: 20 };
// On this day no sample has just given way to the next.
const now = NOW - DAY;
const start = () => startApi({ now });
const active = ({ events }) => events.filter(({ status }) => status === "ACTIVE");
const providersOf = ({ id, related_ids }) => [id, ...related_ids].map((one) => /^[a-z]+/.exec(one)[0]).sort();

test("a circle round Saipan finds its storm, and still does when the next shapes fail", async () => {
  const { ok, clock, upstream } = await start();
  const [storm, ...others] = active(await ok(EVENTS, SAIPAN));
  expect([storm.distance_km, storm.countries, others]).toEqual([0, ["MP"], []]);

  upstream.answer("gdacs.org", (request) =>
    request.url.pathname.endsWith("SEARCH") ? answerFromSamples(request) : { status: 500, body: "" },
  );
  clock.advance({ hours: 6 });
  const later = await ok(EVENTS, SAIPAN);
  expect(active(later)).toMatchObject([{ id: storm.id, revision: 2, distance_km: 0 }]);
  expect(sourceOf(later, "gdacs").state).toBe("PARTIAL");
});

test("a storm across 180 degrees is found on both sides, and not at Greenwich", async () => {
  const { ok } = await start();
  for (const [lon, count] of [
    [178, 1],
    [-178, 1],
    [0, 0],
  ]) {
    expect(active(await ok(EVENTS, { kinds: "CYCLONE", lat: -17, lon, radius_km: 10 }))).toHaveLength(count);
    const box = { sw_lat: -18, ne_lat: -16, sw_lon: lon - 0.5, ne_lon: lon + 0.5, active_only: true };
    expect((await ok("hazard/list-cyclones", box)).cyclones).toHaveLength(count);
  }
});

test("a storm that NHC reported first is one event, and gains GDACS's wind area", async () => {
  const { ok, clock, upstream } = await start();
  upstream.fail("gdacs.org");
  const alone = await ok(EVENTS, { kinds: "CYCLONE" });
  expect(alone.events.map(providersOf)).toEqual([["noaa"], ["noaa"]]);
  expect(alone.coverage).toMatchObject([{ complete: false, note: expect.stringContaining("Atlantic") }]);

  upstream.answer("gdacs.org", answerFromSamples);
  clock.advance({ hours: 1 });
  const storms = active(await ok(EVENTS, { kinds: "CYCLONE", include_geometry: true }));
  expect(storms).toHaveLength(4);
  for (const { id } of alone.events)
    expect(storms.find((storm) => storm.id === id)).toMatchObject({
      provider: "gdacs",
      geometry: expect.stringContaining("MultiPolygon"),
    });
});

test("the list has one record a storm, and NHC alone never says that there is none", async () => {
  const { cyclones } = await (await start()).ok("hazard/list-cyclones", { active_only: true });
  expect(cyclones).toHaveLength(4);
  expect(cyclones.filter(({ wind_knots, wind_areas }) => wind_knots === 55 && wind_areas.length === 3)).toHaveLength(2);

  const { call, upstream } = await start();
  upstream.fail("gdacs.org");
  expect((await call("hazard/list-cyclones")).body.cyclones).toHaveLength(2);
  expect((await call("hazard/list-cyclones", { country: "MP" })).status).toBe(503);
});

test("GDACS and EONET give one event a flood or eruption, and a second read revises none", async () => {
  const { ok, clock } = await start();
  const ask = async () => active(await ok(EVENTS, { kinds: "FLOOD,VOLCANO", start: now - DAY }));
  const events = await ask();
  // Two eruptions, two floods, and the two floods before them, which have been quiet for under 4 days.
  expect(events.map(providersOf)).toEqual(Array(6).fill(["gdacs", "nasa"]));
  clock.advance({ hours: 2 });
  expect(await ask()).toEqual(events);
});

test("GDACS's earthquakes join those of USGS and EMSC", async () => {
  const { walk } = await start();
  const quakes = await walk(EVENTS, { kinds: "EARTHQUAKE", start: now - 6 * HOUR }, "events");
  const large = quakes.filter(({ earthquake }) => earthquake.magnitude >= 4.5);
  expect(large.map(providersOf)).toEqual(Array(3).fill(["emsc", "gdacs", "usgs"]));
  expect(new Set(large.map(({ provider }) => provider))).toEqual(new Set(["usgs"]));
});
