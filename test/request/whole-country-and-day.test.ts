import { describe, expect, test } from "vitest";
import { ListArmedEventsResponseSchema } from "../../gen/worldmon/conflict/v1/conflict_pb.js";
import { tableOf } from "../../src/cli/call/table.js";
import { boxTouchesCountry } from "../../src/geo/country-box.js";
import { json, text } from "../../src/sandbox/sample.js";
import { readable } from "../../src/server/mcp/fit.js";
import { DAY, HOUR, MINUTE, NOW, startApi } from "../support/api.js";
import { eventRow, publishEvents } from "../support/event-files.js";

const ARMED = "conflict/list-armed-events";
const LAST_6_HOURS = { start: NOW - 6 * HOUR, end: NOW };
const LIBREVILLE = { sw_lat: 0.3, ne_lat: 0.5, sw_lon: 9.35, ne_lon: 9.55 };
const NAIROBI = { sw_lat: -1.4, ne_lat: -1.2, sw_lon: 36.7, ne_lon: 36.9 };
const ids = (records) => records.map(({ id }) => id);
const feodo = (country, last_online) => json([{ ip_address: "192.0.2.1", status: "online", country, last_online }]);

describe("a record of a whole country", () => {
  test.each([
    ["Libreville", [0.3, 0.5, 9.35, 9.55], "GA", "CM"],
    ["Nuuk", [64.1, 64.3, -51.8, -51.6], "GL", "DK"],
    ["Honolulu", [21.2, 21.4, -158, -157.7], "US", "MX"],
    ["Leeds", [53.7, 53.9, -1.7, -1.4], "GB", "IE"],
    ["Simferopol", [44.9, 45, 34, 34.2], "UA", "RU"],
    ["Maseru's hinterland", [-29.6, -29.5, 28, 28.1], "LS", "ZA"],
    ["Laayoune", [27.1, 27.2, -13.3, -13.1], "EH", "MR"],
    ["Fiji, across 180 degrees", [-17, -16, 179.5, -179.5], "FJ", "GA"],
    ["a strip from Spain to Italy", [43.7, 43.8, -9, 12], "FR", "DE"],
  ])("a box round %s touches its country, and no other", (_, [south, north, west, east], inside, outside) => {
    const box = { south, north, west, east };
    expect([boxTouchesCountry(box, inside), boxTouchesCountry(box, outside)]).toEqual([true, false]);
  });

  test("the open sea between a country's islands is not that country", () => {
    expect(boxTouchesCountry({ south: 37.5, north: 37.6, west: -30, east: -29.9 }, "PT")).toBe(false);
  });

  test("an outage of Gabon is found round Libreville", async () => {
    const { ok, upstream } = await startApi();
    const drop = { location: "country/GA", start: (NOW - 2 * HOUR) / 1000, duration: 3600, score: 99 * 60 };
    upstream.answer("ioda", json({ data: ["bgp", "ping-slash24"].map((datasource) => ({ ...drop, datasource })) }));
    const within = async (box) =>
      (await ok("infrastructure/list-internet-outages", { ...LAST_6_HOURS, ...box })).outages;
    expect(await within(LIBREVILLE)).toMatchObject([{ country: "GA", severity: "TOTAL" }]);
    expect(await within(NAIROBI)).toEqual([]);
  });

  test("so are events and threats placed only by the country, but not those in another of its towns", async () => {
    const { ok, upstream } = await startApi();
    publishEvents(upstream, {
      [NOW - 20 * MINUTE]: [
        eventRow({ id: 1, fips: "GB", type: 1, place: "Gabon", at: [-1, 11.75] }),
        eventRow({ id: 2, fips: "GB", place: "Franceville, Haut-Ogooue, Gabon", at: [-1.63, 13.58] }),
      ],
    });
    const rows = [
      "id,where_prec,date_start,date_end,best,country_id,country,adm_1,latitude,longitude,side_a,side_b,low,high,type_of_violence,source_original",
      "1,6,2026-09-02,2026-09-02,1,481,Gabon,,-1,11.75,A,B,1,1,1,",
      "2,1,2026-09-02,2026-09-02,1,481,Gabon,,-1.63,13.58,A,B,1,1,1,",
    ];
    upstream.answer("candidateged", text(rows.join("\n")));
    upstream.answer("feodo", feodo("GA", "2026-10-14"));
    const found = async (box) => [
      ids((await ok(ARMED, { ...box, min_confidence: "LOW" })).events),
      ids((await ok("conflict/list-georef-events", box)).events),
      (await ok("cyber/list-cyber-threats", { ...box, source: "BOTNET_TRACKER" })).threats.length,
    ];
    expect(await found(LIBREVILLE)).toEqual([["gdelt-1"], ["1"], 1]);
    expect(await found(NAIROBI)).toEqual([[], [], 0]);
  });
});

describe("a record known only by its day", () => {
  test("an event dated today is in the last 6 hours at noon, and is shown with no hour", async () => {
    const { ok, upstream } = await startApi({
      env: { ACLED_EMAIL: "a@example.com", ACLED_PASSWORD: "acled-password" },
    });
    const row = (event_id_cnty, event_date) => ({
      event_id_cnty,
      event_date,
      event_type: "Battles",
      latitude: 1,
      longitude: 2,
    });
    upstream.answer("acled/read", json({ data: [row("today", "2026-10-14"), row("yesterday", "2026-10-13")] }));

    const reply = await ok(ARMED, LAST_6_HOURS);

    expect(reply.events).toMatchObject([{ id: "today", occurred_at: Date.UTC(2026, 9, 14), date_only: true }]);
    expect(tableOf(ListArmedEventsResponseSchema, reply)).toMatch(/^today .* 2026-10-14 /m);
    expect(readable(ListArmedEventsResponseSchema, reply).events[0].occurred_at).toBe("2026-10-14");
    expect(ids((await ok(ARMED, { start: NOW - DAY, end: NOW - DAY })).events)).toEqual(["yesterday"]);
  });

  test("a report that was read at midnight keeps its hour", () => {
    const reply = { events: [{ id: "a", occurred_at: Date.UTC(2026, 9, 14) }] };
    expect(tableOf(ListArmedEventsResponseSchema, reply)).toContain("2026-10-14T00:00:00.000Z");
  });

  test.each([
    ["2026-10-14", [{ date_only: true }]],
    ["2026-10-13", []],
  ])("a server last online on %s, in the last 6 hours", async (day, threats) => {
    const { ok, upstream } = await startApi();
    upstream.answer("feodo", feodo("DE", day));
    const reply = await ok("cyber/list-cyber-threats", { ...LAST_6_HOURS, source: "BOTNET_TRACKER" });
    expect(reply.threats).toMatchObject(threats);
  });
});
