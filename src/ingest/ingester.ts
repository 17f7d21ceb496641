import { setTimeout as sleep } from "node:timers/promises";
import { Event_Kind as Kind } from "../../gen/worldmon/events/v1/event_pb.js";
import { ApiError, messageOf } from "../base/errors.js";
import type { Log } from "../base/log.js";
import type { Settings } from "../base/settings.js";
import { HOUR_MS } from "../base/time.js";
import type { Timing } from "../base/timing.js";
import { waitAtMost } from "../base/waiting.js";
import { type BackgroundParts, backgroundContext } from "../request/background.js";
import type { Job } from "../request/job.js";
import { StoreError } from "../store/error.js";
import type { EventBatch, History, LeaseClaim, Period } from "../store/history.js";
import { Comparison } from "./comparison.js";
import type { EventKind, EventSource } from "./event-source.js";
import { failedRun, type LastRun, LastRuns, RETRY_MS, runOf } from "./last-runs.js";
import { withLease } from "./lease.js";
import { coveredBy, missingSteps } from "./periods.js";
import { type ReadParts, type Reply, readSource } from "./reply.js";

export interface IngesterParts extends BackgroundParts {
  readonly settings: Settings;
  readonly timing: Timing;
  readonly log: Log;
}

/** One run of a source or a job. */
export interface RunResult {
  task: string;
  outcome: "ok" | "incomplete" | "not_configured" | "failed";
  revisions: number;
}

const CATCH_UP_RETRY_MS = HOUR_MS;
const EVENTS_PER_COMMIT = 500;
/** Longer than the time between two tries of a writer that waits for the lock. */
const COMMIT_PAUSE_MS = 15;

/** Runs sources and jobs at the time of its clock, and records what they give. It has no timer of its own. */
export class Ingester {
  readonly lastRuns: LastRuns;
  readonly #parts: IngesterParts & ReadParts;
  readonly #closing = new AbortController();
  /** For each source, the run after which it had nothing to catch up. */
  readonly #caughtUpAfter = new Map<EventSource, number>();
  /** When a step of a catch-up was last tried. One that stays incomplete is tried again each hour. */
  readonly #triedSteps = new Map<string, number>();

  constructor(
    parts: IngesterParts,
    history: History,
    private readonly onRun: (result: RunResult) => void = () => undefined,
  ) {
    this.#parts = { ...parts, events: history.events };
    this.lastRuns = new LastRuns(parts);
  }

  /** Runs the kind's sources that are due, and fetches what they missed. Regular runs go on during a long catch-up. */
  async bringUpToDate(kind: EventKind): Promise<void> {
    do await this.update(kind);
    while (await this.#catchUp(kind));
  }

  /** Runs the kind's sources that are due. */
  async update(kind: EventKind): Promise<void> {
    if ((await this.#dueSources(kind)).length === 0) return;
    await this.#withLease(leaseOf(kind), async (lease) => {
      // Another process may have done the work.
      const due = await this.#dueSources(kind);
      let recording = Promise.resolve();
      let better: Promise<unknown> = Promise.resolve();
      const runs = due.map((source) => {
        const reading = readSource(this.#parts, kind, source);
        // The best source goes first, as it gives merged events their ids, but one that hangs holds up no other.
        const turn = Promise.allSettled([reading, waitAtMost(better, this.#parts.timing.coldWaitMs / 2)]);
        const run = turn.then(() => {
          recording = recording.then(() => this.#recordRegular(kind, source, reading, lease));
          return recording;
        });
        better = Promise.all([better, run]);
        return run;
      });
      await Promise.all(runs);
    });
  }

  /** Reads a period from a source's archive. The lease is held only to record it, so regular runs go on meanwhile. */
  async readPast(
    kind: EventKind,
    source: EventSource,
    period: Period,
    options: { backfilled: boolean },
  ): Promise<{ reply: Reply; revisions: number }> {
    const reply = await readSource(this.#parts, kind, source, period);
    const revisions = await this.#withLease(leaseOf(kind), (lease) => this.#record(kind, reply, lease, options));
    return { reply, revisions };
  }

  /** Runs the job if it is due. */
  async runJob(job: Job): Promise<void> {
    const { clock } = this.#parts;
    const id = `job:${job.id}`;
    if (!(await this.#isDue(id))) return;
    await this.#withLease(id, async (lease) => {
      if (!(await this.#isDue(id))) return;
      const atMs = clock.now();
      let waitMs = job.everyMs;
      try {
        await job.run(backgroundContext(this.#parts), lease);
        this.onRun({ task: job.id, outcome: "ok", revisions: 0 });
      } catch (error) {
        if (this.#closing.signal.aborted) return;
        if (error instanceof ApiError && error.code === "not_configured")
          this.onRun({ task: job.id, outcome: "not_configured", revisions: 0 });
        else this.#failed(job.id, error);
        // Otherwise a short outage of the store would cost a whole interval's sample.
        if (error instanceof StoreError) waitMs = Math.min(waitMs, RETRY_MS);
      }
      await this.lastRuns.save(id, { atMs, dueAtMs: atMs + waitMs, isWhole: true, contributions: [] });
    });
  }

  /** Nothing more is recorded. Closing the upstream ends the reads that are under way. */
  close(): void {
    this.#closing.abort();
  }

  /** Reads one step of what each working source missed of its `catchUpMs`. Resolves to true if there was one. */
  async #catchUp(kind: EventKind): Promise<boolean> {
    const { events, clock } = this.#parts;
    let hasRead = false;
    for (const source of kind.sources) {
      const run = await this.lastRuns.of(source.id);
      if (!source.archive || !run || !isAnswering(run) || this.#caughtUpAfter.get(source) === run.atMs) continue;
      const nowMs = clock.now();
      const wanted = { startMs: nowMs - source.archive.catchUpMs, endMs: run.atMs - source.lookBackMs };
      const nameOf = ({ endMs }: Period): string => `${source.id} ${endMs}`;
      for (const [name, atMs] of this.#triedSteps)
        if (Math.abs(nowMs - atMs) >= CATCH_UP_RETRY_MS) this.#triedSteps.delete(name);
      const steps = await missingSteps(events, source, wanted, nowMs);
      const step = steps.find((period) => !this.#triedSteps.has(nameOf(period)));
      if (!step) {
        this.#caughtUpAfter.set(source, run.atMs);
        continue;
      }
      hasRead = true;
      this.#triedSteps.set(nameOf(step), nowMs);
      await this.readPast(kind, source, step, { backfilled: false });
    }
    return hasRead;
  }

  async #recordRegular(
    kind: EventKind,
    source: EventSource,
    reading: Promise<Reply>,
    lease: LeaseClaim,
  ): Promise<void> {
    const { clock } = this.#parts;
    const before = await this.lastRuns.of(source.id);
    try {
      const reply = await reading;
      await this.#record(kind, reply, lease, { backfilled: false, before });
      await this.lastRuns.save(source.id, runOf(reply, before, clock.now()));
    } catch (error) {
      if (this.#closing.signal.aborted) return;
      this.#failed(source.id, error);
      const cause = error instanceof StoreError ? `: ${error.message}` : "";
      const failure = { kind: "not_attempted", message: `its events could not be recorded${cause}` } as const;
      await this.lastRuns.save(source.id, failedRun(source.provider.id, failure, before, clock.now()));
    }
  }

  async #record(
    kind: EventKind,
    reply: Reply,
    lease: LeaseClaim,
    options: { backfilled: boolean; before?: LastRun | undefined },
  ): Promise<number> {
    const events = await new Comparison(this.#parts, kind, reply).changes(options);
    const covered = coveredBy(reply, options.before);
    if (events.length + covered.length > 0) await this.#commit({ events, covered }, lease);
    const result = {
      task: reply.source.id,
      outcome: reply.isWhole ? "ok" : reply.report.degraded ? "incomplete" : "not_configured",
      revisions: events.length,
    } as const;
    this.#parts.log.debug(result, "ingested");
    this.onRun(result);
    return events.length;
  }

  /** A large reply goes in parts, so that other writers get their turn. Its time is covered only with the last. */
  async #commit({ events, covered }: EventBatch, lease: LeaseClaim): Promise<void> {
    for (let end = EVENTS_PER_COMMIT; ; end += EVENTS_PER_COMMIT) {
      this.#closing.signal.throwIfAborted();
      const isLast = end >= events.length;
      const part = { events: events.slice(end - EVENTS_PER_COMMIT, end), covered: isLast ? covered : [] };
      await this.#parts.events.commit(part, lease);
      if (isLast) return;
      await sleep(COMMIT_PAUSE_MS);
    }
  }

  #failed(task: string, error: unknown): void {
    this.#parts.log.warn({ task, cause: messageOf(error) }, "ingestion failed");
    this.onRun({ task, outcome: "failed", revisions: 0 });
  }

  async #dueSources({ sources }: EventKind): Promise<EventSource[]> {
    const areDue = await Promise.all(sources.map(({ id }) => this.#isDue(id)));
    return sources.filter((_, index) => areDue[index]);
  }

  async #isDue(id: string): Promise<boolean> {
    return this.lastRuns.isDue(await this.lastRuns.of(id));
  }

  #withLease<Result>(name: string, work: (lease: LeaseClaim) => Promise<Result>): Promise<Result> {
    return withLease(this.#parts.store.leases, `ingest:${name}`, this.#closing.signal, work);
  }
}

/** A provider that withholds its latest days always gives a partial reply, and its archive can still be read. */
function isAnswering({ isWhole, contributions }: LastRun): boolean {
  return isWhole || contributions.every(({ failure }) => !failure);
}

function leaseOf({ kind }: EventKind): string {
  return Kind[kind] as string;
}
