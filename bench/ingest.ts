// The 99th percentile of a page of earthquakes while the server ingests a 10 MB file of fires: it downloads, parses and
// stores the file, and clusters and records the fires. Then the memory of a first start that ingests everything.
import { FIRE_ROWS } from "./gateway/fires.js";
import { figure, judge, median, ratios, spread } from "./support/figures.js";
import { ALL_SOURCES, idle, ingested } from "./support/ingestion.js";
import { everyKey, loadEverything } from "./support/polls.js";
import { FIRES, QUAKE_PAGE } from "./support/queries.js";
import { startGateway, startServer } from "./support/server.js";
import { each, type Load, type Measured, wrk } from "./support/wrk.js";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const LOADS = { saturated: {}, "lightly loaded": { connections: 8, pauseMs: 4 } };

const gateway = await startGateway({ fireRows: { J1: 125_000, J2: 100, MODIS: 100 } });
const primer = await startServer(gateway);
await primer.warm(FIRES);
await primer.stop();

/** A new server each round, because its first read also runs code that is not yet compiled. */
async function round(shape: Partial<Load>): Promise<Record<"quiet" | "ingesting", Measured>> {
  await gateway.tell({ holdsFires: true });
  const server = await startServer(gateway, { WORLDMON_INGEST: "wildfire" });
  const load = (lasts: Load["lasts"]): Promise<Measured> => wrk(server, { path: QUAKE_PAGE, lasts, ...shape });
  await Promise.all([server.warm(QUAKE_PAGE), server.get("/metrics")]);
  await wrk(server, { path: QUAKE_PAGE, lasts: 1 });
  await idle(server);
  const quiet = await load(2);
  await gateway.tell({ holdsFires: false });
  const ingesting = await load(ingested(server, ["nasa-firms-fires"]));
  await server.stop();
  return { quiet, ingesting };
}

for (const [name, shape] of Object.entries(LOADS)) {
  const rounds = [];
  for (let count = 0; count < ROUNDS; count++) rounds.push(await round(shape));
  const [quiet, ingesting] = [rounds.map((own) => own.quiet), rounds.map((own) => own.ingesting)];
  const seconds = figure(median(ingesting.map(({ requests, perSecond }) => requests / perSecond)));
  for (const [when, runs] of [
    ["quiet", quiet],
    [`ingesting for ${seconds} s`, ingesting],
  ] as const)
    console.log(
      `${name}, ${when}: ${figure(median(each(runs, "perSecond")))} a second, p99 ${spread(each(runs, "p99Ms"))} ms`,
    );
  judge(`${name}, p99 to quiet`, ratios(each(ingesting, "p99Ms"), each(quiet, "p99Ms")), "at most", 2);
}
await gateway.stop();

const fullSize = await startGateway({ fireRows: FIRE_ROWS });
const server = await startServer(fullSize, { ...everyKey(fullSize.url), WORLDMON_INGEST: "all" });
await ingested(server, ALL_SOURCES);
await idle(server);
console.log(`first start at full size: ${figure(server.memoryMib().peak)} MiB resident at the peak`);
await loadEverything(server.url);
judge("resident MiB at the peak, with every operation asked too", [server.memoryMib().peak], "at most", 500);
await Promise.all([server.stop(), fullSize.stop()]);
