import { DAY, NOW } from "../../support/api.js";

export default {
  "maritime/get-vessel-snapshot": {},
  // A page holds 100 vessels, so the edges must cut into the first of them.
  "maritime/list-vessels": { changes: { mmsi: "200000002", sw_lat: 60, sw_lon: 22 } },
  "maritime/list-navigational-warnings": {
    changes: {
      area: "Persian Gulf",
      min_severity: "MODERATE",
      category: "WORKS",
      worst_first: true,
      start: NOW + 3650 * DAY,
      end: NOW - 3650 * DAY,
    },
  },
};
