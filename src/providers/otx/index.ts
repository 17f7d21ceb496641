import { z } from "zod";
import {
  CriticalityLevel,
  type CyberThreat,
  CyberThreatSource,
  CyberThreatType,
} from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, isoSecond, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeText, type Records, readRecords, utcTime } from "../../feeds/records.js";
import {
  domainIndicator,
  ipIndicator,
  loadedThreats,
  type ThreatFeed,
  threatOf,
  urlIndicator,
} from "../../models/threats.js";
import { asFailure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const apiKey = credential(
  "OTX_API_KEY",
  "Unlocks indicators from the reports that you follow.",
  "https://otx.alienvault.com/api",
);

export const otx = defineProvider({
  id: "otx",
  name: "Open Threat Exchange",
  url: "https://otx.alienvault.com",
  attribution: "LevelBlue Open Threat Exchange",
  licence: "OTX's end-user agreement; free for non-commercial use",
  commercialUse: "unclear",
  settings: [apiKey],
  quotas: () => [{ calls: 10_000, perMs: HOUR_MS }],
});

const subscribed: Endpoint = {
  id: "pulses",
  baseUrl: "https://otx.alienvault.com/api/v1/pulses/subscribed",
  timeoutMs: 30 * SECOND_MS,
};
const DAYS = 7;
const PULSES_PER_PAGE = 20;
const MAX_PAGES = 3;
const MAX_INDICATORS = 5000;

const Page = z.object({ results: z.array(z.unknown()), next: z.string().nullish() });
const Family = z.union([z.string(), z.object({ display_name: z.string() }).transform((named) => named.display_name)]);
const Pulse = z.object({
  modified: utcTime,
  tlp: maybeText,
  tags: z.array(z.string()).catch([]),
  malware_families: z.array(Family).catch([]),
  indicators: z.array(z.unknown()),
  more_indicators: z.boolean().catch(false),
});
const Entry = z.object({
  indicator: z.string(),
  type: z.string(),
  created: utcTime.nullish(),
  expiration: utcTime.nullish(),
  is_active: z.union([z.number(), z.boolean()]).nullish(),
  role: maybeText,
});

const INDICATOR_BY_TYPE = new Map([
  ["IPv4", ipIndicator],
  ["IPv6", ipIndicator],
  ["domain", domainIndicator],
  ["hostname", domainIndicator],
  ["URL", urlIndicator],
]);
const TYPE_BY_ROLE = new Map([
  ["command_and_control", CyberThreatType.C2_SERVER],
  ["malware_hosting", CyberThreatType.MALWARE_HOST],
  ["phishing", CyberThreatType.PHISHING],
]);

function readPulse(pulse: z.infer<typeof Pulse>, nowMs: number): Promise<Records<CyberThreat>> {
  return readRecords(pulse.indicators, Entry, ({ indicator, type, created, expiration, is_active, role }) => {
    const schema = INDICATOR_BY_TYPE.get(type);
    if (!schema || !(is_active ?? true) || (expiration && expiration < nowMs)) return undefined;
    return threatOf(otx, CyberThreatSource.COMMUNITY_EXCHANGE, {
      indicator: schema.parse(indicator),
      type: TYPE_BY_ROLE.get(role) ?? CyberThreatType.MALICIOUS_URL,
      severity: CriticalityLevel.MEDIUM,
      // A report that names several families does not say which this indicator belongs to.
      malwareFamily: pulse.malware_families.length === 1 ? pulse.malware_families[0] : undefined,
      tags: pulse.tags,
      firstSeenMs: created ?? undefined,
      lastSeenMs: pulse.modified,
    });
  });
}

export const otxIndicators: ThreatFeed = defineFeed({
  id: "otx/indicators",
  provider: otx,
  needs: [apiKey],
  freshForMs: () => HOUR_MS,
  maxContentAgeMs: () => 90 * DAY_MS,
  plausible: { read: [0, 1_000_000] },
  probe: () => null,
  async load(_, io) {
    const headers = { "x-otx-api-key": io.settings.get(apiKey) };
    const modified_since = isoSecond(io.nowMs - DAYS * DAY_MS).slice(0, -1);
    const rows: unknown[] = [];
    let partial: string | undefined;
    let hasMore = true;
    // Pages are counted here, so that the key never goes to an address that a reply supplied.
    for (let page = 1; hasMore && !partial && page <= MAX_PAGES; page++) {
      try {
        const query = { limit: PULSES_PER_PAGE, page, modified_since };
        const { results, next } = await io.json({ endpoint: subscribed, query, headers }, Page);
        rows.push(...results);
        hasMore = Boolean(next);
      } catch (error) {
        if (page === 1) throw error;
        partial = `Page ${page} of its reports ${asFailure(error).message}`;
      }
    }
    // Only these two labels allow a report to be passed on to anyone.
    const pulses = await readRecords(rows, Pulse, (pulse) => (/^(white|clear)$/i.test(pulse.tlp) ? pulse : undefined));
    const all: Records<CyberThreat> = { ...pulses, value: [] };
    for (const pulse of pulses.value) {
      const { value, read, dropped } = await readPulse(pulse, io.nowMs);
      hasMore ||= pulse.more_indicators || all.value.length + value.length > MAX_INDICATORS;
      all.value.push(...value.slice(0, MAX_INDICATORS - all.value.length));
      all.read += read;
      all.dropped += dropped;
    }
    const note = `From the public reports that the key's account follows, changed in the last ${DAYS} days`;
    return { ...loadedThreats(all, hasMore ? `${note}; they hold more than was read` : note), partial };
  },
});

export default { provider: otx, feeds: [otxIndicators], sample: () => import("./sample.js") } satisfies ProviderModule;
