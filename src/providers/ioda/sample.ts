import { SECOND_MS } from "../../base/time.js";
import { outagesBetween } from "../../sandbox/outages.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["api.ioda.inetintel.cc.gatech.edu"],
  answer({ url }) {
    const [fromMs = 0, untilMs = 0] = ["from", "until"].map((name) => Number(url.searchParams.get(name)) * SECOND_MS);
    const data = outagesBetween(fromMs, untilMs).flatMap(({ country, startMs, endMs, dropPercent }) =>
      ["bgp", "ping-slash24"].map((datasource) => {
        const duration = (Math.min(endMs, untilMs) - startMs) / SECOND_MS;
        const score = (dropPercent * duration) / 60;
        return {
          location: `country/${country}`,
          start: startMs / SECOND_MS,
          duration,
          method: "median",
          datasource,
          score,
        };
      }),
    );
    return json({ type: "outages.events", error: null, data: Number(url.searchParams.get("page")) > 0 ? [] : data });
  },
};
