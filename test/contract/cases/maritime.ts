export default {
  "maritime/get-vessel-snapshot": {},
  "maritime/list-navigational-warnings": {
    changes: { area: "Persian Gulf", min_severity: "MODERATE", category: "WORKS", worst_first: true },
  },
};
