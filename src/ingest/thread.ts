import { Worker } from "node:worker_threads";
import { messageOf } from "../base/errors.js";
import type { Log } from "../base/log.js";
import { MINUTE_MS, SECOND_MS } from "../base/time.js";
import { waitAtMost } from "../base/waiting.js";
import { addCounts, type Counted, type ThreadData, type ThreadMessage, writeLogLine } from "./thread-messages.js";

const IS_SOURCE = import.meta.url.endsWith(".ts");
const ENTRY = new URL(IS_SOURCE ? "../cli/ingest-thread.ts" : "ingest-thread.js", import.meta.url);

// The priority is lowered before any module loads. Only on Linux does it apply to one thread and not to the process.
const START = `
  const { workerData: { entry, loader } } = process.getBuiltinModule("node:worker_threads");
  try {
    if (process.platform === "linux") process.getBuiltinModule("node:os").setPriority(10);
  } catch {}
  Promise.resolve(loader && import(loader).then(({ register }) => register())).then(() => import(entry));`;

const FIRST_RESTART_MS = SECOND_MS;
const LONGEST_RESTART_MS = MINUTE_MS;
const STOP_WAIT_MS = 2 * SECOND_MS;

/** Keeps the scheduler running in a worker thread. */
export class IngestThread {
  #worker: Worker | undefined;
  #restart: NodeJS.Timeout | undefined;
  #restartAfterMs = FIRST_RESTART_MS;
  #isStopped = false;

  constructor(
    private readonly data: ThreadData,
    private readonly parts: Counted & { log: Log; onRecorded(): void },
  ) {
    this.#start();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#restart);
    const worker = this.#worker;
    if (!worker) return;
    worker.postMessage("stop");
    await waitAtMost(new Promise((exited) => worker.once("exit", exited)), STOP_WAIT_MS);
    await worker.terminate();
  }

  #start(): void {
    const { log, metrics } = this.parts;
    const startedAt = performance.now();
    // Only tests run from source, and they run in the repository, where this name resolves.
    const loader = IS_SOURCE ? "tsx/esm/api" : undefined;
    const worker = new Worker(START, {
      eval: true,
      workerData: { ...this.data, entry: ENTRY.href, loader },
      // The default, 48 MiB, buys speed that nobody waits for.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
    this.#worker = worker;
    let cause = "it exited";
    worker.on("message", (message: ThreadMessage) => this.#receive(message));
    worker.on("error", (error) => {
      cause = messageOf(error);
    });
    worker.on("exit", () => {
      this.#worker = undefined;
      if (this.#isStopped) return;
      if (performance.now() - startedAt > LONGEST_RESTART_MS) this.#restartAfterMs = FIRST_RESTART_MS;
      log.error({ cause, restartAfterMs: this.#restartAfterMs }, "the ingestion thread died");
      metrics.restarts.inc();
      this.#restart = setTimeout(() => this.#start(), this.#restartAfterMs);
      this.#restartAfterMs = Math.min(this.#restartAfterMs * 2, LONGEST_RESTART_MS);
    });
  }

  #receive(message: ThreadMessage): void {
    if ("logLine" in message) writeLogLine(this.parts.log, message.logLine);
    else if ("counts" in message) addCounts(this.parts, message.counts);
    else this.parts.onRecorded();
  }
}
