import { DAY, NOW } from "../../support/api.js";

const FILTERS = {
  start: NOW - 2 * DAY,
  end: NOW - 2 * DAY,
  country: "UA",
  sw_lat: 20,
  sw_lon: 30,
  min_confidence: "LOW",
};

// All of ACLED's events are HIGH, so confidence is tested on GDELT's.
const onGdelt = {
  given: { min_confidence: { min_confidence: "MEDIUM" } },
  envFor: (fields) => fields.min_confidence && { WORLDMON_DISABLED_PROVIDERS: "acled" },
};

export default {
  "conflict/list-armed-events": { ...onGdelt, changes: { ...FILTERS, event_type: "Battles" } },
  "conflict/list-unrest-events": { ...onGdelt, changes: { ...FILTERS, event_type: "Riots" } },
  "conflict/list-georef-events": {
    changes: { start: Date.UTC(2026, 7, 29), end: Date.UTC(2026, 7, 10), country: "UA", sw_lat: 20, sw_lon: 30 },
  },
  "conflict/get-humanitarian-summary": { base: { country_code: "UA" }, changes: { country_code: "DE" } },
  "conflict/list-iran-events": { changes: { sw_lat: 33, sw_lon: 55 } },
};
