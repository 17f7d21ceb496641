import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/errors.js";
import type { ThreadData } from "../base/thread.js";
import { waitAtMost } from "../base/waiting.js";
import type { RequestContext } from "../request/context.js";
import type { Job } from "../request/job.js";
import type { Upstream } from "../upstream/upstream.js";
import { ChangeListeners } from "./change-listeners.js";
import type { EventKind } from "./event-source.js";
import { Ingester, type IngesterParts, type RunResult } from "./ingester.js";
import type { Ingestion } from "./ingestion.js";
import { type KindLag, lagsOf } from "./lag.js";
import { IngestMetrics } from "./metrics.js";
import { reportRun } from "./report.js";
import { historyDays, retentionJob } from "./retention.js";
import { Scheduler } from "./scheduler.js";
import { ingest } from "./settings.js";
import { IngestThread } from "./thread.js";

const FIRST_RUN_POLL_MS = 50;

/** One app's ingestion: on demand, and after `start` in the background too. */
export class IngestionRuntime implements Ingestion {
  readonly metrics = new IngestMetrics();
  /** Undefined when the store keeps no history. */
  readonly ingester: Ingester | undefined;
  readonly #listeners: ChangeListeners;
  readonly #updates = new Map<EventKind, Promise<void>>();
  #background: Scheduler | IngestThread | undefined;
  #backgroundKinds: readonly EventKind[] = [];
  #isClosed = false;

  constructor(
    private readonly parts: IngesterParts & { upstream: Upstream },
    readonly kinds: readonly EventKind[],
    /** Other nodes do all the ingesting, so a question only waits for them. */
    private readonly isRemote = false,
  ) {
    const { history } = parts.store;
    this.ingester = history && new Ingester(parts, history, (result) => this.#count(result));
    if (isRemote) this.#backgroundKinds = this.#wantedKinds();
    this.#listeners = new ChangeListeners(history?.events, parts.timing.watchTickMs);
  }

  /** Starts what WORLDMON_INGEST names: in a worker thread, or without `thread` in this one. */
  start(jobs: readonly Job[], thread?: ThreadData): void {
    const { ingester, metrics, parts } = this;
    if (!ingester || this.#background || this.isRemote) return;
    const wanted = parts.settings.get(ingest);
    const kinds = this.#wantedKinds();
    this.#backgroundKinds = kinds;
    if (thread && wanted !== "off") {
      this.#background = new IngestThread(thread, { ...parts, metrics, onRecorded: () => this.#recorded() });
      return;
    }
    // Questions add to the history while ingestion is off, so retention runs then too.
    const allJobs = [retentionJob(parts.settings.get(historyDays)), ...(wanted === "off" ? [] : jobs)];
    this.#background = new Scheduler(ingester, { kinds, jobs: allJobs }, parts.log);
    this.#background.start(parts.timing.watchTickMs);
  }

  /** For a clock that jumps: runs what a scheduler in this thread has due, and waits for it. */
  async runDue(): Promise<void> {
    if (this.#background instanceof Scheduler) await this.#background.runDue();
  }

  async prepare(kinds: readonly EventKind[], context: RequestContext): Promise<void> {
    const { ingester } = this;
    if (!ingester) return;
    const endsAt = performance.now() + this.parts.timing.coldWaitMs;
    const waits = kinds.map((kind) =>
      this.#backgroundKinds.includes(kind) ? this.#firstRuns(ingester, kind, endsAt) : this.#update(ingester, kind),
    );
    await waitAtMost(Promise.all(waits), this.parts.timing.coldWaitMs);
    for (const kind of kinds)
      for (const source of kind.sources) reportRun(context, kind, source, await ingester.lastRuns.of(source.id));
  }

  /** How far behind each kind is that WORLDMON_INGEST names. */
  async lags(): Promise<KindLag[]> {
    const { store, clock } = this.parts;
    return store.history ? lagsOf(store.history.events, this.#wantedKinds(), clock.now()) : [];
  }

  onChange(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.ingester?.close();
    this.#listeners.close();
    await Promise.all([this.#background?.stop(), ...this.#updates.values()]);
  }

  #wantedKinds(): EventKind[] {
    const wanted = this.parts.settings.get(ingest);
    return wanted === "off" ? [] : this.kinds.filter(({ kind }) => wanted === "all" || wanted.includes(kind));
  }

  async #firstRuns({ lastRuns }: Ingester, { sources }: EventKind, endsAt: number): Promise<void> {
    for (const { id } of sources)
      while (
        !(await lastRuns.of(id)) &&
        performance.now() < endsAt &&
        !this.#isClosed &&
        !this.parts.store.isUnreachable()
      )
        await sleep(FIRST_RUN_POLL_MS);
  }

  #update(ingester: Ingester, kind: EventKind): Promise<void> {
    if (this.isRemote) return Promise.resolve();
    const update =
      this.#updates.get(kind) ??
      ingester
        .bringUpToDate(kind)
        .catch((error: unknown) => {
          if (!this.#isClosed) this.parts.log.warn({ cause: messageOf(error) }, "ingestion failed");
        })
        .finally(() => this.#updates.delete(kind));
    this.#updates.set(kind, update);
    return update;
  }

  #count({ task, outcome, revisions }: RunResult): void {
    this.metrics.runs.inc({ task, outcome });
    if (revisions === 0) return;
    this.metrics.revisions.inc({ task }, revisions);
    this.#recorded();
  }

  #recorded(): void {
    // Remembered answers and watched queries are out of date, as they are after a feed's refresh.
    this.parts.feeds.generation++;
    this.#listeners.check();
  }
}
