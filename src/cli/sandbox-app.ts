import { setImmediate as nextTurn } from "node:timers/promises";
import { type App, type AppOptions, allDomains, createApp } from "../app.js";
import { messageOf } from "../base/errors.js";
import { Slice } from "../base/slices.js";
import { MINUTE_MS } from "../base/time.js";
import { defaultTiming } from "../base/timing.js";
import { hasSeries } from "../datasets/series/recorder.js";
import { withLease } from "../ingest/lease.js";
import { forReplay, readsEvents, replayTimes, sandboxDays } from "../ingest/replay.js";
import type { Domain } from "../request/domain.js";
import { StoreError } from "../store/error.js";
import { heldUntil } from "../store/held-history.js";
import type { History } from "../store/history.js";
import type { Store } from "../store/store.js";

/** The past is made in one process and read once, so it is spared the work of sharing and storing its fetches. */
const UNSHARED: Pick<Store, "cache" | "leases"> = {
  cache: { read: async () => undefined, write: async () => undefined },
  leases: { take: async () => true, release: async () => undefined },
};

/** A sandbox that invents its past while it starts. Only what needs the history waits for that. */
export async function createSandboxApp(options: AppOptions): Promise<App> {
  const stopping = new AbortController();
  let history: History | undefined;
  let release = (_: Promise<void>): void => undefined;
  const ready = new Promise<void>((resolve) => {
    release = resolve;
  });
  const app = await createApp({
    ...options,
    // Samples answer at once, so this lengthens only the wait for the past, which takes longer than a provider may.
    timing: options.timing ?? { ...defaultTiming, paced: false, coldWaitMs: MINUTE_MS },
    wrapStore(store) {
      ({ history } = store);
      return history ? { ...store, history: heldUntil(history, ready) } : store;
    },
  });
  // Of nodes that share a history, the first invents it and the others find it there.
  const replayOnce = (own: History): Promise<void> => {
    const work = (): Promise<void> => replay(app, options, own, stopping.signal);
    return app.store.isShared ? withLease(app.store.leases, "sandbox-replay", stopping.signal, work) : work();
  };
  const replaying = (history ? replayOnce(history) : Promise.resolve()).catch((error: unknown) => {
    // A write at the present time would leave the next start no room to finish the past.
    if (stopping.signal.aborted) throw new StoreError("failed", "The server is stopping.");
    app.log.warn({ cause: messageOf(error) }, "the sandbox's history is incomplete");
  });
  release(replaying);
  const settled = ready.catch(() => undefined);
  return {
    ...app,
    async close() {
      stopping.abort();
      await Promise.all([app.ingestion.close(), settled]);
      await app.close();
    },
  };
}

/** Runs a second app, in memory and on a clock of its own, that writes to the first one's history. */
async function replay(app: App, options: AppOptions, history: History, stopping: AbortSignal): Promise<void> {
  const days = app.settings.get(sandboxDays);
  const times = days > 0 ? await replayTimes(history, days, app.clock.now()) : [];
  let [nowMs] = times;
  if (nowMs === undefined) return;
  const clock = { now: () => nowMs as number };
  const kinds = forReplay(app.ingestion.kinds);
  let isFullRun = true;
  const seriesDaily = (domain: Domain): Domain => ({
    ...domain,
    jobs: (deps) =>
      (domain.jobs?.(deps) ?? []).map((job) => ({
        ...job,
        run: async (context, lease) => (isFullRun || hasSeries(job) ? job.run(context, lease) : undefined),
      })),
  });
  const past = await createApp({
    ...options,
    environment: { ...options.environment, WORLDMON_INGEST: "all" },
    role: "all",
    dataDir: undefined,
    clock,
    timing: { ...app.timing, background: false },
    log: app.log,
    // The scheduler runs only the jobs.
    kinds: [],
    domains: (options.domains ?? allDomains).map(seriesDaily),
    wrapStore: (store) => ({ ...store, ...UNSHARED, history: history.datedBy(clock) }),
    // Samples answer at once, so without a pause a whole run would hold up every request.
    wrapTransport: (wire) => ({ ...wire, send: (request) => new Slice().next().then(() => wire.send(request)) }),
  });
  try {
    for (const [index, atMs] of times.entries()) {
      await nextTurn();
      stopping.throwIfAborted();
      isFullRun = readsEvents(index, times.length);
      if (isFullRun) await past.streams.restart();
      // The last run reaches the present, where ingestion takes over.
      nowMs = atMs === times.at(-1) ? app.clock.now() : atMs;
      past.startIngestion();
      const updates = (isFullRun ? kinds : []).map((kind) => past.ingestion.ingester?.update(kind));
      await Promise.all([...updates, past.ingestion.runDue()]);
    }
  } finally {
    await past.close();
  }
}
