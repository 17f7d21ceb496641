import { describe, expect, test } from "vitest";
import { inBox } from "../../../src/geo/box.js";
import { allCities } from "../../../src/geo/geodata.js";
import { atomOf } from "../../../src/providers/noaa-tsunami/sample.js";
import { outlineOf } from "../../../src/providers/nws-alerts/outlines.js";
import { boxesRoundZone } from "../../../src/providers/nws-alerts/regions.js";
import { US_STATES } from "../../../src/reference/place-names.js";
import { json, text } from "../../../src/sandbox/sample.js";
import { HOUR, MINUTE, NOW, startApi } from "../../support/api.js";

// biome-ignore format: a ring
const SQUARE = [[-81, 25], [-80, 25], [-80, 26], [-81, 26], [-81, 25]];
const MIAMI = { lat: 25.8, lon: -80.2 };
const ORLANDO = { lat: 28.5, lon: -81.4 };

/** A server whose Weather Service lists what `after` is given, three minutes on. */
async function startWeather(now = NOW) {
  const api = await startApi({ now });
  const nws = { features: [], zone: json({ geometry: { type: "Polygon", coordinates: [SQUARE] } }), zoneCalls: 0 };
  api.upstream.answer("api.weather.gov", ({ url }) => {
    if (!url.pathname.includes("/zones/")) return json({ features: nws.features });
    nws.zoneCalls++;
    return nws.zone;
  });
  const events = async (fields) => (await api.ok("events/list-events", { kinds: "SEVERE_WEATHER", ...fields })).events;
  function after(...messages) {
    api.clock.advance({ minutes: 3 });
    const sent = new Date(api.clock.now());
    const common = { status: "Actual", category: "Met", event: "Flood Watch", severity: "Severe", sent, onset: sent };
    const affectedZones = ["https://api.weather.gov/zones/forecast/FLZ074"];
    nws.features = messages.map((own) => ({ geometry: null, properties: { ...common, affectedZones, ...own } }));
    return events();
  }
  return { ...api, nws, events, after };
}

const coded = (id, action, fields = {}) => ({
  id,
  parameters: { VTEC: [`/${action}.KMFL.FA.A.0007.000000T0000Z-000000T0000Z/`] },
  ...fields,
});

describe("severe weather", () => {
  test("a hazard is one event through updates, the new year and its cancellation", async () => {
    const { after, nws } = await startWeather(Date.UTC(2026, 11, 31, 23, 55));
    const id = "nws-alerts-KMFL.FA.A.0007-2026";

    expect(await after(coded("1", "O.NEW"), coded("2", "O.NEW"))).toMatchObject([{ id, severity: "SEVERE" }]);
    expect(await after(coded("3", "O.CON", { description: "New words" }))).toMatchObject([{ id, revision: 1 }]);
    expect(await after(coded("4", "O.CON", { severity: "Extreme" }))).toMatchObject([{ id, revision: 2 }]);
    expect(await after(coded("5", "O.CAN"))).toMatchObject([{ id, revision: 3, status: "ENDED" }]);
    expect(nws.zoneCalls).toBe(1);
  });

  test("with no event code, references keep the id", async () => {
    const { after } = await startWeather();
    const update = (id, identifier, zone) => ({
      id,
      references: [{ identifier, sent: new Date(NOW) }],
      geocode: { UGC: [zone] },
    });
    const [{ id }] = await after({ id: "1" });

    expect(await after(update("2", "1", "FLZ001"))).toMatchObject([{ id, status: "ACTIVE" }]);
    expect(await after(update("3", "2", "FLZ002"))).toMatchObject([{ id, status: "ACTIVE" }]);
  });

  test("tests, exercises and civil emergencies are not events", async () => {
    const { after, events } = await startWeather();
    const others = [{ status: "Test" }, { status: "Exercise" }, { category: "Safety", event: "Civil Emergency" }];
    const messages = others.map((fields, index) => ({ id: String(index), ...fields }));

    expect(await after(...messages, coded("4", "T.NEW", { event: "Tsunami Warning" }))).toEqual([]);
    expect((await events({ kinds: "TSUNAMI" })).filter(({ provider }) => provider === "nws-alerts")).toEqual([]);
  });

  test("an alert covers its state until its zone's shape arrives", async () => {
    const { after, events, nws } = await startWeather();
    const { zone } = nws;
    nws.zone = { status: 500, body: "" };
    expect(await after(coded("1", "O.NEW"))).toMatchObject([{ weather_alert: { shape_precision: "REGION" } }]);
    expect(await events(ORLANDO)).toHaveLength(1);

    nws.zone = zone;
    expect(await after(coded("1", "O.NEW"))).toMatchObject([{ weather_alert: { shape_precision: "ZONE" } }]);
    expect(await events(ORLANDO)).toEqual([]);
    expect(await events(MIAMI)).toHaveLength(1);
  });

  test("coverage says that it sees only the United States", async () => {
    const { ok } = await startApi();
    const { coverage } = await ok("events/list-events", { kinds: "SEVERE_WEATHER", countries: "FR" });
    expect(coverage).toMatchObject([{ complete: false, note: expect.stringContaining("only for the United States") }]);
  });

  test("every state has a box of its own, which holds its cities", async () => {
    const boxesOf = (state) => boxesRoundZone(`${state}Z001`);
    const cities = (await allCities()).filter(({ country }) => country === "US");

    expect(Object.keys(US_STATES).filter((state) => boxesOf(state).length !== 1)).toEqual([]);
    expect(cities.length).toBeGreaterThan(100);
    expect(cities.filter((city) => !boxesOf(city.provinceCode).some((box) => inBox(box, city)))).toEqual([]);
  });

  test("a zone across 180 degrees has an outline on each side", () => {
    const islands = [179, -179].map((x) => [0, 0.5, 0.25].map((step) => [x + step, 52 + step * step]));
    expect(outlineOf(islands).map((ring) => Math.min(...ring.map(([x]) => x)))).toEqual([179, -179]);
  });
});

describe("tsunamis", () => {
  async function startCentres() {
    const api = await startApi();
    const latest = {};
    api.upstream.answer("tsunami.gov", ({ url }) => {
      const bulletin = latest[/PAAQ|PHEB/.exec(url.pathname)[0]];
      return text(bulletin ? atomOf(bulletin) : atomOf(), "application/xml");
    });
    const events = async (fields) => (await api.ok("events/list-events", { kinds: "TSUNAMI", ...fields })).events;
    function after(centre, event, category) {
      api.clock.advance({ minutes: 3 });
      latest[centre] = { centre, event, category, atMs: api.clock.now(), place: "Fiji", latitude: -17, longitude: 179 };
      return events();
    }
    return { ...api, events, after };
  }
  const id = "noaa-tsunami-PAAQ-a1";

  test("a warning outlives a statement on another earthquake, and keeps its id when it is cancelled", async () => {
    const { after, events } = await startCentres();

    expect(await after("PAAQ", "a1", "Warning")).toMatchObject([{ id, severity: "EXTREME", status: "ACTIVE" }]);
    expect(await events({ lat: -21.1, lon: -175.2 })).toHaveLength(1);
    expect(await events({ lat: 51.5, lon: 0 })).toEqual([]);
    expect(await after("PAAQ", "b2", "Information")).toMatchObject([{ id, revision: 1, status: "ACTIVE" }]);
    expect(await after("PAAQ", "a1", "Cancellation")).toMatchObject([
      { id, severity: "EXTREME", status: "ENDED", started_at: NOW + 3 * MINUTE, ended_at: NOW + 9 * MINUTE },
    ]);
  });

  test("two centres give one event, which lasts while either warns, and lapses after 12 hours", async () => {
    const { after, events, clock } = await startCentres();
    await after("PAAQ", "a1", "Advisory");

    const both = { id, related_ids: ["noaa-tsunami-PHEB-77"], severity: "SEVERE", status: "ACTIVE" };
    expect(await after("PHEB", "77", "Threat")).toMatchObject([both]);
    expect(await after("PAAQ", "a1", "Cancellation")).toMatchObject([both]);
    clock.advance({ hours: 12 });
    expect(await events()).toMatchObject([{ id, status: "ENDED", ended_at: NOW + 6 * MINUTE + 12 * HOUR }]);
  });

  test("a test is no event, and an unknown category is not taken for harmless", async () => {
    const { after } = await startCentres();
    expect(await after("PAAQ", "t0", "Test")).toEqual([]);
    expect(await after("PAAQ", "a1", "Alarm")).toMatchObject([{ id, status: "ACTIVE" }]);
  });
});
