import { expect } from "vitest";

export default {
  "intelligence/get-risk-scores": { changes: { region: "UA", history_days: 7 } },
  "intelligence/get-index-status": { changes: { include_tension: true } },
  "intelligence/classify-event": {
    base: { event_description: "Port closed after an explosion" },
    changes: { event_description: "Floods kill 12", context: "Rebels claimed the shelling" },
    offline: (body) => expect(body).toMatchObject({ model: "keyword-classifier", classification: "accident" }),
  },
  "intelligence/get-country-intel-brief": { base: { country_code: "UA" }, changes: { country_code: "JP" } },
  "intelligence/list-travel-advisories": { changes: { country: "UA", issuer: "GB", warnings_only: true } },
  "intelligence/search-news-documents": {
    base: { query: "earthquake" },
    changes: {
      query: "flood",
      country: "DE",
      start_date: "20261014060000",
      end_date: "20261014060000",
      max_records: 3,
    },
  },
};
