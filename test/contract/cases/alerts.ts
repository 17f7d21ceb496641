import { expect } from "vitest";
import { Event_Confidence, Event_Kind } from "../../../gen/worldmon/events/v1/event_pb.js";
import { saveExamples as before, EXAMPLE_ALERT, EXAMPLE_WATCHLIST as id } from "../../support/alerts.js";
import { DAY, NOW } from "../../support/api.js";
import { eventAt } from "../../support/events.js";

const terms = {
  kinds: ["FLOOD"],
  min_severity: "EXTREME",
  min_confidence: "LOW",
  sites: [{ lat: 1, lon: 2 }],
  conditions: [{ series: "risk/SD", above: 60 }],
};
const changes = { ...terms, name: "Ports", channels: [{ type: "webhook", url: "https://example.org/hook" }] };
const SHEET = "lat,lon\n1,2";
const otherFile = { text: "lat,lon\n3,4", file_base64: btoa(SHEET) };
// Of the kinds, this is the quickest to ingest.
const near = { kind: Event_Kind.AIRPORT_DISRUPTION, where: [20, 20], at: NOW - 2 * DAY };

export default {
  "alerts/create-watchlist": { base: { name: "Plants" }, changes },
  "alerts/get-watchlist": { before, base: { id }, changes: { id: "wl_other" } },
  "alerts/list-watchlists": { before },
  "alerts/update-watchlist": {
    before,
    base: { id, version: 1 },
    changes: { ...changes, id: "wl_other", version: 2, clear: ["sites"] },
    refused: ["version"],
  },
  "alerts/delete-watchlist": { before, base: { id }, changes: { id: "wl_other", version: 2 }, refused: ["version"] },
  "alerts/read-sites": { base: { text: SHEET }, changes: otherFile, refused: ["file_base64"] },
  "alerts/import-sites": {
    before,
    base: { text: SHEET, watchlist_id: id },
    changes: { ...otherFile, watchlist_id: "wl_other", version: 2, name: "Ports", append: true, dry_run: true },
    refused: ["file_base64", "version"],
  },
  "alerts/export-sites": {
    before,
    base: { watchlist_id: id },
    changes: { watchlist_id: "wl_none", file_format: "geojson" },
    refused: ["watchlist_id"],
  },
  "alerts/rotate-webhook-secret": {
    before,
    base: { watchlist_id: id },
    changes: { watchlist_id: "wl_other", channel_id: `mail-${id}`, overlap_hours: 0 },
    refused: ["channel_id"],
    stored: async ({ app }) => (await app.store.history.alerts.watchlist("local", id)).channels,
  },
  "alerts/list-alerts": { before, changes: { watchlist_id: id } },
  "alerts/send-test-alert": {
    before,
    base: { watchlist_id: id },
    changes: { watchlist_id: "wl_other", channel_id: `hook-${id}` },
  },
  "alerts/resend-alert": { before, base: { id: EXAMPLE_ALERT }, changes: { id: "al_other", channel_id: `hook-${id}` } },
  "alerts/preview-watchlist": {
    async before(api) {
      await before(api);
      const events = [eventAt("sure", near), eventAt("doubtful", { ...near, confidence: Event_Confidence.LOW })];
      const { history } = api.app.store;
      await history.events.commit({ events, covered: [] });
      await history.series.record({ points: [{ series: "risk/SD@1", atMs: NOW - DAY, value: 70 }] });
    },
    base: { kinds: ["AIRPORT_DISRUPTION"] },
    changes: { ...terms, watchlist_id: id, days: 1 },
    offline: ({ coverage }) => expect(coverage).toMatchObject([{ complete: false }]),
  },
};
