// Simulated days of ingestion: with every operation polled each minute, and alone at full size. Calls are counted at
// the gateway. BENCH_HOURS shortens them, and the daily figures are then scaled up. BENCH_DATA_DIR keeps the history.

import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { addTo } from "../src/base/maps.js";
import { HOUR_MS, MINUTE_MS } from "../src/base/time.js";
import type { GatewayCall } from "./gateway/main.js";
import { figure, judge } from "./support/figures.js";
import { historyBytes, totalMb } from "./support/history-size.js";
import { API_KEY } from "./support/key.js";
import { CASES_NOW_MS, everyKey, polls } from "./support/polls.js";
import { scratchDirectory } from "./support/processes.js";
import { limitsFor, mostUsed } from "./support/quotas.js";
import { startGateway, startServer } from "./support/server.js";
import { simulate } from "./support/simulation.js";

const HOURS = Number(process.env.BENCH_HOURS ?? 24);
/** Of the day at full size. Longer steps are quicker and record nearly the same, but download less. */
const STEP_MINUTES = Number(process.env.BENCH_STEP_MINUTES ?? 1);
const FULL_SIZE = "full size";
const BUILT = "built server";
const JUMP_HOURS = 3;
/** The server has caught up once it calls nobody, and hardly works, for this long. */
const QUIET_MS = 4000;
const QUIET_CPU_SECONDS = 0.15;

const megabytesOf = (some: GatewayCall[]): number => some.reduce((total, { bytes }) => total + bytes / 1e6, 0);

const KEYS: Record<string, (gatewayUrl: string) => object> = {
  "no keys": () => ({}),
  // CoinGecko's and Open-Meteo's paid keys only lift limits, so the day is run on their free terms.
  "every key": (url) => ({ ...everyKey(url), COINGECKO_PRO_API_KEY: undefined, OPEN_METEO_API_KEY: undefined }),
};

async function day(name: string): Promise<void> {
  const gateway = await startGateway({ isSmall: true });
  const calls: GatewayCall[] = [];
  const setTime = async (nowMs?: number): Promise<void> =>
    void calls.push(...(await gateway.tell<GatewayCall[]>({ nowMs })));
  const environment = { WORLDMON_UPSTREAM_URL: gateway.url, WORLDMON_API_KEYS: API_KEY, ...KEYS[name]?.(gateway.url) };
  const shortfalls = await simulate({ environment, polls, startMs: CASES_NOW_MS, minutes: HOURS * 60, setTime });
  await setTime();
  await gateway.stop();

  const uses = limitsFor(name !== "no keys").map((limit) => ({ ...limit, used: mostUsed(limit, calls) }));
  console.log(`${name}: ${polls.length} operations, ${calls.length} provider calls`);
  for (const { provider, used, most, perMs } of uses.filter(({ used, most }) => used >= most / 4))
    console.log(`  ${provider}: ${Math.ceil(used)} of ${most} in ${perMs / MINUTE_MS} min`);
  for (const [what, count] of shortfalls) console.log(`  ${count} replies of ${what}`);
  judge(`${name}, quotas exceeded`, [uses.filter(({ used, most }) => used > most).length], "at most", 0);
}

/** With every key, since that records the most. The first start is counted apart. */
async function fullSizeDay(): Promise<void> {
  const gateway = await startGateway();
  const dataDir = process.env.BENCH_DATA_DIR ?? scratchDirectory();
  const calls: GatewayCall[] = [];
  const setTime = async (nowMs?: number): Promise<void> =>
    void calls.push(...(await gateway.tell<GatewayCall[]>({ nowMs })));
  const first = { calls: 0, bytes: new Map<string, number>() };
  const afterStart = async (): Promise<void> => {
    await setTime();
    Object.assign(first, { calls: calls.length, bytes: historyBytes(dataDir) });
  };
  const environment = { WORLDMON_UPSTREAM_URL: gateway.url, ...KEYS["every key"]?.(gateway.url) };
  const simulation = { environment, dataDir, startMs: CASES_NOW_MS, minutes: HOURS * 60, setTime, afterStart };
  const shortfalls = await simulate({ ...simulation, stepMs: STEP_MINUTES * MINUTE_MS, polls: [] });
  await setTime();
  await gateway.stop();

  const daily = 24 / HOURS;
  const later = calls.slice(first.calls);
  const byHost = new Map<string, number>();
  for (const { url, bytes } of later) addTo(byHost, new URL(url).host, (bytes / 1e6) * daily);
  const firstMb = megabytesOf(calls.slice(0, first.calls));
  console.log(
    `${FULL_SIZE}, first start: ${figure(firstMb)} MB downloaded, ${figure(totalMb(first.bytes))} MB of history`,
  );
  console.log(`${FULL_SIZE}, a day: ${figure(megabytesOf(later) * daily)} MB downloaded, before HTTP compression`);
  for (const [host, megabytes] of byHost) if (megabytes >= 1) console.log(`  ${host}: ${figure(megabytes)} MB`);
  for (const [what, count] of shortfalls) console.log(`  ${count} runs of ${what}`);
  const bytes = historyBytes(dataDir);
  const growth = [...bytes].map(
    ([name, size]) => [name, ((size - (first.bytes.get(name) ?? 0)) / 1e6) * daily] as const,
  );
  console.log(`${FULL_SIZE}, history added in a day:`);
  for (const [name, megabytes] of growth.sort((a, b) => b[1] - a[1]))
    if (megabytes >= 0.2) console.log(`  ${name}: ${figure(megabytes)} MB`);
  const exceeded = limitsFor(true).filter((limit) => mostUsed(limit, calls) > limit.most);
  judge(`${FULL_SIZE}, quotas exceeded`, [exceeded.length], "at most", 0);
  judge(`${FULL_SIZE}, MB of history a day`, [(totalMb(bytes) - totalMb(first.bytes)) * daily], "at most", 30);
}

/** The built server with its threads. Its clock jumps three hours at a time, so that every source is due at once. */
async function residentMemory(): Promise<void> {
  const gateway = await startGateway({ nowMs: Date.now() });
  const server = await startServer(gateway, { ...KEYS["every key"]?.(gateway.url), WORLDMON_INGEST: "all" });
  for (let hours = 0; hours <= HOURS; hours += JUMP_HOURS) {
    await gateway.tell({ nowMs: Date.now() + hours * HOUR_MS });
    if (hours > 0) await server.setClockAhead(JUMP_HOURS * HOUR_MS);
    let megabytes = 0;
    for (let isBusy = true; isBusy; ) {
      const cpuSeconds = server.cpuSeconds();
      await sleep(QUIET_MS);
      const calls = await gateway.tell<GatewayCall[]>({ nowMs: Date.now() + hours * HOUR_MS });
      megabytes += megabytesOf(calls);
      isBusy = calls.length > 0 || server.cpuSeconds() - cpuSeconds > QUIET_CPU_SECONDS;
    }
    const { now, peak } = server.memoryMib();
    console.log(`${BUILT}, hour ${hours}: ${figure(megabytes)} MB read, ${figure(now)} MiB, at most ${figure(peak)}`);
  }
  judge(`${BUILT}, resident MiB at the peak`, [server.memoryMib().peak], "at most", 500);
  await Promise.all([server.stop(), gateway.stop()]);
}

// As `serve` does.
setFlagsFromString("--heap-growing-percent=50");
// Nothing here is timed, so the days run side by side.
const [asked] = process.argv.slice(2);
if (asked === FULL_SIZE) await fullSizeDay();
else if (asked === BUILT) await residentMemory();
else if (asked) await day(asked);
else {
  const exits = await Promise.all(
    [...Object.keys(KEYS), FULL_SIZE, BUILT].map((name) => once(fork(import.meta.filename, [name]), "exit")),
  );
  if (exits.some(([code]) => code !== 0)) process.exitCode = 1;
}
