// The one place where the parts are joined.

import { type Operation, operationsOf } from "./api/operation.js";
import { Pipeline } from "./api/pipeline.js";
import { type Clock, systemClock } from "./base/clock.js";
import { UsageError } from "./base/errors.js";
import { locationSettings } from "./base/location-settings.js";
import { createLog, type Log, logLevel } from "./base/log.js";
import { type Environment, type Setting, Settings } from "./base/settings.js";
import { checkSettings, unknownItems } from "./base/settings-check.js";
import type { ThreadData } from "./base/thread.js";
import { defaultTiming, type Timing } from "./base/timing.js";
import { DeliveryRuntime } from "./delivery/runtime.js";
import { publicUrl } from "./delivery/settings.js";
import { Feeds } from "./feeds/feeds.js";
import { Streams } from "./feeds/streams.js";
import type { EventKind } from "./ingest/event-source.js";
import { allKinds } from "./ingest/kinds/index.js";
import { sandboxDays } from "./ingest/replay.js";
import { historyDays } from "./ingest/retention.js";
import { IngestionRuntime } from "./ingest/runtime.js";
import { ingest } from "./ingest/settings.js";
import { allProviders, allStreams, loadSamples } from "./providers/registry.js";
import { Cursors } from "./request/cursor.js";
import type { Deps, Domain } from "./request/domain.js";
import { Authenticator } from "./server/access/authenticator.js";
import type { AccessOptions } from "./server/access/keyring.js";
import { accessSettings, apiKeys } from "./server/access/settings.js";
import { Bodies } from "./server/http/body.js";
import { RequestMetrics } from "./server/http/request-metrics.js";
import { type Listening, listen } from "./server/listen.js";
import type { Role } from "./server/role.js";
import { Router } from "./server/router.js";
import * as services from "./services/index.js";
import { cacheSize, databaseUrl, directoryOf, openStore, redisUrl } from "./store/open.js";
import type { Store } from "./store/store.js";
import { networkTransport, upstreamUrl } from "./upstream/network.js";
import { commercial, disabledProviders, enabledProviders } from "./upstream/provider.js";
import { receiverSettings } from "./upstream/receivers/index.js";
import { Secrets } from "./upstream/secrets.js";
import { networkSockets } from "./upstream/socket.js";
import type { Transport } from "./upstream/transport.js";
import { Upstream } from "./upstream/upstream.js";
import { contact, userAgent } from "./upstream/user-agent.js";

export const allDomains: readonly Domain[] = Object.values(services);

/** Those that belong to no provider. */
export const serverSettings: readonly Setting[] = [
  ...locationSettings,
  ...accessSettings,
  databaseUrl,
  redisUrl,
  cacheSize,
  ingest,
  historyDays,
  sandboxDays,
  logLevel,
  upstreamUrl,
  contact,
  userAgent,
  disabledProviders,
  enabledProviders,
  commercial,
  ...receiverSettings,
  publicUrl,
  ...allDomains.flatMap((domain) => domain.settings ?? []),
];

export const allSettings: readonly Setting[] = [
  ...new Set([...serverSettings, ...allProviders.flatMap((provider) => provider.settings ?? [])]),
];

export interface AppOptions extends Omit<AccessOptions, "directory"> {
  environment: Environment;
  sandbox: boolean;
  /** Default `all`. */
  role?: Role;
  /** Undefined keeps everything in memory. */
  dataDir: string | undefined;
  clock?: Clock;
  timing?: Timing;
  log?: Log;
  domains?: readonly Domain[];
  kinds?: readonly EventKind[];
  /** It works beside a server, over the same store: it keeps little in memory, and opens no stream of its own. */
  helper?: "ingestion" | "backfill";
  /** It opens the store to restore a backup into it. */
  isRestoring?: boolean | undefined;
  /** Sees every exchange with a provider, to record it. */
  wrapTransport?(transport: Transport): Transport;
  /** Replaces parts of the store. */
  wrapStore?(store: Store): Store;
}

/** What the commands use. */
export interface App {
  readonly clock: Clock;
  readonly settings: Settings;
  readonly secrets: Secrets;
  readonly timing: Timing;
  readonly log: Log;
  readonly store: Store;
  readonly upstream: Upstream;
  readonly feeds: Feeds;
  readonly streams: Streams;
  readonly ingestion: IngestionRuntime;
  readonly delivery: DeliveryRuntime;
  readonly operations: readonly Operation[];
  readonly pipeline: Pipeline;
  readonly authenticator: Authenticator;
  /** Starts background ingestion, in a worker thread where one can open the same store. */
  startIngestion(): void;
  /** Starts sending alerts from the outbox, in another such thread. */
  startDelivery(): void;
  listen(host: string, port: number): Promise<string>;
  close(): Promise<void>;
}

export async function createApp(options: AppOptions): Promise<App> {
  const { sandbox, dataDir, clock = systemClock, timing = { ...defaultTiming, paced: !sandbox } } = options;
  const settings = new Settings(options.environment, sandbox);
  const { errors, warnings } = checkSettings(options.environment, settings, allSettings);
  const ids = allProviders.map(({ id }) => id);
  errors.push(...[disabledProviders, enabledProviders].flatMap((setting) => unknownItems(setting, settings, ids)));
  if (errors.length > 0) throw new UsageError(errors.join("\n"));
  const log = options.log ?? createLog(settings.get(logLevel));
  for (const warning of warnings) log.warn(warning);
  const secrets = new Secrets();
  for (const setting of allSettings) {
    // The keyring adds API keys one by one.
    const secret = setting.secret && setting !== apiKeys && settings.text(setting);
    const sentTo = allProviders.filter((provider) => provider.settings?.includes(setting)).map(({ id }) => id);
    if (secret) secrets.add(secret, sentTo);
  }
  const isHelper = options.helper !== undefined;
  const opened = await openStore({ settings, dataDir, clock, log, timing, isRestoring: options.isRestoring });
  const store = options.wrapStore?.(opened) ?? opened;
  const wire = sandbox
    ? (await import("./sandbox/transport.js")).sandboxTransport(await loadSamples(), clock)
    : networkTransport(settings);
  const upstream = new Upstream({
    clock,
    settings,
    store,
    secrets,
    timing,
    // A lease lapses by the clock, so one that stands still cannot pace calls.
    isPaceShared: store.isShared || (dataDir !== undefined && clock === systemClock),
    isBackfill: options.helper === "backfill",
    transport: options.wrapTransport?.(wire) ?? wire,
  });
  const feeds = new Feeds({ clock, settings, store, secrets, timing, log, upstream, isHelper });

  const openSocket = sandbox
    ? (await import("./sandbox/socket.js")).sandboxSockets(allStreams, clock)
    : networkSockets(settings, clock, timing);
  const streams = new Streams(allStreams, { clock, settings, store, secrets, timing, log, openSocket, isHelper });
  const stops: (() => void | Promise<void>)[] = [];
  const { domains = allDomains } = options;
  const onClose: Deps["onClose"] = (stop) => stops.push(stop);
  const common = { clock, settings, timing, log, store };
  const { role, kinds = allKinds } = options;
  const ingestion = new IngestionRuntime({ ...common, feeds, streams, upstream }, kinds, role === "api");
  const deps: Deps = { ...common, secrets, feeds, streams, ingestion, domains, onClose };
  const operations = domains.flatMap((domain) => operationsOf(domain, deps));
  const pipeline = new Pipeline({ ...common, secrets, feeds, streams, cursors: await Cursors.open(store.documents) });
  const directory = dataDir && directoryOf(dataDir, settings);
  const authenticator = await Authenticator.open({ ...common, secrets }, { ...options, directory });
  const providerNames = Object.fromEntries(allProviders.map(({ id, name }) => [id, name]));
  const delivery = new DeliveryRuntime({ ...common, providerNames }, store.history?.outbox);
  // The sandbox's store is in memory, and neither a clock nor code can be passed to another thread.
  const staysHere = isHelper || sandbox || options.clock || options.domains || options.kinds || options.wrapTransport;
  const threadData = (): ThreadData | undefined =>
    staysHere || !dataDir ? undefined : { environment: options.environment, dataDir, timing, logLevel: log.level };
  const parts = { ...common, upstream, feeds, ingestion, delivery, operations, pipeline, authenticator };
  let listening: Listening | undefined;

  return {
    ...parts,
    secrets,
    streams,
    startIngestion() {
      ingestion.start(
        domains.flatMap((domain) => domain.jobs?.(deps) ?? []),
        threadData(),
      );
    },
    startDelivery: () => delivery.start(threadData()),
    async listen(host, port) {
      authenticator.checkListening(host);
      const router = new Router({
        ...parts,
        role,
        bodies: new Bodies(timing),
        requestMetrics: new RequestMetrics(),
        onClose,
      });
      listening = await listen(router.handle, host, port, timing.slowClientMs);
      return listening.url;
    },
    async close() {
      const drained = listening?.close();
      for (const stop of stops) await stop();
      await drained;
      await Promise.all([ingestion.close(), delivery.close(), feeds.close(), streams.close(), upstream.close()]);
      await store.close();
    },
  };
}
