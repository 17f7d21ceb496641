import { z } from "zod";
import {
  CriticalityLevel,
  type CyberThreat,
  CyberThreatSource,
  CyberThreatType,
} from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { quoted } from "../../base/errors.js";
import { DAY_MS, MINUTE_MS } from "../../base/time.js";
import { isEmptyList } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeText, readRecords, utcTime } from "../../feeds/records.js";
import { abuseChKey, loadedThreats, type ThreatFeed, threatOf, urlIndicator } from "../../models/threats.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const urlhaus = defineProvider({
  id: "urlhaus",
  name: "URLhaus",
  url: "https://urlhaus.abuse.ch",
  attribution: "URLhaus, abuse.ch",
  licence: "abuse.ch's fair-use terms; commercial use may need a paid plan",
  commercialUse: "unclear",
  settings: [abuseChKey],
});

const recent: Endpoint = { id: "recent", baseUrl: "https://urlhaus-api.abuse.ch/v1/urls/recent/limit/1000/" };

const Recent = z.object({ query_status: z.string(), urls: z.array(z.unknown()).optional() });
const Row = z.object({
  url: urlIndicator,
  url_status: maybeText,
  date_added: utcTime,
  threat: maybeText,
  tags: z.array(z.string()).nullish(),
});

// Tags mix families with file types and architectures, so only a known name is taken for a family.
const FAMILIES = new Map(
  "AgentTesla Amadey AsyncRAT CobaltStrike Dridex Emotet Formbook Gafgyt GuLoader Hajime IcedID LummaStealer Mirai Mozi njRAT QakBot RedLineStealer RemcosRAT SmokeLoader Stealc Tsunami Vidar XWorm"
    .split(" ")
    .map((name) => [name.toLowerCase(), name]),
);
const SEVERITY_BY_STATUS = new Map([
  ["online", CriticalityLevel.HIGH],
  ["offline", CriticalityLevel.LOW],
]);

function toThreat({ url, url_status, date_added, threat, tags }: z.infer<typeof Row>): CyberThreat {
  return threatOf(urlhaus, CyberThreatSource.URL_FEED, {
    indicator: url,
    type: threat === "malware_download" ? CyberThreatType.MALWARE_HOST : CyberThreatType.MALICIOUS_URL,
    severity: SEVERITY_BY_STATUS.get(url_status) ?? CriticalityLevel.MEDIUM,
    malwareFamily: tags?.map((tag) => FAMILIES.get(tag.toLowerCase())).find(Boolean),
    tags: tags ?? [],
    firstSeenMs: date_added,
    lastSeenMs: date_added,
  });
}

export const malwareUrls: ThreatFeed = defineFeed({
  id: "urlhaus/urls",
  provider: urlhaus,
  needs: [abuseChKey],
  freshForMs: () => 15 * MINUTE_MS,
  retryAfterMs: 5 * MINUTE_MS,
  maxContentAgeMs: () => 7 * DAY_MS,
  plausible: { read: [20, 1000] },
  probe: () => null,
  outageIfEmpty: { items: "URLs", applies: (previous) => !isEmptyList(previous) },
  async load(_, io) {
    const headers = { "auth-key": io.settings.get(abuseChKey) };
    const { query_status, urls } = await io.json({ endpoint: recent, headers }, Recent);
    if (query_status !== "no_results" && (query_status !== "ok" || !urls))
      throw new Failure("unreadable", `answered with no list, and the status ${quoted(query_status)}`);
    const records = await readRecords(urls ?? [], Row, toThreat);
    return loadedThreats(records, "At most 1,000 URLs, from the last 3 days");
  },
});

export default {
  provider: urlhaus,
  feeds: [malwareUrls],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
