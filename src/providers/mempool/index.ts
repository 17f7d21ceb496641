import { z } from "zod";
import { sortedBy } from "../../base/order.js";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { readRecords } from "../../feeds/records.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const mempool = defineProvider({
  id: "mempool",
  name: "mempool.space",
  url: "https://mempool.space",
  attribution: "mempool.space",
  licence: "no data licence is published",
  commercialUse: "unclear",
});

// Three months, as a 30-day change of a 7-day mean needs 37 days.
const mining: Endpoint = { id: "mining", baseUrl: "https://mempool.space/api/v1/mining/hashrate/3m" };

export interface Mining {
  /** One a day, oldest first. */
  hashRates: { atMs: number; hashesPerSecond: number }[];
  /** The latest change of difficulty: a block whose height and time are known. */
  retarget: { atMs: number; height: number } | undefined;
}

const Envelope = z.object({ hashrates: z.array(z.unknown()), difficulty: z.array(z.unknown()).default([]) });
const Day = z.object({ timestamp: z.int(), avgHashrate: z.number() });
// The server sends `time`, and its documentation shows `timestamp`.
const Retarget = z.union([
  z.object({ height: z.int(), time: z.int() }),
  z.object({ height: z.int(), timestamp: z.int() }),
]);

export const mempoolMining = defineFeed<null, Mining>({
  id: "mempool/mining",
  provider: mempool,
  freshForMs: () => HOUR_MS,
  maxContentAgeMs: () => 7 * DAY_MS,
  plausible: {
    read: [60, 200],
    figure: { name: "hashes a second", within: [1e20, 1e23], of: ({ hashRates }) => hashRates.at(-1)?.hashesPerSecond },
  },
  probe: () => null,
  outageIfEmpty: { items: "hash rates", isEmpty: ({ hashRates }) => hashRates.length === 0 },
  async load(_, io) {
    const { hashrates, difficulty } = await io.json({ endpoint: mining }, Envelope);
    // A rate of 0 means that the server's node was down.
    const days = await readRecords(hashrates, Day, ({ timestamp, avgHashrate }) =>
      avgHashrate > 0 ? { atMs: timestamp * SECOND_MS, hashesPerSecond: avgHashrate } : undefined,
    );
    const retargets = await readRecords(difficulty, Retarget, (row) => ({
      atMs: ("time" in row ? row.time : row.timestamp) * SECOND_MS,
      height: row.height,
    }));
    const hashRates = sortedBy(days.value, ({ atMs }) => [atMs, ""]);
    return {
      value: { hashRates, retarget: sortedBy(retargets.value, ({ height }) => [height, ""]).at(-1) },
      read: days.read + retargets.read,
      dropped: days.dropped + retargets.dropped,
      dataAtMs: hashRates.at(-1)?.atMs,
    };
  },
});

export default {
  provider: mempool,
  feeds: [mempoolMining],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
