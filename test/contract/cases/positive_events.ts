import { HOUR, NOW } from "../../support/api.js";

export default {
  "positive_events/list-positive-geo-events": {
    changes: { start: NOW - 2 * HOUR, end: NOW - 2 * HOUR, country: "DE", category: "aid", min_confidence: "LOW" },
  },
};
