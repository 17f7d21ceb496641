import { messageOf } from "../base/errors.js";
import type { Log } from "../base/log.js";
import { SECOND_MS } from "../base/time.js";
import { waitAtMost } from "../base/waiting.js";
import type { Job } from "../request/job.js";
import type { EventKind } from "./event-source.js";
import type { Ingester } from "./ingester.js";

/** What `serve` repeats in the background. */
export interface Schedule {
  readonly kinds: readonly EventKind[];
  readonly jobs: readonly Job[];
}

const PAUSE_AFTER_ERROR_MS = 10 * SECOND_MS;
const STOP_WAIT_MS = SECOND_MS;

/** Starts whatever is due, at each tick. Kinds and jobs run side by side, so a slow one delays no other. */
export class Scheduler {
  readonly #tasks: { run(): Promise<void>; running?: Promise<void> | undefined; pausedUntil: number }[];
  #ticker: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(
    ingester: Ingester,
    { kinds, jobs }: Schedule,
    private readonly log: Log,
  ) {
    const runs = [
      ...kinds.map((kind) => () => ingester.bringUpToDate(kind)),
      ...jobs.map((job) => () => ingester.runJob(job)),
    ];
    this.#tasks = runs.map((run) => ({ run, pausedUntil: 0 }));
  }

  start(tickMs: number): void {
    this.#ticker = setInterval(() => void this.runDue(), tickMs).unref();
    void this.runDue();
  }

  /** Resolves when all that is due, or already under way, has ended. */
  async runDue(): Promise<void> {
    for (const task of this.#tasks) {
      if (this.#isStopped || performance.now() < task.pausedUntil) continue;
      task.running ??= task
        .run()
        .catch((error: unknown) => {
          task.pausedUntil = performance.now() + PAUSE_AFTER_ERROR_MS;
          if (!this.#isStopped) this.log.warn({ cause: messageOf(error) }, "ingestion failed");
        })
        .finally(() => {
          task.running = undefined;
        });
    }
    await Promise.all(this.#tasks.map(({ running }) => running));
  }

  /** Waits a moment, so that leases are released. Each write is atomic, so work that is cut off loses nothing. */
  stop(): Promise<void> {
    this.#isStopped = true;
    clearInterval(this.#ticker);
    return waitAtMost(this.runDue(), STOP_WAIT_MS);
  }
}
