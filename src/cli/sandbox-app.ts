import { setImmediate as nextTurn } from "node:timers/promises";
import { type App, type AppOptions, createApp } from "../app.js";
import { messageOf } from "../base/errors.js";
import { withLease } from "../ingest/lease.js";
import { forReplay, replayTimes, sandboxDays } from "../ingest/replay.js";
import { StoreError } from "../store/error.js";
import { heldUntil } from "../store/held-history.js";
import type { History } from "../store/history.js";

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
  const past = await createApp({
    ...options,
    environment: { ...options.environment, WORLDMON_INGEST: "all" },
    role: "all",
    dataDir: undefined,
    clock,
    timing: { ...app.timing, background: false },
    log: app.log,
    kinds: forReplay(app.ingestion.kinds),
    wrapStore: (store) => ({ ...store, history: history.datedBy(clock) }),
  });
  try {
    for (const atMs of times) {
      await nextTurn();
      stopping.throwIfAborted();
      await past.streams.restart();
      // The last run reaches the present, where ingestion takes over.
      nowMs = atMs === times.at(-1) ? app.clock.now() : atMs;
      past.startIngestion();
      await past.ingestion.runDue();
    }
  } finally {
    await past.close();
  }
}
