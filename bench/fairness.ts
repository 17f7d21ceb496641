// While one caller misbehaves for 10 s: another's p99 for cached reads, its cold reads, and the rise in memory.
// FAIRNESS_ONLY picks the scenarios whose name contains it.
import { execFileSync } from "node:child_process";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS } from "../src/base/time.js";
import { scenarios } from "./fairness/scenarios.js";
import { figure, judge } from "./support/figures.js";
import { scratchDirectory } from "./support/processes.js";
import { QUAKE_PAGE, QUAKE_RANGE, QUAKES } from "./support/queries.js";
import { MAIN, type Server, startGateway, startServer, statesIn } from "./support/server.js";
import { wrk } from "./support/wrk.js";

// Hundreds of requests listen to one signal.
setMaxListeners(0);

const SECONDS = 10;
const COLD_READS = 5;
const READS = { path: QUAKE_PAGE, connections: 8 };

/** Each asks for a day that nobody has asked for. Gives how many failed. */
async function readCold(server: Server): Promise<number> {
  let failed = 0;
  for (let read = 0; read < COLD_READS; read++) {
    await sleep((SECONDS * 1000) / (COLD_READS + 1));
    const atMs = QUAKE_RANGE.start - (40 + read) * DAY_MS;
    const body = await server.get(`${QUAKES}?start=${atMs}&end=${atMs}`).catch(() => "{}");
    if (statesIn(body) !== "FRESH") failed++;
  }
  return failed;
}

for (const scenario of scenarios.filter(({ name }) => name.includes(process.env.FAIRNESS_ONLY ?? ""))) {
  const gateway = await startGateway(scenario.orders);
  const cwd = scratchDirectory();
  const create = [MAIN, "keys", "create", "rival", "--scopes", "read,write,ai", "--rate-limit", "600"];
  const server = await startServer(gateway, scenario.env?.(gateway.url), cwd);
  const key = execFileSync(process.execPath, create, { cwd, env: {}, stdio: "pipe" }).toString().trim();
  await server.warm(QUAKE_PAGE);
  await scenario.prepare?.(server);
  await wrk(server, { ...READS, lasts: 2 });
  const quiet = await wrk(server, { ...READS, lasts: SECONDS / 2 });

  const beforeMib = server.memoryMib().now;
  let mostMib = beforeMib;
  const sampling = setInterval(() => {
    mostMib = Math.max(mostMib, server.memoryMib().now);
  }, 50);
  const [outcome, busy, failed] = await Promise.all([
    scenario.run({ server, gateway, key, signal: AbortSignal.timeout(SECONDS * 1000) }),
    wrk(server, { ...READS, lasts: SECONDS }),
    readCold(server),
  ]);
  clearInterval(sampling);

  console.log(`${scenario.name}: ${outcome}`);
  console.log(
    `p99 ${figure(quiet.p99Ms)} ms quiet and ${figure(busy.p99Ms)} ms busy; worst ${figure(busy.worstMs)} ms`,
  );
  judge("p99 to quiet", [busy.p99Ms / quiet.p99Ms], "at most", 3);
  judge(`cold reads that failed, of ${COLD_READS}`, [failed], "at most", 0);
  judge("rise in resident MiB", [mostMib - beforeMib], "at most", 100);
  await Promise.all([server.stop(), gateway.stop()]);
}
