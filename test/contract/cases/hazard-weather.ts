import { DAY, NOW } from "../../support/api.js";

const MIAMI = { lat: 25.8, lon: -80.3 };

export default {
  "hazard/list-weather-alerts": {
    changes: {
      lat: 40,
      lon: -100,
      radius_km: 2000,
      place: "Guam",
      country: "AS",
      min_severity: "SEVERE",
      kind: "TSUNAMI_INFORMATION",
      include_geometry: true,
    },
    given: { lat: MIAMI, lon: MIAMI, radius_km: MIAMI },
  },
  "hazard/list-disease-outbreaks": { changes: { country: "AO", start: NOW - 7 * DAY } },
};
