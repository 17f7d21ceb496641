import { once } from "node:events";
import { serialize } from "node:v8";
import { expect, test } from "vitest";
import { readState } from "../../src/feeds/archived-state.js";
import { worldTraffic } from "../../src/providers/aisstream/index.js";
import { json } from "../../src/sandbox/sample.js";
import { DAY, HOUR, MINUTE, NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";
import { SNAPSHOT, startStream, vessels } from "../support/stream.js";

const zoneIds = ({ snapshot }) => snapshot.density_zones.map(({ id }) => id);

/** Lets time pass with one vessel heard every 2 minutes, and the fleet at the end of each half hour. */
async function listen(stream, node, halfHours, fleet) {
  for (let step = 1; step <= halfHours * 15; step++) {
    stream.clock.advance({ minutes: 2 });
    await stream.send(step % 15 === 0 ? fleet : fleet.slice(0, 1));
    if (step % 15 === 0) await node.ok(SNAPSHOT);
  }
  return node.ok(SNAPSHOT);
}

test("counts each ship once, where it was last, and takes a box across 180 degrees", async () => {
  const stream = await startStream();
  const { ok } = await stream.startNode();
  await ok(SNAPSHOT);
  stream.clock.advance({ seconds: 5 });
  const noShips = [
    { mmsi: 111_000_001, latitude: 5, longitude: 5 },
    { mmsi: 999_999_999, latitude: 5, longitude: 5 },
    ...vessels(1, 91, 181, 50),
    ...vessels(1, 0, 0, 51),
  ];
  await stream.send([
    ...vessels(9, 30, 30),
    ...vessels(9, -10.5, 175.5),
    ...vessels(2, 10.25, -175.5, 9),
    ...vessels(1, 10.5, 0.5, 11),
    ...noShips,
  ]);

  const reply = await ok(SNAPSHOT);

  // 100 × ln 10 / ln 1001.
  expect(reply.snapshot.density_zones[0]).toEqual({
    id: "11S175E",
    name: "11S175E",
    location: { latitude: -10.5, longitude: 175.5 },
    intensity: 33.3,
    vessel_count: 9,
    note: "9 heard in the last 30 minutes.",
  });
  expect(zoneIds(reply)).toEqual(["11S175E", "10N176W", "10N000E"]);
  expect(zoneIds(await ok(SNAPSHOT, { sw_lat: -20, ne_lat: 20, sw_lon: 170, ne_lon: -170 }))).toEqual([
    "11S175E",
    "10N176W",
  ]);
  expect(sourceOf(reply, "aisstream").note).toContain("0 of 48");
});

test("learns for a day, reports a gap, keeps its baseline over a restart, and never takes its own absence for dark ships", async () => {
  const stream = await startStream();
  const dataDir = temporaryDirectory();
  const fleet = vessels(40, 26.5, 56.5);
  const first = await stream.startNode({ dataDir });
  await first.ok(SNAPSHOT);

  const usual = await listen(stream, first, 51, fleet);
  expect(usual.snapshot).toMatchObject({
    disruptions: [],
    density_zones: [{ name: "Strait of Hormuz", delta_pct: 0, ships_per_day: 40 }],
  });
  expect(usual.sources[0].state).toBe("FRESH");

  // 15 fall silent, and 15 others come, so the stream as a whole is as busy as ever.
  const gap = await listen(stream, first, 2, [...fleet.slice(0, 25), ...vessels(15, 26.5, 56.5, 100)]);
  expect(gap.snapshot.disruptions).toMatchObject([
    {
      id: "gap-26N056E",
      type: "AIS_DISRUPTION_TYPE_GAP_SPIKE",
      severity: "AIS_DISRUPTION_SEVERITY_HIGH",
      dark_ships: 15,
      vessel_count: 40,
    },
  ]);

  // The same silence, but this time we were away for part of it.
  stream.clock.advance({ minutes: 20 });
  const afterBreak = await listen(stream, first, 1, vessels(40, 26.5, 56.5, 200));
  expect(afterBreak.snapshot.disruptions).toEqual([]);
  expect(afterBreak.sources[0].note).toContain("break in reception");

  await first.close();
  const second = await stream.startNode({ dataDir });
  await Promise.all([second.ok(SNAPSHOT), stream.subscribed()]);
  await stream.send([]);
  const crowded = await listen(stream, second, 1, vessels(70, 26.5, 56.5));
  // 30 over the mean is 4.7 times its square root.
  expect(crowded.snapshot.disruptions).toMatchObject([
    {
      id: "congestion-hormuz",
      severity: "AIS_DISRUPTION_SEVERITY_ELEVATED",
      vessel_count: 70,
      change_pct: expect.closeTo(75, -0.5),
    },
  ]);
  expect(crowded.snapshot.density_zones[0]).not.toHaveProperty("ships_per_day");
  expect((await readState(worldTraffic.state, second.app)).total[0]).toBe(51);
});

/** In format 1's shape: 100 samples of 10 vessels in one cell. */
function baselineOf(cell) {
  const stats = [100, 10, 0];
  return { learnedAtMs: NOW, total: stats, present: new Map([[cell, stats]]), dark: new Map(), chokepoints: new Map() };
}

async function cacheFormat1Baseline({ app }) {
  // 52N003E is cell 142 × 360 + 183.
  const value = baselineOf(51_303);
  await app.store.cache.write("ais:usual:1", serialize({ value, read: 1, fetchedAtMs: NOW }), "shared", NOW + DAY);
}

test("a baseline in format 1's cache carries over, and outlives that entry", async () => {
  const stream = await startStream();
  const node = await stream.startNode();
  await cacheFormat1Baseline(node);
  await node.ok(SNAPSHOT);
  const { snapshot } = await listen(stream, node, 1, vessels(15, 52.5, 3.5));
  expect(snapshot.density_zones).toMatchObject([{ id: "52N003E", delta_pct: 50 }]);

  stream.clock.advance({ ms: 2 * DAY });
  expect(await node.app.store.cache.read("ais:usual:1")).toBeUndefined();
  expect((await readState(worldTraffic.state, node.app)).total).toEqual([100, 10, 0]);
});

test("a clock that was a year ahead leaves the baseline whole and learning, and no snapshot from the future", async () => {
  const stream = await startStream();
  const node = await stream.startNode();
  const fleet = vessels(10, 52.5, 3.5);
  const baseline = () => readState(worldTraffic.state, node.app);
  const jump = async (ms) => {
    stream.clock.advance({ ms });
    const subscribed = stream.subscribed();
    // The first read drops the old connection, and the second is past the back-off.
    await node.ok(SNAPSHOT);
    stream.clock.advance({ seconds: 5 });
    await Promise.all([node.ok(SNAPSHOT), subscribed]);
    await stream.send(fleet);
    return listen(stream, node, 3, fleet);
  };
  await cacheFormat1Baseline(node);
  await node.ok(SNAPSHOT);

  await jump(365 * DAY);
  expect((await baseline()).total).toEqual([101, 10, 0]);
  const { snapshot } = await jump(-365 * DAY);
  expect(snapshot.snapshot_at).toBe(stream.clock.now());
  expect((await baseline()).total).toEqual([102, 10, 0]);
});

test("a damaged baseline is logged and learned again", async () => {
  const { ok, app, logs } = await (await startStream()).startNode();
  await app.store.archive.write(worldTraffic.state.key, Buffer.from("damaged"), NOW + DAY);
  expect(sourceOf(await ok(SNAPSHOT), "aisstream").note).toContain("0 of 48");
  expect(logs.join("")).toContain("learned state is damaged");
});

test("one node holds the stream, the other answers from its snapshot and takes over when it stops", async () => {
  const stream = await startStream();
  const dataDir = temporaryDirectory();
  const [holder, other] = [await stream.startNode({ dataDir }), await stream.startNode({ dataDir })];

  expect(await holder.ok(SNAPSHOT)).toEqual(await other.ok(SNAPSHOT));
  stream.clock.advance({ seconds: 5 });
  await stream.send(vessels(2, 10.5, 10.5));
  expect(await holder.ok(SNAPSHOT)).toEqual(await other.ok(SNAPSHOT));
  expect(stream.handshakes).toHaveLength(1);

  await holder.close();
  stream.clock.advance({ seconds: 5 });
  const [reply] = await Promise.all([other.ok(SNAPSHOT), stream.subscribed()]);
  expect([zoneIds(reply), stream.handshakes.length]).toEqual([["10N010E"], 2]);
});

test("a node that has lost its lease lets go of the stream", async () => {
  const stream = await startStream();
  const { ok, app } = await stream.startNode();
  await ok(SNAPSHOT);
  stream.clock.advance({ seconds: 61 });
  expect(await app.store.leases.take("aisstream", "another node", HOUR)).toBe(true);
  await Promise.all([once(stream.socket, "close"), ok(SNAPSHOT)]);
  expect(stream.handshakes).toHaveLength(1);
});

test("when the stream is away, a box outside the Baltic gets its last count, and not an empty sea", async () => {
  const stream = await startStream();
  const { ok } = await stream.startNode();
  await ok(SNAPSHOT);
  stream.onUpgrade = (raw) => raw.destroy();
  stream.clock.advance({ minutes: 40 });
  const northSea = await ok(SNAPSHOT, { sw_lat: 50, ne_lat: 55, sw_lon: 0, ne_lon: 5 });
  expect([zoneIds(northSea), sourceOf(northSea, "aisstream").state]).toEqual([["52N003E"], "STALE"]);
  expect((await ok(SNAPSHOT)).snapshot.snapshot_at).toBe(NOW + 40 * MINUTE);
});

async function startBaltic() {
  const api = await startApi();
  const ships = { count: 20, heardAtMs: undefined };
  api.upstream.answer("digitraffic", ({ nowMs }) =>
    json({
      features: vessels(ships.count, 59.5, 24.5).map(({ mmsi }) => ({
        mmsi,
        geometry: { coordinates: [24.5, 59.5] },
        properties: { sog: 12, timestampExternal: ships.heardAtMs ?? nowMs },
      })),
    }),
  );
  return { ...api, ships };
}

test("without a key it says that it covers the Baltic only, and learns there too", async () => {
  const { ok, clock, ships } = await startBaltic();
  const elsewhere = await ok(SNAPSHOT, { sw_lat: 20, ne_lat: 30, sw_lon: 50, ne_lon: 60 });
  expect([zoneIds(elsewhere), sourceOf(elsewhere, "digitraffic").note]).toEqual([
    [],
    expect.stringContaining("Baltic only"),
  ]);
  for (let sample = 2; sample <= 48; sample++) {
    clock.advance({ minutes: 30 });
    expect((await ok(SNAPSHOT)).snapshot.density_zones[0]).not.toHaveProperty("delta_pct");
  }
  ships.count = 30;
  clock.advance({ minutes: 30 });
  expect((await ok(SNAPSHOT)).snapshot.density_zones).toMatchObject([{ delta_pct: 50, ships_per_day: 30 }]);
});

test("the Baltic's baseline carries over from format 1's cached feed", async () => {
  const { ok, app, clock } = await startBaltic();
  // 59N024E is cell 149 × 360 + 204.
  const value = { usual: baselineOf(53_844) };
  const copy = serialize({ value, read: 1, fetchedAtMs: NOW - HOUR });
  await app.store.cache.write("feed:digitraffic/traffic:1:null", copy, "shared", NOW + DAY);
  for (const _load of [1, 2]) {
    expect((await ok(SNAPSHOT)).snapshot.density_zones).toMatchObject([{ delta_pct: 100 }]);
    clock.advance({ minutes: 5 });
  }
});

test("a frozen Baltic feed is shown as of its last position, and an empty one is a failure", async () => {
  const { ok, clock, ships } = await startBaltic();
  ships.heardAtMs = NOW - 45 * MINUTE;
  const frozen = await ok(SNAPSHOT);
  expect(frozen.snapshot).toMatchObject({ snapshot_at: ships.heardAtMs, density_zones: [{ vessel_count: 20 }] });
  expect(sourceOf(frozen, "digitraffic")).toMatchObject({ state: "PARTIAL", data_at: ships.heardAtMs });

  ships.count = 0;
  clock.advance({ minutes: 5 });
  expect(sourceOf(await ok(SNAPSHOT), "digitraffic").state).toBe("STALE");
});

test("the sandbox shows both kinds of disruption", async () => {
  const { snapshot } = await (await startApi({ sandbox: true })).ok(SNAPSHOT);
  expect(snapshot.disruptions.map(({ id }) => id)).toEqual(["gap-26N056E", "congestion-suez"]);
});
