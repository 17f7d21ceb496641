import { z } from "zod";
import { CriticalityLevel, CyberThreatSource, CyberThreatType } from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { HOUR_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { readRecords } from "../../feeds/records.js";
import { ipIndicator, linesOf, loadedThreats, type ThreatFeed, threatOf } from "../../models/threats.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const c2IntelFeeds = defineProvider({
  id: "c2intelfeeds",
  name: "C2IntelFeeds",
  url: "https://github.com/drb-ra/C2IntelFeeds",
  attribution: "C2IntelFeeds by drb-ra, from Censys data",
  licence: "CC BY-NC-SA 4.0",
  commercialUse: "forbidden",
});

// The domain lists beside it are not read: they hold innocent sites that implants use as cover.
const addresses: Endpoint = {
  id: "addresses",
  baseUrl: "https://raw.githubusercontent.com/drb-ra/C2IntelFeeds/master/feeds/IPC2s-30day.csv",
};

const Row = z.tuple([ipIndicator, z.string()], z.string());

export const c2Servers: ThreatFeed = defineFeed({
  id: "c2intelfeeds/servers",
  provider: c2IntelFeeds,
  freshForMs: () => HOUR_MS,
  plausible: { read: [20, 10_000] },
  probe: () => null,
  outageIfEmpty: { items: "addresses" },
  async load(_, io) {
    const lines = linesOf(await io.fetch({ endpoint: addresses }, (reply) => reply.text()));
    const rows = lines.map((line) => line.split(","));
    const records = await readRecords(rows, Row, ([indicator, label]) =>
      threatOf(c2IntelFeeds, CyberThreatSource.C2_FEED, {
        indicator,
        type: CyberThreatType.C2_SERVER,
        severity: CriticalityLevel.MEDIUM,
        malwareFamily: /^Possible (.+) C2 IP$/.exec(label)?.[1],
      }),
    );
    return loadedThreats(records, "Possible servers, seen in the last 30 days; it gives no times");
  },
});

export default {
  provider: c2IntelFeeds,
  feeds: [c2Servers],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
