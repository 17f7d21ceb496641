import { Worker } from "node:worker_threads";
import type { Level } from "pino";
import { messageOf } from "./errors.js";
import type { Log } from "./log.js";
import type { Environment } from "./settings.js";
import { MINUTE_MS, SECOND_MS } from "./time.js";
import type { Timing } from "./timing.js";
import { waitAtMost } from "./waiting.js";

/** What a thread needs to open the same store. */
export interface ThreadData {
  environment: Environment;
  dataDir: string;
  timing: Timing;
  logLevel: string;
}

export interface ThreadOptions<Message> {
  /** For the log. */
  name: string;
  /** A module in src/cli that is built as an entry point. It ends at the first message that it gets. */
  entry: string;
  data: ThreadData;
  /** Only on Linux does it apply to one thread and not to the process, so elsewhere it is ignored. */
  nice?: number;
  log: Log;
  onMessage(message: Message): void;
  onRestart?(): void;
}

const IS_SOURCE = import.meta.url.endsWith(".ts");

// The priority is lowered before any module loads.
const START = `
  const { workerData: { entry, loader, nice } } = process.getBuiltinModule("node:worker_threads");
  try {
    if (nice && process.platform === "linux") process.getBuiltinModule("node:os").setPriority(nice);
  } catch {}
  Promise.resolve(loader && import(loader).then(({ register }) => register())).then(() => import(entry));`;

const FIRST_RESTART_MS = SECOND_MS;
const LONGEST_RESTART_MS = MINUTE_MS;
/** A thread of low priority is slow to end on a busy machine, and it is safer for it to close its own database. */
const STOP_WAIT_MS = 6 * SECOND_MS;

/** A worker thread that is started again whenever it dies. */
export class RestartingThread<Message> {
  #worker: Worker | undefined;
  #restart: NodeJS.Timeout | undefined;
  #restartAfterMs = FIRST_RESTART_MS;
  #isStopped = false;

  constructor(private readonly options: ThreadOptions<Message>) {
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
    const { name, entry, data, nice, log, onMessage, onRestart } = this.options;
    const startedAt = performance.now();
    // Only tests run from source, and they run in the repository, where this name resolves.
    const loader = IS_SOURCE ? "tsx/esm/api" : undefined;
    const { href } = new URL(IS_SOURCE ? `../cli/${entry}.ts` : `${entry}.js`, import.meta.url);
    const worker = new Worker(START, {
      eval: true,
      workerData: { ...data, entry: href, loader, nice },
      // The default, 48 MiB, buys speed that nobody waits for.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
    this.#worker = worker;
    let cause = "it exited";
    worker.on("message", onMessage);
    worker.on("error", (error) => {
      cause = messageOf(error);
    });
    worker.on("exit", () => {
      this.#worker = undefined;
      if (this.#isStopped) return;
      if (performance.now() - startedAt > LONGEST_RESTART_MS) this.#restartAfterMs = FIRST_RESTART_MS;
      log.error({ cause, restartAfterMs: this.#restartAfterMs }, `the ${name} thread died`);
      onRestart?.();
      this.#restart = setTimeout(() => this.#start(), this.#restartAfterMs);
      this.#restartAfterMs = Math.min(this.#restartAfterMs * 2, LONGEST_RESTART_MS);
    });
  }
}

/** Logs a line that a thread's own log wrote. */
export function writeLogLine(log: Log, line: string): void {
  const { level, msg, time: _, ...fields } = JSON.parse(line) as { level: Level; msg: string; time: number };
  log[level](fields, msg);
}
