import { type ChildProcess, execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** What is measured has one core, for all its threads. The load and the providers share the other. */
export const CORE = { server: "0", load: "1", both: "0,1" };

const children = new Set<ChildProcess>();
const scratch = mkdtempSync(join(tmpdir(), "worldmon-bench-"));
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
process.once("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export function scratchDirectory(): string {
  return mkdtempSync(join(scratch, "run-"));
}

export function spawnOn(core: string, command: readonly string[], options: SpawnOptions = {}): ChildProcess {
  const child = spawn("taskset", ["-c", core, ...command], {
    stdio: ["ignore", "pipe", "inherit"],
    ...options,
  });
  children.add(child.once("exit", () => children.delete(child)));
  return child;
}

/** A server, ours or a baseline, in a process of its own. */
export interface Running {
  readonly url: string;
  /** Sends a message, and waits for the answer to it. */
  tell<Answer>(message: object): Promise<Answer>;
  cpuSeconds(): number;
  /** From now on it runs only when nothing else on its core wants to, so that wrk does not time its work. */
  giveWay(): void;
  /** Resident now, and the most that it has been. */
  memoryMib(): { now: number; peak: number };
  stop(): Promise<void>;
}

/** Starts Node, and waits until it prints the address that it listens on. */
export async function startNode(core: string, args: readonly string[], options: SpawnOptions = {}): Promise<Running> {
  const child = spawnOn(core, [process.execPath, ...args], { stdio: ["ignore", "pipe", "pipe", "ipc"], ...options });
  let log = "";
  child.stderr?.on("data", (chunk) => {
    log = (log + chunk).slice(-4000);
  });
  const exited = once(child, "close");
  const died = exited.then(() => Promise.reject(new Error(`${args.at(-1)} ended: ${log}`)));
  const [banner] = await Promise.race([once(child.stdout as NodeJS.ReadableStream, "data"), died]);
  const read = (file: string): string => readFileSync(`/proc/${child.pid}/${file}`, "utf8");
  const statusMib = (name: string): number => Number(read("status").split(`${name}:`)[1]?.split("kB")[0]) / 1024;
  return {
    url: /http:\S+/.exec(String(banner))?.[0] ?? "",
    async tell(message) {
      child.send(message);
      return (await Promise.race([once(child, "message"), died]))[0];
    },
    cpuSeconds: () =>
      readdirSync(`/proc/${child.pid}/task`).reduce(
        (total, thread) => total + Number.parseInt(read(`task/${thread}/schedstat`), 10) / 1e9,
        0,
      ),
    giveWay: () => void execFileSync("chrt", ["--idle", "--all-tasks", "--pid", "0", String(child.pid)]),
    memoryMib: () => ({ now: statusMib("VmRSS"), peak: statusMib("VmHWM") }),
    async stop() {
      // A profile is written only at a proper exit.
      child.kill(process.env.BENCH_PROFILE ? "SIGTERM" : "SIGKILL");
      await exited;
    },
  };
}
