export default {
  "maritime/get-vessel-snapshot": {},
  "maritime/list-vessels": {
    changes: { mmsi: "200000002" },
    given: { ne_lon: { sw_lon: -10 }, sw_lat: { ne_lat: 10 } },
  },
  "maritime/list-navigational-warnings": {
    changes: { area: "Persian Gulf", min_severity: "MODERATE", category: "WORKS", worst_first: true },
  },
};
