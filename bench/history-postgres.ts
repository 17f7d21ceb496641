// The question of history.ts, with the history in PostgreSQL, against one a tenth of the size. BENCH_EVENTS sets the
// size. The server and its PostgreSQL share one core.
import assert from "node:assert/strict";
import { DAY_MS } from "../src/base/time.js";
import { allProviders } from "../src/providers/registry.js";
import { centreOf } from "./support/clustered-events.js";
import { figure, interleave, judge, median, ratios } from "./support/figures.js";
import { BUSIEST_CLUSTERS, LIST, nearbyPath, startHistoryServer } from "./support/nearby.js";
import { startBenchPostgres } from "./support/postgres.js";
import { seedPostgres } from "./support/postgres-history.js";
import { type Server, startGateway } from "./support/server.js";
import { wrk } from "./support/wrk.js";

const COUNT = Number(process.env.BENCH_EVENTS ?? 10_000_000);
const ROUNDS = 5;
const endMs = Date.now();

// The first question ingests every kind, which at full size would take longer than the measuring.
const gateway = await startGateway({ isSmall: true });
const databases = [await startBenchPostgres(), await startBenchPostgres()];
await Promise.all(
  databases.map(async (postgres, index) => {
    const [count, from] = [COUNT / 10 ** index, performance.now()];
    await seedPostgres(postgres, count, endMs);
    postgres.pin();
    const [bytes] = await postgres.query("SELECT pg_database_size(current_database())");
    const seconds = (performance.now() - from) / 1000;
    console.log(
      `Seeded ${figure(count)} events in ${figure(seconds)} s, at ${figure(Number(bytes) / count)} bytes each`,
    );
  }),
);
// Recording the gateway's other events would take minutes, and no question here finds them.
const WORLDMON_DISABLED_PROVIDERS = allProviders.flatMap(({ id }) => (id === "usgs" ? [] : id)).join();
const servers: Server[] = [];
for (const { url } of databases)
  servers.push(await startHistoryServer(gateway, { WORLDMON_DATABASE_URL: url, WORLDMON_DISABLED_PROVIDERS }));
const [large, small] = servers as [Server, Server];

for (const days of [30, 365]) {
  const range = `radius_km=100&start=${endMs - days * DAY_MS}&end=${endMs}`;
  const { latitude, longitude } = centreOf(BUSIEST_CLUSTERS);
  for (const server of servers) {
    const { events } = JSON.parse(await server.get(`${LIST}?lat=${latitude}&lon=${longitude}&${range}`));
    assert.equal(events.length, 100, "both sizes must fill a page");
  }
  const rateOf = async (server: Server, lasts = 2): Promise<number> =>
    (await wrk(server, { path: nearbyPath(range), lasts, connections: 4 })).perSecond;
  // On one core, the compiler takes some seconds to finish.
  for (const server of servers) await rateOf(server, 4);
  const runs = await interleave(ROUNDS, { large: () => rateOf(large), small: () => rateOf(small) });
  console.log(
    `${days} days, a second: ${figure(median(runs.large))}; with a tenth of the events ${figure(median(runs.small))}`,
  );
  judge(`${days} days, time over that with a tenth of the events`, ratios(runs.small, runs.large), "at most", 1.5);
}
await Promise.all([...servers, gateway, ...databases].map((running) => running.stop()));
