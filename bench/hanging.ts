// The 99th percentile while every provider hangs and the data is stale, against a twin server whose providers are well.
import { HOUR_MS } from "../src/base/time.js";
import type { GatewayCall } from "./gateway/main.js";
import { figure, interleave, judge, ratios, spread } from "./support/figures.js";
import { polls } from "./support/polls.js";
import { NEW_QUAKE_PAGES, QUAKE_PAGE } from "./support/queries.js";
import { startGateway, startServer, statesIn } from "./support/server.js";
import { each, wrk } from "./support/wrk.js";

const ROUNDS = 11;
const AHEAD_MS = 2 * HOUR_MS;
const lasts = 0.5;

const [wellGateway, hungGateway] = await Promise.all([startGateway(), startGateway()]);
const [well, hung] = await Promise.all([startServer(wellGateway), startServer(hungGateway)]);
for (const server of [well, hung]) {
  await server.warm(QUAKE_PAGE);
  await wrk(server, { path: NEW_QUAKE_PAGES, lasts: 3 });
}
await hungGateway.tell({ hangs: true });
await hung.setClockAhead(AHEAD_MS);
// Every other operation has its calls hanging too.
const others = Promise.allSettled(polls.map(({ send }) => send(hung.url, Date.now() + AHEAD_MS)));
const onset = await wrk(hung, { path: QUAKE_PAGE, lasts: 6 });
console.log(`the first requests after the data went stale waited up to ${figure(onset.worstMs)} ms for its refresh`);

await wrk(hung, { path: NEW_QUAKE_PAGES, lasts: 2 });

const runs = await interleave(ROUNDS, {
  well: () => wrk(well, { path: QUAKE_PAGE, lasts }),
  hung: () => wrk(hung, { path: QUAKE_PAGE, lasts }),
  wellNew: () => wrk(well, { path: NEW_QUAKE_PAGES, lasts }),
  hungNew: () => wrk(hung, { path: NEW_QUAKE_PAGES, lasts }),
});
const states = statesIn(await hung.get(QUAKE_PAGE));
if (!states.startsWith("STALE")) throw new Error(`The data is ${states}, not stale.`);
console.log(`${(await hungGateway.tell<GatewayCall[]>({})).length} provider calls hung`);
for (const [name, quiet, stale] of [
  ["repeated", runs.well, runs.hung],
  ["never seen", runs.wellNew, runs.hungNew],
] as const) {
  console.log(`${name}: p99 ${spread(each(quiet, "p99Ms"))} ms quiet, ${spread(each(stale, "p99Ms"))} ms hanging`);
  judge(`${name}, p99 to quiet`, ratios(each(stale, "p99Ms"), each(quiet, "p99Ms")), "at most", 1.5);
}
await Promise.all([others, ...[well, hung, wellGateway, hungGateway].map((running) => running.stop())]);
