import {
  type CyberThreat,
  type ListCyberThreatsRequest,
  CyberThreatSource as Source,
  CyberThreatType as Type,
} from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { CyberServiceRoutes } from "../../../gen/worldmon/cyber/v1/cyber_routes.js";
import { messageOf } from "../../base/errors.js";
import { derivedFrom } from "../../feeds/derived.js";
import type { ThreatFeed } from "../../models/threats.js";
import { abusiveAddresses } from "../../providers/abuseipdb/index.js";
import { c2Servers } from "../../providers/c2intelfeeds/index.js";
import { feodoServers } from "../../providers/feodo-tracker/index.js";
import { phishingUrls } from "../../providers/openphish/index.js";
import { otxIndicators } from "../../providers/otx/index.js";
import { malwareUrls } from "../../providers/urlhaus/index.js";
import { type Deps, defineDomain } from "../../request/domain.js";
import { pageRanked } from "../../request/pages.js";
import { filterByRangeAndBox } from "./filters.js";
import { geoIpFile, type IpDatabase, openIpDatabase } from "./ip-database.js";
import { mergeThreats } from "./merge.js";
import { listVulnerabilities, vulnerabilityProviders } from "./vulnerabilities.js";

/** Most specific first, which breaks ties between equally severe reports. With no `types`, a list can hold any. */
const LISTS: readonly { feed: ThreatFeed; source: Source; types?: Type[] }[] = [
  { feed: feodoServers, source: Source.BOTNET_TRACKER, types: [Type.C2_SERVER] },
  { feed: malwareUrls, source: Source.URL_FEED, types: [Type.MALWARE_HOST, Type.MALICIOUS_URL] },
  { feed: phishingUrls, source: Source.URL_FEED, types: [Type.PHISHING] },
  { feed: c2Servers, source: Source.C2_FEED, types: [Type.C2_SERVER] },
  { feed: otxIndicators, source: Source.COMMUNITY_EXCHANGE },
  { feed: abusiveAddresses, source: Source.IP_REPUTATION, types: [Type.MALWARE_HOST] },
];

const PROVIDERS = LISTS.map(({ feed }) => feed.provider);

type Inputs = readonly [IpDatabase | undefined, ...(readonly CyberThreat[] | undefined)[]];

/** Reports are chosen before they are merged, so that every record has the type and source that were asked for. */
const mergerOf = ({ type, minSeverity }: ListCyberThreatsRequest): ((inputs: Inputs) => CyberThreat[]) =>
  derivedFrom(([database, ...lists]: Inputs) => {
    const reports = lists.flatMap((list) => list?.filter((report) => !type || report.type === type) ?? []);
    return mergeThreats(reports, database).filter(({ severity }) => severity >= minSeverity);
  });

async function openDatabase({ settings, log }: Deps): Promise<{ database?: IpDatabase; problem?: string }> {
  const path = settings.get(geoIpFile);
  try {
    return path ? { database: await openIpDatabase(path) } : {};
  } catch (error) {
    log.error({ cause: messageOf(error) }, `${geoIpFile.name} cannot be read`);
    return { problem: `Places are missing, as ${geoIpFile.name} is not a readable .mmdb file` };
  }
}

export const cyber = defineDomain(CyberServiceRoutes, {
  providers: { listCyberThreats: PROVIDERS, listVulnerabilities: vulnerabilityProviders },
  settings: [geoIpFile],
  create(deps) {
    const mergers = new Map<string, ReturnType<typeof mergerOf>>();
    let opened: ReturnType<typeof openDatabase> | undefined;
    return {
      listVulnerabilities,
      async listCyberThreats(request, context) {
        const { type, source, minSeverity } = request;
        const feeds = LISTS.filter(
          (list) => (!source || list.source === source) && (!type || (list.types?.includes(type) ?? true)),
        ).map(({ feed }) => feed);
        const lists = await Promise.all(feeds.map(async (feed) => (await context.read(feed, null)).value));
        const answered = feeds.filter((_, index) => lists[index]);
        if (feeds.length > 0 && answered.length === 0) throw context.toUnavailableError();
        opened ??= openDatabase(deps);
        const { database, problem } = await opened;
        for (const { provider } of problem ? answered : []) context.report(provider, { partial: problem });

        const filters = `${source} ${type} ${minSeverity}`;
        const merger = mergers.get(filters) ?? mergerOf(request);
        mergers.set(filters, merger);
        const threats = filterByRangeAndBox(merger([database, ...lists]), request, context, PROVIDERS);
        const { items, pagination } = await pageRanked(context, threats, ({ id }) => id);
        return { threats: items, pagination };
      },
    };
  },
});
