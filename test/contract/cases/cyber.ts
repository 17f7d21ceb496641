import { DAY, NOW } from "../../support/api.js";

export default {
  "cyber/list-cyber-threats": {
    changes: { start: NOW - DAY, end: NOW - 2 * DAY, type: "PHISHING", source: "C2_FEED", min_severity: "HIGH" },
  },
  "cyber/list-vulnerabilities": {
    changes: { id: "CVE-2020-900001", vendor: "acme", product: "gateway", start: NOW - 9 * DAY, end: NOW - 9 * DAY },
  },
};
