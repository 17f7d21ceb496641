import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Orders } from "../gateway/main.js";
import { API_KEY } from "./key.js";
import { CORE, type Running, scratchDirectory, startNode } from "./processes.js";

export const MAIN = resolve("dist/main.js");
/** As `npm start` runs it. */
const POOL_SIZE = "--v8-pool-size=0";

/** Lets a scenario set the server's clock ahead, and weigh what it holds. It is no part of any request. */
const REMOTE = `
  const setAhead = (aheadMs, { now } = Date) => (Date.now = () => now() + aheadMs);
  const threads = new BroadcastChannel("clock");
  threads.onmessage = ({ data }) => setAhead(data);
  threads.unref();
  if (process.getBuiltinModule("node:worker_threads").isMainThread) process.on("message", async ({ aheadMs }) => {
    if (aheadMs) setAhead(aheadMs), threads.postMessage(aheadMs);
    else for (let pass = 0; pass < 3; pass++) await new Promise((done) => setTimeout(done, 50, gc()));
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    process.send((heapUsed + arrayBuffers) / 2 ** 20);
  }).channel.unref();`;

export interface Gateway extends Running {
  tell<Answer>(orders: Orders): Promise<Answer>;
}

export async function startGateway(orders: Orders = {}): Promise<Gateway> {
  const gateway = await startNode(CORE.load, [...process.execArgv, "bench/gateway/main.ts"], {
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  await gateway.tell(orders);
  return gateway;
}

/** The key is checked and the rate limit counted on every request, but the limit is out of reach. */
export function environmentFor(gateway: Gateway): Record<string, string | undefined> {
  return {
    PATH: process.env.PATH,
    WORLDMON_UPSTREAM_URL: gateway.url,
    WORLDMON_API_KEYS: API_KEY,
    WORLDMON_RATE_LIMIT: "100000000",
  };
}

export interface Server extends Running {
  /** The body of a reply that must be a 200. */
  get(path: string): Promise<string>;
  /** Asks until every source is FRESH. */
  warm(path: string): Promise<string>;
  setClockAhead(aheadMs: number): Promise<unknown>;
  /** Heap and buffers, after a full collection. */
  liveMib(): Promise<number>;
}

/** The built command, with a data directory on disk. BENCH_PROFILE names a directory for its CPU profile. */
export async function startServer(
  gateway: Gateway,
  env: object = {},
  cwd = scratchDirectory(),
  core = CORE.server,
): Promise<Server> {
  const profile = process.env.BENCH_PROFILE ? ["--cpu-prof", "--cpu-prof-dir", resolve(process.env.BENCH_PROFILE)] : [];
  // Unlike --import, --require also runs in the server's threads.
  const preload = resolve(scratchDirectory(), "remote.cjs");
  writeFileSync(preload, REMOTE);
  const remote = ["--expose-gc", "--require", preload];
  const running = await startNode(core, [POOL_SIZE, ...profile, ...remote, MAIN, "serve", "--port", "0"], {
    cwd,
    env: { ...environmentFor(gateway), WORLDMON_INGEST: "off", ...env },
  });
  const ask = (path: string): Promise<Response> => fetch(running.url + path, { headers: { "x-api-key": API_KEY } });
  return {
    ...running,
    async get(path) {
      const response = await ask(path);
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response.text();
    },
    async warm(path) {
      for (;;) {
        const body = await (await ask(path)).text();
        if (statesIn(body) === "FRESH") return body;
        if (!/warming_up|loading/.test(body)) throw new Error(`${path}: ${body.slice(-1000)}`);
        await new Promise((done) => setTimeout(done, 100));
      }
    },
    setClockAhead: (aheadMs) => running.tell({ aheadMs }),
    liveMib: () => running.tell({}),
  };
}

/** The different states of a reply's sources, joined by commas. */
export function statesIn(body: string): string {
  const { sources = [] } = JSON.parse(body) as { sources?: { state: string }[] };
  return [...new Set(sources.map(({ state }) => state))].join();
}
