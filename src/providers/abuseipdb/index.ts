import { z } from "zod";
import {
  CriticalityLevel,
  type CyberThreat,
  CyberThreatSource,
  CyberThreatType,
} from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeText, readRecords, utcTime } from "../../feeds/records.js";
import { ipIndicator, loadedThreats, type ThreatFeed, threatOf } from "../../models/threats.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const apiKey = credential(
  "ABUSEIPDB_API_KEY",
  "Unlocks the addresses most reported for abuse.",
  "https://www.abuseipdb.com/register",
);

export const abuseIpDb = defineProvider({
  id: "abuseipdb",
  name: "AbuseIPDB",
  url: "https://www.abuseipdb.com",
  attribution: "AbuseIPDB",
  licence: "The free plan is for non-commercial use, and restricts republishing",
  commercialUse: "unclear",
  settings: [apiKey],
  quotas: () => [{ calls: 5, perMs: DAY_MS }],
});

const blacklist: Endpoint = { id: "blacklist", baseUrl: "https://api.abuseipdb.com/api/v2/blacklist", retry: false };
const LIMIT = 500;

const List = z.object({ data: z.array(z.unknown()) });
const Row = z.object({
  ipAddress: ipIndicator,
  countryCode: maybeText,
  abuseConfidenceScore: z.number(),
  lastReportedAt: utcTime.nullish(),
});

function toThreat({
  ipAddress,
  countryCode,
  abuseConfidenceScore: score,
  lastReportedAt,
}: z.infer<typeof Row>): CyberThreat {
  return threatOf(abuseIpDb, CyberThreatSource.IP_REPUTATION, {
    indicator: ipAddress,
    type: CyberThreatType.MALWARE_HOST,
    severity: score >= 90 ? CriticalityLevel.HIGH : score >= 50 ? CriticalityLevel.MEDIUM : CriticalityLevel.LOW,
    country: countryCode,
    tags: ["abuse-reports"],
    lastSeenMs: lastReportedAt ?? undefined,
  });
}

export const abusiveAddresses: ThreatFeed = defineFeed({
  id: "abuseipdb/addresses",
  provider: abuseIpDb,
  needs: [apiKey],
  // With the early refresh, that is a call every 6.3 hours, within the daily quota of five.
  freshForMs: () => 7 * HOUR_MS,
  retryAfterMs: 2 * HOUR_MS,
  maxContentAgeMs: () => 7 * DAY_MS,
  plausible: { read: [100, 500] },
  probe: () => null,
  outageIfEmpty: { items: "addresses" },
  async load(_, io) {
    const headers = { key: io.settings.get(apiKey), accept: "application/json" };
    const { data } = await io.json({ endpoint: blacklist, query: { limit: LIMIT }, headers }, List);
    const note = `At most ${LIMIT} addresses, reported for abuse of any kind and filed here as malware hosts`;
    return loadedThreats(await readRecords(data, Row, toThreat), note);
  },
});

export default {
  provider: abuseIpDb,
  feeds: [abusiveAddresses],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
