// The newest 100 events within 100 km, through HTTP: against PostGIS, and against a history a tenth of the size.
// BENCH_EVENTS sets the size. No question is asked twice, so no answer comes from the server's memory of replies.
import assert from "node:assert/strict";
import { join } from "node:path";
import { DAY_MS } from "../src/base/time.js";
import { centreOf, clusteredQuakes, seedHistory } from "./support/clustered-events.js";
import { figure, interleave, judge, median, ratios } from "./support/figures.js";
import { BUSIEST_CLUSTERS, LIST, nearbyPath, startHistoryServer } from "./support/nearby.js";
import { INDEXES, type IndexName, startPostgis } from "./support/postgis.js";
import { scratchDirectory } from "./support/processes.js";
import { type Server, startGateway } from "./support/server.js";
import { wrk } from "./support/wrk.js";

const COUNT = Number(process.env.BENCH_EVENTS ?? 2_000_000);
const ROUNDS = 5;
const load = { connections: 4, seconds: 1 };
const endMs = Date.now();

// The first question ingests every kind, which at full size would take longer than the measuring.
const gateway = await startGateway({ isSmall: true });
async function seeded(count: number): Promise<string> {
  const cwd = scratchDirectory();
  await seedHistory(join(cwd, ".worldmon"), clusteredQuakes(count, endMs));
  return cwd;
}
const seedingFrom = performance.now();
const postgis = await startPostgis(clusteredQuakes(COUNT, endMs));
const [, largeAt, smallAt] = await Promise.all([postgis.index(), seeded(COUNT), seeded(COUNT / 10)]);
console.log(`Seeded ${figure(COUNT)} events in ${figure((performance.now() - seedingFrom) / 1000)} s`);
const [large, small] = await Promise.all([
  startHistoryServer(gateway, {}, largeAt),
  startHistoryServer(gateway, {}, smallAt),
]);

/** On the sphere, as the server measures, which is also PostGIS's quicker way. */
function statement(latitude: string, longitude: string, startMs: number): string {
  const here = `ST_Point(${longitude}, ${latitude})::geography`;
  return `SELECT id, title, magnitude, at_ms, place, ST_Distance(place, ${here}, false) FROM events
    WHERE ST_DWithin(place, ${here}, 100000, false) AND at_ms BETWEEN ${startMs} AND ${endMs}
    ORDER BY at_ms DESC LIMIT 100`;
}

for (const days of [30, 365]) {
  const startMs = endMs - days * DAY_MS;
  const range = `radius_km=100&start=${startMs}&end=${endMs}`;
  const { latitude, longitude } = centreOf(1);
  const ours = JSON.parse(await large.get(`${LIST}?lat=${latitude}&lon=${longitude}&${range}`)) as {
    events: { id: string }[];
  };
  const theirs = await postgis.query(statement(String(latitude), String(longitude), startMs));
  assert.equal(theirs.length, 100, "the busiest cluster must fill a page");
  // The gateway's own events are recorded too, and a nationwide one can be on the page.
  const ids = ours.events.map(({ id }) => id).filter((id) => id.startsWith("usgs:us000"));
  assert.ok(ids.length >= 90, `only ${ids.length} of the page are seeded events`);
  assert.deepEqual(
    ids,
    theirs.slice(0, ids.length).map((line) => line.split("|")[0]),
  );

  const path = nearbyPath(range);
  const script = `\\set n random(1, ${BUSIEST_CLUSTERS})
    \\set lat :n * 37 % 113 - 52.55 + random(0, 49999) / 100000.0
    \\set lon :n * 101 % 347 - 172.85 + random(0, 49999) / 100000.0
    ${statement(":lat", ":lon", startMs)};`;

  const trials: [IndexName, number][] = [];
  for (const index of Object.keys(INDEXES) as IndexName[])
    trials.push([index, await postgis.rate(script, index, { ...load, seconds: 2 })]);
  const [best] = trials.toSorted(([, a], [, b]) => b - a)[0] as [IndexName, number];
  const rateOf = async (server: Server, lasts = load.seconds): Promise<number> =>
    (await wrk(server, { path, lasts, connections: load.connections })).perSecond;
  // On one core, the compiler takes some seconds to finish.
  for (const server of [large, small]) await rateOf(server, 4);
  const runs = await interleave(ROUNDS, {
    large: () => rateOf(large),
    postgis: () => postgis.rate(script, best, load),
    small: () => rateOf(small),
  });

  console.log(
    `${days} days, PostGIS by index: ${trials.map(([name, rate]) => `${INDEXES[name]} ${figure(rate)}`).join(", ")}`,
  );
  console.log(
    `${days} days, a second: ${figure(median(runs.large))}; with a tenth of the events ${figure(median(runs.small))}; ` +
      `PostGIS ${figure(median(runs.postgis))}`,
  );
  judge(`${days} days, rate over PostGIS's`, ratios(runs.large, runs.postgis), "at least", 1);
  judge(`${days} days, time over that with a tenth of the events`, ratios(runs.small, runs.large), "at most", 1.5);
}
await Promise.all([large, small, gateway, postgis].map((running) => running.stop()));
