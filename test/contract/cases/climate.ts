export default {
  "climate/list-climate-anomalies": { changes: { min_severity: "MODERATE" } },
  "climate/get-temperature-trend": {
    base: { lat: 52.5, lon: 13.4 },
    changes: { lat: 10, lon: 100, start_year: 2000, end_year: 2010 },
  },
};
