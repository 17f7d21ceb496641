import { expect } from "vitest";
import { Event_Confidence, Event_Kind, Event_Severity } from "../../../gen/worldmon/events/v1/event_pb.js";
import { EXAMPLE_WATCHLIST, saveExamples } from "../../support/alerts.js";
import { HOUR, NOW } from "../../support/api.js";
import { eventAt, square } from "../../support/events.js";

// Of the kinds, this is the quickest to ingest.
const kind = Event_Kind.AIRPORT_DISRUPTION;
const RECORDED = [
  eventAt("north", { kind, where: [20, 20], shape: square(19, 19, 2), countries: ["TD"], at: NOW - 3 * HOUR }),
  eventAt("south", { kind, where: [-20, -20], severity: Event_Severity.SEVERE, at: NOW - 1 }),
  eventAt("doubtful", { kind, confidence: Event_Confidence.LOW }),
];

async function before(api) {
  await api.app.store.history.events.commit({ events: RECORDED, covered: [] });
  await saveExamples(api);
}
const centre = { lat: 20, lon: 20 };
const filtered = {
  before,
  base: { kinds: ["AIRPORT_DISRUPTION"] },
  given: { lat: centre, lon: centre, radius_km: centre },
  offline(body, headers) {
    expect(body.sources.filter(({ state }) => state === "UNAVAILABLE")).not.toEqual([]);
    expect((body.coverage ?? []).filter(({ complete }) => complete)).toEqual([]);
    expect(headers.get("cache-control")).toBe("no-store");
  },
};
const filters = {
  start: NOW - HOUR,
  end: NOW - HOUR,
  kinds: "FLOOD",
  min_severity: "SEVERE",
  min_confidence: "LOW",
  countries: "TD",
  as_of: NOW - 1,
  lat: 0,
  lon: 0,
  radius_km: 9000,
  place: "country:TD",
  watchlist_id: EXAMPLE_WATCHLIST,
  geometry: JSON.stringify(square(10, 10, 20)),
};

export default {
  "events/get-situation": {
    ...filtered,
    base: {},
    // Ingesting every kind for every field would take a minute.
    kinds: [],
    changes: filters,
    offline(body, headers) {
      expect(body.summary).toMatch(/^Not enough is known/);
      expect(body.failed_parts).toEqual(["risks", "advisories"]);
      expect(body.counts.filter(({ complete }) => complete)).toEqual([]);
      expect(headers.get("cache-control")).not.toMatch(/max-age=\d{3}/);
    },
  },
  "events/list-events": { ...filtered, changes: { ...filters, include_geometry: true, compact: true } },
  "events/get-event": { ...filtered, base: { id: "north" }, changes: { id: "south", as_of: NOW - 1 } },
  "events/get-event-counts": { ...filtered, changes: { ...filters, step: "HOUR", group_by: "SEVERITY" } },
  "events/list-changes": { ...filtered, changes: { ...filters, include_geometry: true, since: NOW, from_now: true } },
  "events/list-places": {
    base: { query: "Strait" },
    changes: { query: "Sudan", limit: 1 },
    offline: ({ places }) => expect(places).not.toEqual([]),
  },
};
