import { z } from "zod";
import { sortedBy } from "../../base/order.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeNumber, maybeText, readRecords } from "../../feeds/records.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const alternativeMe = defineProvider({
  id: "alternative-me",
  name: "Crypto Fear and Greed Index",
  url: "https://alternative.me/crypto/fear-and-greed-index/",
  attribution: "alternative.me",
  licence: "free to use, with the source named beside the data",
  commercialUse: "allowed",
  quotas: () => [{ calls: 60, perMs: MINUTE_MS }],
});

const index: Endpoint = { id: "index", baseUrl: "https://api.alternative.me/fng/" };

export interface Sentiment {
  atMs: number;
  value: number;
  label: string;
}

const Envelope = z.object({
  data: z.array(z.unknown()),
  metadata: z.object({ error: z.null().optional() }).optional(),
});
const Reading = z.object({
  value: maybeNumber.pipe(z.int().min(0).max(100)),
  value_classification: maybeText,
  timestamp: maybeNumber.pipe(z.int().min(0).max(1e11)),
});

/** The last 30 days, oldest first. */
export const fearAndGreed = defineFeed<null, Sentiment[]>({
  id: "alternative-me/fear-greed",
  provider: alternativeMe,
  freshForMs: () => HOUR_MS,
  maxContentAgeMs: () => 4 * DAY_MS,
  plausible: { read: [25, 30], figure: { name: "the index", within: [1, 100], of: (days) => days.at(-1)?.value } },
  probe: () => null,
  outageIfEmpty: { items: "readings" },
  async load(_, io) {
    const { data } = await io.json({ endpoint: index, query: { limit: 30, format: "json" } }, Envelope);
    const records = await readRecords(data, Reading, (row) => ({
      atMs: row.timestamp * SECOND_MS,
      value: row.value,
      label: row.value_classification,
    }));
    const value = sortedBy(records.value, ({ atMs }) => [atMs, ""]);
    return { ...records, value, dataAtMs: value.at(-1)?.atMs };
  },
});

export default {
  provider: alternativeMe,
  feeds: [fearAndGreed],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
