import { DAY_MS, MINUTE_MS } from "../../base/time.js";
import { latestTimes } from "../../sandbox/crypto.js";
import { drift } from "../../sandbox/drift.js";
import { json, type Sample } from "../../sandbox/sample.js";

const FOURTH_HALVING = { atMs: Date.UTC(2024, 3, 20), height: 840_000 };

export const sample: Sample = {
  hosts: ["mempool.space"],
  answer: ({ nowMs }) =>
    json({
      hashrates: latestTimes(nowMs, DAY_MS, 90).map((ms) => ({
        timestamp: ms / 1000,
        avgHashrate: 1e21 * (1 + 0.2 * drift("hash rate", ms / DAY_MS)),
      })),
      difficulty: latestTimes(nowMs, 14 * DAY_MS, 6).map((ms) => ({
        time: ms / 1000,
        height: FOURTH_HALVING.height + Math.round((ms - FOURTH_HALVING.atMs) / (10 * MINUTE_MS)),
        difficulty: 1.4e14,
      })),
    }),
};
