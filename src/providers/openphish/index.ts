import { CriticalityLevel, CyberThreatSource, CyberThreatType } from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { HOUR_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { readRecords } from "../../feeds/records.js";
import { linesOf, loadedThreats, type ThreatFeed, threatOf, urlIndicator } from "../../models/threats.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const openPhish = defineProvider({
  id: "openphish",
  name: "OpenPhish community feed",
  url: "https://openphish.com",
  attribution: "OpenPhish",
  licence: "Non-commercial use, and no redistribution without permission",
  commercialUse: "forbidden",
  offByDefault: true,
});

const feed: Endpoint = {
  id: "feed",
  baseUrl: "https://raw.githubusercontent.com/openphish/public_feed/refs/heads/main/feed.txt",
};

export const phishingUrls: ThreatFeed = defineFeed({
  id: "openphish/urls",
  provider: openPhish,
  freshForMs: () => 6 * HOUR_MS,
  plausible: { read: [50, 5000] },
  probe: () => null,
  outageIfEmpty: { items: "URLs" },
  async load(_, io) {
    const lines = linesOf(await io.fetch({ endpoint: feed }, (reply) => reply.text()));
    const records = await readRecords(lines, urlIndicator, (indicator) =>
      threatOf(openPhish, CyberThreatSource.URL_FEED, {
        indicator,
        type: CyberThreatType.PHISHING,
        severity: CriticalityLevel.MEDIUM,
      }),
    );
    return loadedThreats(records, "Its latest few hundred URLs; it gives no times");
  },
});

export default {
  provider: openPhish,
  feeds: [phishingUrls],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
