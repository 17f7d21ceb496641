// Resident memory with every feed at full size, and then over twice 100,000 distinct queries.
import { DAY_MS } from "../src/base/time.js";
import type { GatewayCall } from "./gateway/main.js";
import { figure, judge } from "./support/figures.js";
import { everyKey, loadEverything } from "./support/polls.js";
import { FIRES, NEW_QUAKE_PAGES, QUAKE_PAGE } from "./support/queries.js";
import { startGateway, startServer, statesIn } from "./support/server.js";
import { wrk } from "./support/wrk.js";

const QUERIES = 100_000;
const BOXED = [
  FIRES,
  "/api/aviation/v1/list-flights",
  "/api/conflict/v1/list-armed-events",
  "/api/positive_events/v1/list-positive-geo-events",
];
const box = `string.format("?sw_lat=%.4f&ne_lat=80&sw_lon=%.4f&ne_lon=179", n * 7919 % 800011 / 10000 - 40, n * 104729 % 2000003 / 10000 - 130)`;
const path = {
  lua: `n % 20 < ${BOXED.length} and ({${BOXED.map((route) => `"${route}"`)}})[n % 20 + 1] .. ${box} or ${NEW_QUAKE_PAGES.lua}`,
};

const gateway = await startGateway();
const server = await startServer(gateway, everyKey(gateway.url));
const idleMib = server.memoryMib().now;
const [replies] = await Promise.all([
  loadEverything(server.url),
  server.warm(`${FIRES}?end=${Date.now() - 3 * DAY_MS}`),
  server.warm(QUAKE_PAGE),
]);
const unwell = [...replies].filter(
  ([, body]) => /^\{"error":"\w/.test(body) || /UNAVAILABLE|PARTIAL|STALE/.test(statesIn(body)),
);
if (unwell.length > 0) throw new Error(unwell.map(([name, body]) => `${name}: ${body.slice(-600)}`).join("\n"));
const calls = await gateway.tell<GatewayCall[]>({});
const megabytes = calls.reduce((total, { bytes }) => total + bytes, 0) / 1e6;
console.log(`${replies.size} operations, ${calls.length} provider calls, ${figure(megabytes)} MB read`);
console.log(
  `resident: ${figure(idleMib)} MiB idle, ${figure(server.memoryMib().now)} MiB loaded, ${figure(server.memoryMib().peak)} MiB at the peak`,
);

// The first stretch fills the bounded caches. Nothing is collected by force, so these are what an operator would see.
const residentMib: number[] = [];
for (let stretch = 0; stretch < 2; stretch++) {
  let requests = 0;
  while (requests < QUERIES) requests += (await wrk(server, { path, lasts: 2 })).requests;
  residentMib.push(server.memoryMib().now);
  console.log(`after ${figure(requests)} more distinct queries: ${figure(server.memoryMib().now)} MiB`);
}
judge("resident MiB at the peak", [server.memoryMib().peak], "at most", 400);
judge("resident, second stretch to first", [(residentMib.at(-1) ?? 0) / (residentMib[0] ?? 0)], "at most", 1.05);
console.log(`live heap and buffers: ${figure(await server.liveMib())} MiB`);
await Promise.all([server.stop(), gateway.stop()]);
