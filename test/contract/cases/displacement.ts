import { expect } from "vitest";

export default {
  "displacement/get-displacement-summary": {
    changes: { year: 2020, country_limit: 2, flow_limit: 2 },
  },
  "displacement/get-population-exposure": {
    base: { mode: "exposure", lat: 50.45, lon: 30.52 },
    changes: { mode: "countries", lat: 49, lon: 24, radius: 100 },
    given: { country: { mode: "countries" }, countries: { mode: "countries" } },
    offline(body, headers) {
      expect(body).toMatchObject({ success: true, exposure: { settlements_only: true } });
      expect(headers.get("cache-control")).not.toBe("no-store");
    },
  },
};
