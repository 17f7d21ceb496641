// A page of 100 earthquakes, repeated and never seen before, against baselines that send the same page.
// The server ingests every kind meanwhile. Its first reads, which `ingest` measures, are over before the rounds begin.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { figure, interleave, judge, median, ratios, spread } from "./support/figures.js";
import { ALL_SOURCES, idle, ingested } from "./support/ingestion.js";
import { API_KEY } from "./support/key.js";
import { CORE, type Running, scratchDirectory, startNode } from "./support/processes.js";
import { NEW_QUAKE_PAGES, QUAKE_PAGE, QUAKE_RANGE } from "./support/queries.js";
import { startGateway, startServer } from "./support/server.js";
import { each, wrk } from "./support/wrk.js";

// Many short rounds, because a shared host changes speed from one second to the next.
const ROUNDS = 31;
const lasts = 0.3;

const gateway = await startGateway();
const server = await startServer(gateway, { WORLDMON_INGEST: "all" });
await ingested(server, ALL_SOURCES);
await idle(server);
const directory = scratchDirectory();
const [script, page] = [join(directory, "baseline.cjs"), join(directory, "page.json")];
writeFileSync(page, await server.warm(QUAKE_PAGE));
// Bundled as the server is, so that no loader is in its process.
await build({ entryPoints: ["bench/support/baseline.ts"], outfile: script, bundle: true, platform: "node" });
const { headers } = await fetch(server.url + QUAKE_PAGE, {
  headers: { "x-api-key": API_KEY, "accept-encoding": "identity" },
});
const ownHeaders = [...headers].filter(([name]) => !["date", "connection", "keep-alive"].includes(name)).flat();
const baseline = (kind: string): Promise<Running> =>
  startNode(CORE.server, [script, kind, page, JSON.stringify(ownHeaders)]);
const [bare, headed, serialising, connect] = await Promise.all([
  baseline("bare"),
  baseline("headers"),
  baseline("serialising"),
  baseline("connect"),
]);
const rpc = { path: "/worldmon.seismology.v1.SeismologyService/ListEarthquakes", body: JSON.stringify(QUAKE_RANGE) };

// On one core, the compiler takes some seconds to finish with the longer paths.
await wrk(server, { path: NEW_QUAKE_PAGES, lasts: 5 });
await wrk(connect, { ...rpc, lasts: 2 });
const runs = await interleave(ROUNDS, {
  "bare node:http": () => wrk(bare, { path: QUAKE_PAGE, lasts }),
  repeated: () => wrk(server, { path: QUAKE_PAGE, lasts }),
  "bare with our headers": () => wrk(headed, { path: QUAKE_PAGE, lasts }),
  "never seen": () => wrk(server, { path: NEW_QUAKE_PAGES, lasts }),
  "serialising node:http": () => wrk(serialising, { path: QUAKE_PAGE, lasts }),
  "stock Connect JSON": () => wrk(connect, { ...rpc, lasts }),
});
const shareOfBare = (name: keyof typeof runs): number[] =>
  ratios(each(runs[name], "perSecond"), each(runs["bare node:http"], "perSecond"));
for (const name of Object.keys(runs) as (keyof typeof runs)[]) {
  const [rate, cpu, bytes] = (["perSecond", "cpuMicroseconds", "bytesEach"] as const).map((measure) =>
    figure(median(each(runs[name], measure))),
  );
  console.log(`${name}: ${rate} a second, ${spread(shareOfBare(name))} of bare; ${cpu} µs of CPU, ${bytes} bytes`);
}
judge("repeated, as a share of bare", shareOfBare("repeated"), "at least", 0.8);
judge("never seen, as a share of bare", shareOfBare("never seen"), "at least", 0.4);
await Promise.all([server, gateway, bare, headed, serialising, connect].map((running) => running.stop()));
