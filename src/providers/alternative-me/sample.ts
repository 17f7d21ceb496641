import { DAY_MS } from "../../base/time.js";
import { latestTimes } from "../../sandbox/crypto.js";
import { drift } from "../../sandbox/drift.js";
import { json, type Sample } from "../../sandbox/sample.js";

const MOODS = ["Extreme Fear", "Fear", "Neutral", "Greed", "Extreme Greed"];

export const sample: Sample = {
  hosts: ["api.alternative.me"],
  answer({ url, nowMs }) {
    const data = latestTimes(nowMs, DAY_MS, Number(url.searchParams.get("limit") ?? 1))
      .reverse()
      .map((ms) => {
        const value = Math.round(50 + 49 * drift("BTC-USD", ms / DAY_MS));
        return {
          value: String(value),
          value_classification: MOODS[Math.floor(value / 20)],
          timestamp: String(ms / 1000),
        };
      });
    return json({ name: "Fear and Greed Index", data, metadata: { error: null } });
  },
};
