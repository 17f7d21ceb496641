import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type EpssScore, EpssScoreSchema } from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { afterItems } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeNumber, newest, readRecords, utcTime } from "../../feeds/records.js";
import { cveId } from "../../models/vulnerabilities.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const firstEpss = defineProvider({
  id: "first-epss",
  name: "Exploit Prediction Scoring System",
  url: "https://www.first.org/epss/",
  attribution: "EPSS, by FIRST (first.org/epss)",
  licence: "Free to use, with credit",
  commercialUse: "allowed",
  quotas: () => [{ calls: 1000, perMs: MINUTE_MS }],
});

const api: Endpoint = { id: "epss", baseUrl: "https://api.first.org/data/v1/epss" };

/** A reply holds no more than this. */
export const IDS_PER_CALL = 100;

const fraction = maybeNumber.pipe(z.number().min(0).max(1));
const Envelope = z.object({ data: z.array(z.unknown()) });
const Row = z.object({ cve: cveId, epss: fraction, percentile: fraction, date: utcTime });

/** The scores of some CVEs. One that has no score is absent. */
export const epssScores = defineFeed<readonly string[], Map<string, EpssScore>>({
  id: "first-epss/scores",
  provider: firstEpss,
  lookup: true,
  freshForMs: () => 6 * HOUR_MS,
  maxContentAgeMs: () => 5 * DAY_MS,
  outageIfEmpty: afterItems("scores"),
  plausible: { read: [3, 3] },
  probe: () => ["CVE-2021-26855", "CVE-2021-44228", "CVE-2023-6553"],
  async load(ids, io) {
    const { data } = await io.json({ endpoint: api, query: { cve: ids.join() } }, Envelope);
    const records = await readRecords(data, Row, ({ cve, epss, percentile, date }) => {
      return [cve, create(EpssScoreSchema, { probability: epss, percentile, scoredAt: BigInt(date) })] as const;
    });
    const value = new Map(records.value);
    return { ...records, value, dataAtMs: newest(value.values(), ({ scoredAt }) => scoredAt) };
  },
});

export default {
  provider: firstEpss,
  feeds: [epssScores],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
