import type { MessageInitShape } from "@bufbuild/protobuf";
import { type ProviderStatusSchema, ProviderStatus_State as State } from "../../../gen/worldmon/system/v1/system_pb.js";
import { SystemServiceRoutes } from "../../../gen/worldmon/system/v1/system_routes.js";
import { compareText } from "../../base/order.js";
import { SECOND_MS } from "../../base/time.js";
import { VERSION } from "../../base/version.js";
import type { AnyFeed } from "../../feeds/feed.js";
import { whyNotConfigured } from "../../feeds/load.js";
import type { AnyStream } from "../../feeds/stream.js";
import { allFeeds, allProviders, allStreams } from "../../providers/registry.js";
import { type Deps, type Domain, defineDomain, operationName } from "../../request/domain.js";
import { type Provider, whySwitchedOff } from "../../upstream/provider.js";
import { quotasLeft } from "../../upstream/quota.js";
import { feedVerdict, providerVerdict, sentences, type Verdict } from "./status.js";

interface FeedStatus extends Verdict {
  id: string;
  fetchedAt?: bigint | undefined;
  dataAt?: bigint | undefined;
}

const byId = (a: { id: string }, b: { id: string }): number => compareText(a.id, b.id);
const timeOf = (ms: number | undefined): bigint | undefined => (ms === undefined ? undefined : BigInt(Math.trunc(ms)));
const latestOf = (times: (bigint | undefined)[]): bigint | undefined =>
  times.reduce((latest, time) => (latest === undefined || (time ?? latest) > latest ? time : latest), undefined);

async function feedStatus(
  feed: AnyFeed | AnyStream,
  { feeds, streams, settings }: Deps,
  nowMs: number,
): Promise<FeedStatus> {
  const { id } = feed;
  const unconfigured = whyNotConfigured(feed, settings);
  if (unconfigured) return { id, state: State.NOT_CONFIGURED, note: sentences([unconfigured]) };
  const record = await ("url" in feed ? streams.healthOf(feed) : feeds.health.recordOf(feed));
  const { state, note } = feedVerdict(record, nowMs);
  return {
    id,
    state: settings.sandbox && record.good ? State.SAMPLE : state,
    note,
    fetchedAt: timeOf(record.good?.atMs),
    dataAt: timeOf(record.good?.dataAtMs),
  };
}

export function feedsOf(provider: Provider): (AnyFeed | AnyStream)[] {
  return [...allFeeds, ...allStreams].filter((feed) => feed.provider === provider).sort(byId);
}

export function operationsFedBy(provider: Provider, domains: readonly Domain[]): string[] {
  return domains
    .flatMap((domain) =>
      Object.entries(domain.providers).flatMap(([method, providers]) =>
        providers.includes(provider) ? operationName(domain, method) : [],
      ),
    )
    .sort();
}

async function providerStatus(
  provider: Provider,
  deps: Deps,
  nowMs: number,
): Promise<MessageInitShape<typeof ProviderStatusSchema>> {
  const { settings, store, domains } = deps;
  const { id, name, url, attribution, licence, commercialUse } = provider;
  const own = feedsOf(provider);
  const feeds = await Promise.all(own.map((feed) => feedStatus(feed, deps, nowMs)));
  const off = whySwitchedOff(provider, settings);
  return {
    ...{ id, name, url, attribution, licence, commercialUse, feeds },
    ...(off ? { state: State.NOT_CONFIGURED, note: sentences([off]) } : providerVerdict(feeds)),
    fetchedAt: latestOf(feeds.map(({ fetchedAt }) => fetchedAt)),
    dataAt: latestOf(feeds.map(({ dataAt }) => dataAt)),
    quotas: (await quotasLeft(store.counters, provider, settings, nowMs)).map(({ calls, left, perMs, resetsAtMs }) => ({
      limit: calls,
      remaining: left,
      windowSeconds: Math.round(perMs / SECOND_MS),
      resetsAt: BigInt(resetsAtMs),
    })),
    settings: provider.settings?.map((setting) => ({
      name: setting.name,
      description: setting.about,
      isSet: settings.text(setting) !== undefined,
      signupUrl: setting.signupUrl,
    })),
    operations: operationsFedBy(provider, domains),
  };
}

export const system = defineDomain(SystemServiceRoutes, {
  providers: { listSources: [], getCatalog: [] },
  create: (deps) => ({
    async listSources(_, { nowMs }) {
      const statuses = [...allProviders].sort(byId).map((provider) => providerStatus(provider, deps, nowMs));
      return { providers: await Promise.all(statuses) };
    },

    async getCatalog() {
      const identifiers = deps.domains.flatMap((domain) =>
        (domain.identifiers ?? []).map(({ name, parameters, isComplete, values }) => ({
          id: `${domain.domain}/${name}`,
          parameters: Object.entries(parameters).map(([method, field]) => `${operationName(domain, method)}:${field}`),
          isComplete,
          values: values().map(({ id, name }) => ({ id, name })),
        })),
      );
      return { version: VERSION, sandbox: deps.settings.sandbox, identifiers: identifiers.sort(byId) };
    },
  }),
});
