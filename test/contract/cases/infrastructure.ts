import { DAY, NOW } from "../../support/api.js";

const sample = (count) => ({ type: "vessels", count });

export default {
  "infrastructure/list-internet-outages": {
    base: { start: NOW - 7 * DAY, end: NOW },
    changes: { start: NOW - DAY, end: NOW - 2 * DAY, country: "SD" },
  },
  "infrastructure/list-service-statuses": { changes: { status: "DEGRADED" } },
  "infrastructure/get-temporal-baseline": {
    before: ({ ok }) =>
      ok("infrastructure/record-baseline-snapshot", { updates: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(sample) }),
    base: { type: "vessels" },
    changes: { type: "news", region: "baltic", count: 15 },
  },
  "infrastructure/record-baseline-snapshot": {
    base: { updates: [sample(1)] },
    changes: { updates: [sample(1), sample(2)] },
  },
  "infrastructure/list-baselines": {
    before: async ({ ok, app }) => {
      await ok("infrastructure/record-baseline-snapshot", { updates: [sample(1), { type: "news", count: 1 }] });
      const value = JSON.stringify({ format: 1, samples: 1, mean: 1, m2: 0 });
      await app.store.documents.commit([{ collection: "baselines", id: '["news","unowned"]', version: 0, value }]);
    },
    changes: { type: "news", mine: true },
  },
  "infrastructure/delete-baseline": {
    before: ({ ok }) => ok("infrastructure/record-baseline-snapshot", { updates: [sample(1)] }),
    base: { type: "vessels", region: "global" },
    changes: { type: "news", region: "baltic" },
  },
};
