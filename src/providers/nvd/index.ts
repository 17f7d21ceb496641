import { z } from "zod";
import type { Vulnerability } from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { always } from "../../feeds/empty-rule.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { newest, readRecords } from "../../feeds/records.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { type Assessment, CveRow, toAssessment, toVulnerability } from "./cve.js";

const apiKey = credential(
  "NVD_API_KEY",
  "Raises NVD's limit tenfold, for looking up CVEs that are not known to be exploited.",
  "https://nvd.nist.gov/developers/request-an-api-key",
);

export const nvd = defineProvider({
  id: "nvd",
  name: "National Vulnerability Database",
  url: "https://nvd.nist.gov",
  attribution: "This product uses data from the NVD API but is not endorsed or certified by the NVD.",
  licence: "US public domain",
  commercialUse: "allowed",
  settings: [apiKey],
  quotas: (settings) => [{ calls: settings.get(apiKey) ? 50 : 5, perMs: 30 * SECOND_MS }],
});

// Its 30 seconds are a rolling window, so calls are spaced as well as counted.
const limits = {
  baseUrl: "https://services.nvd.nist.gov/rest/json/cves/2.0",
  timeoutMs: 90 * SECOND_MS,
  maxBytes: 32 * 2 ** 20,
  concurrency: 1,
  maxQueue: 10,
};
const keyless: Endpoint = { id: "keyless", ...limits, minIntervalMs: 6500 };
const keyed: Endpoint = { id: "keyed", ...limits, minIntervalMs: 650 };

const PAGE_SIZE = 500;
const MAX_PAGES = 10;

const Page = z.object({ totalResults: z.int(), vulnerabilities: z.array(z.unknown()) });

/** `search` is written out, as a flag such as `hasKev` takes no equals sign. */
function fetchPage(search: string, io: FeedIo): Promise<z.infer<typeof Page>> {
  const key = io.settings.get(apiKey);
  return io.json({ endpoint: key ? keyed : keyless, path: `?${search}`, headers: { apikey: key } }, Page);
}

/** By CVE, for all of CISA's catalogue. It takes a few calls, where one for each CVE would take hours. */
export const exploitedAssessments = defineFeed<null, Map<string, Assessment>>({
  id: "nvd/exploited",
  provider: nvd,
  freshForMs: () => 12 * HOUR_MS,
  retryAfterMs: 2 * MINUTE_MS,
  maxContentAgeMs: () => 120 * DAY_MS,
  outageIfEmpty: always("vulnerabilities"),
  plausible: { read: [1000, PAGE_SIZE * MAX_PAGES] },
  probe: () => null,
  async load(_, io) {
    const value = new Map<string, Assessment>();
    let [read, dropped, total] = [0, 0, 0];
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const page = await fetchPage(`hasKev&resultsPerPage=${PAGE_SIZE}&startIndex=${read + dropped}`, io);
      const records = await readRecords(
        page.vulnerabilities,
        CveRow,
        ({ cve }) => [cve.id, toAssessment(cve)] as const,
      );
      for (const [id, assessment] of records.value) value.set(id, assessment);
      read += records.read;
      dropped += records.dropped;
      total = page.totalResults;
      if (page.vulnerabilities.length === 0 || read + dropped >= total) break;
    }
    const partial = read + dropped < total ? `Only ${read + dropped} of its ${total} records were fetched` : undefined;
    return { value, read, dropped, partial, dataAtMs: newest(value.values(), ({ publishedAt }) => publishedAt) };
  },
});

/** Null for a CVE that NVD does not have. */
export const cveById = defineFeed<string, Vulnerability | null>({
  id: "nvd/cve",
  provider: nvd,
  lookup: true,
  quotaShare: 0.7,
  freshForMs: () => 6 * HOUR_MS,
  plausible: {
    read: [1, 1],
    figure: { name: "Log4Shell's CVSS score", within: [9, 10], of: (cve) => cve?.cvss?.score },
  },
  probe: () => "CVE-2021-44228",
  async load(id, io) {
    const { vulnerabilities } = await fetchPage(`cveId=${encodeURIComponent(id)}`, io);
    const records = await readRecords(vulnerabilities, CveRow, ({ cve }) =>
      cve.id === id ? toVulnerability(cve) : undefined,
    );
    return { ...records, value: records.value[0] ?? null };
  },
});

export default {
  provider: nvd,
  feeds: [exploitedAssessments, cveById],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
