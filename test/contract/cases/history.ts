import { expect } from "vitest";
import { NOW } from "../../support/api.js";

const before = (api) => api.ok("supply_chain/get-chokepoint-status");

export default {
  "history/list-series": { before, changes: { query: "hormuz" } },
  "history/get-series": {
    before,
    base: { ids: ["chokepoint/hormuz"] },
    changes: { ids: ["chokepoint/suez"], start: NOW + 1, end: NOW - 1, step: "DAY" },
    offline: (body) =>
      expect(body).toMatchObject({ points: [], series: [{ note: "Nothing was recorded in this range." }] }),
  },
};
