// The 99th percentile of a page of earthquakes while the server downloads, parses and stores a 10 MB file of fires.
import { setTimeout as sleep } from "node:timers/promises";
import { HOUR_MS } from "../src/base/time.js";
import { figure, judge, median, ratios, spread } from "./support/figures.js";
import { FIRES, QUAKE_PAGE } from "./support/queries.js";
import { startGateway, startServer } from "./support/server.js";
import { each, type Load, type Measured, wrk } from "./support/wrk.js";

const ROUNDS = 3;
// Open sea, so that the read is measured apart from the first page of fires.
const NO_FIRES = `${FIRES}?sw_lat=-60&ne_lat=-59&sw_lon=-120&ne_lon=-119`;
const LOADS = { saturated: {}, "lightly loaded": { connections: 8, pauseMs: 4 } };

const gateway = await startGateway({ fireRows: { J1: 125_000, J2: 100, MODIS: 100 } });
const primer = await startServer(gateway);
await primer.warm(FIRES);
await primer.stop();

/** A new server each round, because the first read also runs code that is not yet compiled. */
async function round(shape: Partial<Load>): Promise<Record<"quiet" | "first" | "later" | "page", Measured>> {
  const server = await startServer(gateway);
  const load = (lasts: Load["lasts"]): Promise<Measured> => wrk(server, { path: QUAKE_PAGE, lasts, ...shape });
  // The pause lets wrk connect first.
  const read = (): Promise<Measured> => load(sleep(20).then(() => server.warm(NO_FIRES)));
  await server.warm(QUAKE_PAGE);
  await wrk(server, { path: QUAKE_PAGE, lasts: 1 });
  const quiet = await load(2);
  const first = await read();
  await server.setClockAhead(HOUR_MS);
  await server.warm(QUAKE_PAGE);
  const later = await read();
  const page = await load(
    sleep(20)
      .then(() => server.get(FIRES))
      .then(() => sleep(20)),
  );
  await server.stop();
  return { quiet, first, later, page };
}

for (const [name, shape] of Object.entries(LOADS)) {
  const rounds = [];
  for (let count = 0; count < ROUNDS; count++) rounds.push(await round(shape));
  const quiet = rounds.map((own) => own.quiet);
  console.log(
    `${name}, quiet: ${figure(median(each(quiet, "perSecond")))} a second, p99 ${spread(each(quiet, "p99Ms"))} ms`,
  );
  const stallMs = spread(rounds.map(({ page }) => page.worstMs));
  console.log(`${name}, first page of fires, which loads the borders: worst ${stallMs} ms`);
  for (const read of ["first", "later"] as const) {
    const runs = rounds.map((own) => own[read]);
    const seconds = figure(median(runs.map(({ requests, perSecond }) => requests / perSecond)));
    const worst = figure(median(each(runs, "worstMs")));
    console.log(`${name}, ${read} read, ${seconds} s: p99 ${spread(each(runs, "p99Ms"))} ms, worst ${worst} ms`);
    judge(`${name}, ${read} read, p99 to quiet`, ratios(each(runs, "p99Ms"), each(quiet, "p99Ms")), "at most", 3);
  }
}
await gateway.stop();
