// A simulated day of every operation polled each minute. Calls are counted at the gateway.

import { fork } from "node:child_process";
import { once } from "node:events";
import { MINUTE_MS } from "../src/base/time.js";
import type { GatewayCall } from "./gateway/main.js";
import { judge } from "./support/figures.js";
import { API_KEY } from "./support/key.js";
import { CASES_NOW_MS, everyKey, polls } from "./support/polls.js";
import { limitsFor, mostUsed } from "./support/quotas.js";
import { startGateway } from "./support/server.js";
import { simulate } from "./support/simulation.js";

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
  const shortfalls = await simulate({ environment, polls, startMs: CASES_NOW_MS, minutes: 24 * 60, setTime });
  await setTime();
  await gateway.stop();

  const uses = limitsFor(name !== "no keys").map((limit) => ({ ...limit, used: mostUsed(limit, calls) }));
  console.log(`${name}: ${polls.length} operations, ${calls.length} provider calls`);
  for (const { provider, used, most, perMs } of uses.filter(({ used, most }) => used >= most / 4))
    console.log(`  ${provider}: ${Math.ceil(used)} of ${most} in ${perMs / MINUTE_MS} min`);
  for (const [what, count] of shortfalls) console.log(`  ${count} replies of ${what}`);
  judge(`${name}, quotas exceeded`, [uses.filter(({ used, most }) => used > most).length], "at most", 0);
}

// Nothing here is timed, so the days run side by side.
const [asked] = process.argv.slice(2);
if (asked) await day(asked);
else {
  const exits = await Promise.all(Object.keys(KEYS).map((name) => once(fork(import.meta.filename, [name]), "exit")));
  if (exits.some(([code]) => code !== 0)) process.exitCode = 1;
}
