import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type Vulnerability, VulnerabilitySchema } from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { sortedBy } from "../../base/order.js";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../../base/time.js";
import { always } from "../../feeds/empty-rule.js";
import { defineFeed, type Loaded } from "../../feeds/feed.js";
import { maybeText, newest, readRecords, utcTime } from "../../feeds/records.js";
import { cveId, cveUrl, latestAddedFirst } from "../../models/vulnerabilities.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { Reply } from "../../upstream/reply.js";
import type { ProviderModule } from "../module.js";

export const cisaKev = defineProvider({
  id: "cisa-kev",
  name: "CISA Known Exploited Vulnerabilities",
  url: "https://www.cisa.gov/known-exploited-vulnerabilities-catalog",
  attribution: "Cybersecurity and Infrastructure Security Agency",
  licence: "CC0",
  commercialUse: "allowed",
});

const FILE = "known_exploited_vulnerabilities.json";
const timeoutMs = 30 * SECOND_MS;
const site: Endpoint = { id: "site", baseUrl: `https://www.cisa.gov/sites/default/files/feeds/${FILE}`, timeoutMs };
// CISA's own copy. Its site sometimes refuses programs.
const mirror: Endpoint = {
  id: "mirror",
  baseUrl: `https://raw.githubusercontent.com/cisagov/kev-data/develop/${FILE}`,
  timeoutMs,
};

const Catalog = z.object({ count: z.int(), vulnerabilities: z.array(z.unknown()) });
const Entry = z.object({
  cveID: cveId,
  vendorProject: maybeText,
  product: maybeText,
  vulnerabilityName: maybeText,
  shortDescription: maybeText,
  requiredAction: maybeText,
  dateAdded: utcTime,
  dueDate: utcTime.optional().catch(undefined),
  knownRansomwareCampaignUse: maybeText,
  cwes: z.array(z.string()).nullish(),
});

function toVulnerability(entry: z.infer<typeof Entry>): Vulnerability {
  return create(VulnerabilitySchema, {
    id: entry.cveID,
    knownExploited: true,
    vendor: entry.vendorProject,
    product: entry.product,
    name: entry.vulnerabilityName,
    description: entry.shortDescription,
    requiredAction: entry.requiredAction,
    addedAt: BigInt(entry.dateAdded),
    dueAt: entry.dueDate === undefined ? undefined : BigInt(entry.dueDate),
    // The other value is "Unknown", which is not "no".
    usedByRansomware: entry.knownRansomwareCampaignUse === "Known" || undefined,
    cwes: entry.cwes ?? [],
    url: cveUrl(entry.cveID),
  });
}

async function readCatalog(reply: Reply): Promise<Loaded<Vulnerability[]>> {
  const { count, vulnerabilities } = await reply.json(Catalog);
  if (vulnerabilities.length < count)
    throw new Failure("unreadable", `gave only ${vulnerabilities.length} of its ${count} entries`);
  const records = await readRecords(vulnerabilities, Entry, toVulnerability);
  const value = sortedBy(records.value, latestAddedFirst);
  return { ...records, value, dataAtMs: newest(value, ({ addedAt }) => addedAt) };
}

/** The whole catalogue each time, as entries are edited in place. */
export const exploitedVulnerabilities = defineFeed<null, Vulnerability[]>({
  id: "cisa-kev/catalog",
  provider: cisaKev,
  freshForMs: () => HOUR_MS,
  maxContentAgeMs: () => 45 * DAY_MS,
  outageIfEmpty: always("vulnerabilities"),
  plausible: { read: [1000, 20_000] },
  probe: () => null,
  load: (_, io) =>
    io
      .fetchIfChanged({ endpoint: site }, readCatalog)
      .catch((siteFailure: unknown) =>
        io.fetch({ endpoint: mirror }, readCatalog).catch(() => Promise.reject(siteFailure)),
      ),
});

export default {
  provider: cisaKev,
  feeds: [exploitedVulnerabilities],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
