// While one caller misbehaves for 10 s: another's p99 for cached reads, its cold reads, and the rise in memory.
// FAIRNESS_ONLY is a regular expression for the names of the scenarios to run, and BENCH_ROUNDS how often each is run.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS } from "../src/base/time.js";
import type { RivalOrders } from "./fairness/rival.js";
import type { Scenario } from "./fairness/scenario.js";
import { scenarios } from "./fairness/scenarios.js";
import { judge, ratios, spread } from "./support/figures.js";
import { CORE, scratchDirectory, startNode } from "./support/processes.js";
import { QUAKE_PAGE, QUAKE_RANGE, QUAKES } from "./support/queries.js";
import { MAIN, type Server, startGateway, startServer, statesIn } from "./support/server.js";
import { wrk } from "./support/wrk.js";

const SECONDS = 10;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
/** As the system would place them, the threads of V8's compiler and collector can use the second core. */
const SERVER_CORES = process.env.FAIRNESS_ONE_CORE ? CORE.server : CORE.both;
const COLD_READS = 5;
const READS = { path: QUAKE_PAGE, connections: 8 };

interface Round {
  outcome: string;
  quietMs: number;
  busyMs: number;
  worstMs: number;
  failedReads: number;
  riseMib: number;
}

/** Each asks for a day that nobody has asked for. Gives how many failed. */
async function readCold(server: Server, firstDaysAgo: number): Promise<number> {
  let failed = 0;
  for (let read = 0; read < COLD_READS; read++) {
    await sleep((SECONDS * 1000) / (COLD_READS + 1));
    const atMs = QUAKE_RANGE.start - (firstDaysAgo + read) * DAY_MS;
    const body = await server.get(`${QUAKES}?start=${atMs}&end=${atMs}`).catch(() => "{}");
    if (statesIn(body) !== "FRESH") failed++;
  }
  return failed;
}

async function runRound(scenario: Scenario): Promise<Round> {
  const gateway = await startGateway(scenario.orders);
  const rival = await startNode(CORE.load, [...process.execArgv, "bench/fairness/rival.ts"]);
  const cwd = scratchDirectory();
  const create = [MAIN, "keys", "create", "rival", "--scopes", "read,write,ai", "--rate-limit", "600"];
  await scenario.seed?.(join(cwd, ".worldmon"));
  const server = await startServer(gateway, scenario.env?.(gateway.url), cwd, SERVER_CORES);
  const key = execFileSync(process.execPath, create, { cwd, env: {}, stdio: "pipe" }).toString().trim();
  await server.warm(QUAKE_PAGE);
  await scenario.prepare?.(server);
  for (const neighbour of [gateway, rival]) neighbour.giveWay();
  await wrk(server, { ...READS, lasts: 2 });
  // The other caller does the same in both periods, so that they differ by the rival alone.
  const [quiet] = await Promise.all([wrk(server, { ...READS, lasts: SECONDS }), readCold(server, 40)]);

  const beforeMib = server.memoryMib().now;
  let mostMib = beforeMib;
  const sampling = setInterval(() => {
    mostMib = Math.max(mostMib, server.memoryMib().now);
  }, 50);
  const orders: RivalOrders = { name: scenario.name, url: server.url, key, lastsMs: SECONDS * 1000 };
  const [outcome, busy, failedReads] = await Promise.all([
    rival.tell<string>(orders),
    wrk(server, { ...READS, lasts: SECONDS }),
    readCold(server, 50),
  ]);
  clearInterval(sampling);
  await Promise.all([server.stop(), gateway.stop(), rival.stop()]);
  const riseMib = mostMib - beforeMib;
  return { outcome, quietMs: quiet.p99Ms, busyMs: busy.p99Ms, worstMs: busy.worstMs, failedReads, riseMib };
}

execFileSync("taskset", ["-acp", CORE.load, String(process.pid)]);
for (const scenario of scenarios.filter(({ name }) => new RegExp(process.env.FAIRNESS_ONLY ?? "").test(name))) {
  const rounds: Round[] = [];
  while (rounds.length < ROUNDS) rounds.push(await runRound(scenario));
  const each = (measure: Exclude<keyof Round, "outcome">): number[] => rounds.map((round) => round[measure]);
  console.log(`${scenario.name}: ${rounds[0]?.outcome}`);
  console.log(
    `p99 ms: quiet ${spread(each("quietMs"))}, busy ${spread(each("busyMs"))}; worst ${spread(each("worstMs"))}`,
  );
  judge("p99 to quiet", ratios(each("busyMs"), each("quietMs")), "at most", 3);
  judge(`most cold reads that failed, of ${COLD_READS}`, [Math.max(...each("failedReads"))], "at most", 0);
  judge("most rise in resident MiB", [Math.max(...each("riseMib"))], "at most", 100);
}
