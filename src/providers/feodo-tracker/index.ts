import { z } from "zod";
import { CriticalityLevel, CyberThreatSource, CyberThreatType } from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeNumber, maybeText, readRecords, utcTime } from "../../feeds/records.js";
import { abuseChKey, ipIndicator, loadedThreats, type ThreatFeed, threatOf } from "../../models/threats.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const feodoTracker = defineProvider({
  id: "feodo-tracker",
  name: "Feodo Tracker",
  url: "https://feodotracker.abuse.ch",
  attribution: "Feodo Tracker, abuse.ch",
  licence: "CC0, under abuse.ch's fair-use terms, which may ask commercial users to subscribe",
  commercialUse: "unclear",
});

const blocklist: Endpoint = { id: "blocklist", baseUrl: "https://feodotracker.abuse.ch/downloads/ipblocklist.json" };

const Row = z.object({
  ip_address: ipIndicator,
  port: maybeNumber,
  status: maybeText,
  country: maybeText,
  first_seen: utcTime.nullish(),
  last_online: utcTime.nullish(),
  malware: maybeText,
});

// The list keeps servers marked online for months after it last reached them.
function serverSeverity({ status, last_online }: z.infer<typeof Row>, nowMs: number): CriticalityLevel {
  if (status !== "online") return status === "offline" ? CriticalityLevel.LOW : CriticalityLevel.MEDIUM;
  return last_online && nowMs - last_online <= 7 * DAY_MS ? CriticalityLevel.CRITICAL : CriticalityLevel.HIGH;
}

export const feodoServers: ThreatFeed = defineFeed({
  id: "feodo-tracker/servers",
  provider: feodoTracker,
  freshForMs: () => HOUR_MS,
  // The botnets that it follows can be quiet for months.
  maxContentAgeMs: () => 365 * DAY_MS,
  plausible: { read: [0, 5000] },
  probe: () => null,
  async load(_, io) {
    const headers = { "auth-key": io.settings.get(abuseChKey) };
    const rows = await io.json({ endpoint: blocklist, headers }, z.array(z.unknown()));
    const records = await readRecords(rows, Row, (row) => ({
      ...threatOf(feodoTracker, CyberThreatSource.BOTNET_TRACKER, {
        indicator: row.ip_address,
        type: CyberThreatType.C2_SERVER,
        severity: serverSeverity(row, io.nowMs),
        country: row.country,
        malwareFamily: row.malware,
        tags: [row.port === undefined ? "" : `port:${row.port}`, row.status],
        firstSeenMs: row.first_seen ?? undefined,
        lastSeenMs: row.last_online ?? row.first_seen ?? undefined,
      }),
      dateOnly: row.last_online ? true : undefined,
    }));
    return loadedThreats(records);
  },
});

export default {
  provider: feodoTracker,
  feeds: [feodoServers],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
