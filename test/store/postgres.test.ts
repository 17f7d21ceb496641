// What is particular to PostgreSQL. The conformance suites cover the rest.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createLog } from "../../src/base/log.js";
import { Settings } from "../../src/base/settings.js";
import { defaultTiming } from "../../src/base/timing.js";
import { run as backup } from "../../src/cli/commands/backup.js";
import { run as restore } from "../../src/cli/commands/restore.js";
import { run as serve } from "../../src/cli/commands/serve.js";
import { databaseUrl, openStore } from "../../src/store/open.js";
import { sharedCacheOf } from "../../src/store/store.js";
import { queryOnce } from "../../tools/postgres.js";
import { saveExamples } from "../support/alerts.js";
import { DAY, HOUR, MINUTE, NOW, startApi, temporaryDirectory, testClock } from "../support/api.js";
import { ALL_TIME, commit, cover, found, labelsOf, write } from "../support/history.js";
import { newDatabase, noPostgres } from "../support/postgres.js";
import { noRedis, startRedis } from "../support/redis.js";

const OFFLINE = { WORLDMON_UPSTREAM_URL: "http://127.0.0.1:1" };
const KEY = { collection: "keys", id: "k", version: 0, value: JSON.stringify({ name: "k", scopes: [], sha256: "ab" }) };
const eventually = (read) => expect.poll(read, { timeout: MINUTE });
const onPostgres = async (options) => ({ WORLDMON_DATABASE_URL: await newDatabase(options) });

async function open(env, { sandbox = false, dataDir = temporaryDirectory(), ...options } = {}) {
  const settings = new Settings(env, sandbox);
  const store = await openStore({ settings, dataDir, clock: { now: Date.now }, log: createLog("silent"), ...options });
  onTestFinished(() => store.close());
  return store;
}

/** Backs up with the first settings, and restores with the second. */
async function move([from, fromDir], [to, toDir]) {
  const printed = vi.spyOn(console, "log").mockImplementation(() => undefined);
  onTestFinished(() => printed.mockRestore());
  const file = join(temporaryDirectory(), "move.json");
  await backup([file, "--data-dir", fromDir], { ...OFFLINE, ...from });
  await restore([file, "--data-dir", toDir], { ...OFFLINE, ...to });
}

test.each([
  ["postgres://u:p%40ss@db.example:5432/worldmon?sslmode=verify-full", true],
  ["postgresql:///worldmon?host=/run/postgresql", true],
  ["postgres://u:12/ss@db.example/worldmon", false],
  ["postgres://u:12#ss@db.example/worldmon", false],
  ["mysql://db.example/worldmon", false],
  ["host=db.example dbname=worldmon", false],
])("the address %s is valid: %s", (url, isValid) => expect(databaseUrl.schema.safeParse(url).success).toBe(isValid));

test("an unknown role is refused", () =>
  expect(serve(["--sandbox", "--role", "worker"], OFFLINE)).rejects.toThrow("--role must be all, api or ingest"));

describe.skipIf(noPostgres)("PostgreSQL", () => {
  test("nodes that start together migrate once, a sandbox keeps apart, and a later format is refused", async () => {
    const env = await onPostgres();
    const [real, other, sandbox] = await Promise.all([open(env), open(env), open(env, { sandbox: true })]);
    await Promise.all([commit(real, write("real")), commit(sandbox, write("sample")), sandbox.documents.commit([KEY])]);
    expect([await found(other), await found(sandbox)]).toEqual([["real1"], ["sample1"]]);
    expect(await other.documents.count("keys")).toBe(0);

    await queryOnce(env.WORLDMON_DATABASE_URL, "UPDATE worldmon.formats SET version = 99");
    await expect(open(env)).rejects.toThrow(/holds format 99 .* Upgrade/);
  });

  test("a database that cannot be used is named, and its password is not", async () => {
    const { WORLDMON_DATABASE_URL: url } = await onPostgres("ENCODING LATIN1 TEMPLATE template0");
    await expect(open({ WORLDMON_DATABASE_URL: url })).rejects.toThrow("has the encoding LATIN1");
    const missing = `${url.replace("@", ":hunter2@")}x`;
    const { message } = await open({ WORLDMON_DATABASE_URL: missing }).catch((error) => error);
    expect(message).toMatch(
      /^Cannot use PostgreSQL at 127\.0\.0\.1:\d+ \(WORLDMON_DATABASE_URL\): database .* does not exist$/,
    );
    expect(message).not.toContain("hunter2");
  });

  test("a reader of the change log skips nothing while writers race", async () => {
    const env = await onPostgres();
    const [reader, ...writers] = await Promise.all([open(env), open(env), open(env), open(env)]);
    // The first writer's transactions are slow, so it would commit after others that began later.
    const batchOf = (name, turn, size) =>
      Array.from({ length: size }, (_, index) => write(`${name}-${turn}-${index}-`));
    const batches = [100, 1, 3].map((size, name) => [0, 1, 2, 3, 4].map((turn) => batchOf(name, turn, size)));
    let isDone = false;
    const writing = Promise.all(
      writers.map(async (store, name) => {
        for (const batch of batches[name]) await commit(store, ...batch);
      }),
    ).finally(() => {
      isDone = true;
    });
    const seen = [];
    for (let isLast = false; !isLast; ) {
      isLast = isDone;
      seen.push(...(await reader.history.events.changesAfter(seen.at(-1)?.sequence ?? 0, 999)));
    }
    await writing;
    expect(labelsOf(seen).sort()).toEqual(
      batches
        .flat(2)
        .map(({ event }) => `${event.id}1`)
        .sort(),
    );
  });

  test("a silent server is noticed, what waited for it fails, and its return needs no restart", async () => {
    const url = new URL(await newDatabase());
    const port = Number(url.port);
    let isSilent = false;
    const relay = createServer((client) => {
      const server = connect(port, "127.0.0.1");
      for (const [from, to] of [
        [client, server],
        [server, client],
      ])
        from
          .on("data", (bytes) => isSilent || to.write(bytes))
          .on("error", () => undefined)
          .on("close", () => to.destroy());
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void relay.close());
    url.port = relay.address().port;
    const store = await open(
      { WORLDMON_DATABASE_URL: url.href },
      { timing: { ...defaultTiming, redisSilenceMs: 1000 } },
    );
    await sharedCacheOf(store).write("k", Buffer.from("v"), "lookup", Date.now() + HOUR);

    isSilent = true;
    await expect(store.documents.commit([KEY])).rejects.toThrow("PostgreSQL did not answer. Nothing was changed.");
    await expect(store.check()).rejects.toThrow("PostgreSQL cannot be reached");
    expect(await store.counters.spend([{ key: "c", limit: 1, expiresAtMs: Date.now() + HOUR }], 1)).toBeUndefined();
    expect(await sharedCacheOf(store).read("k")).toHaveLength(1);
    isSilent = false;
    await eventually(store.isUnreachable).toBe(false);
    expect(await store.documents.commit([KEY])).toBe(true);
  });

  test("nodes without Redis share a bounded cache for what all must see, and no other", async () => {
    const env = { ...(await onPostgres()), WORLDMON_CACHE_MB: "1" };
    const [store, other] = await Promise.all([open(env), open(env)]);
    await store.cache.write("own", Buffer.from("v"), "shared", Date.now() + HOUR);
    // Look-ups get a ninth of the MiB, which holds two of these.
    for (const hours of [1, 2, 3])
      await sharedCacheOf(store).write(`${hours}`, new Uint8Array(50_000), "lookup", Date.now() + hours * HOUR);
    const read = await Promise.all(["own", "1", "2", "3"].map((key) => sharedCacheOf(other).read(key)));
    expect(read.map((bytes) => bytes?.length)).toEqual([undefined, undefined, 50_000, 50_000]);
  });

  test("a backup moves everything from SQLite and back, and keys are not left behind", async () => {
    const [env, first, last] = [await onPostgres(), temporaryDirectory(), temporaryDirectory()];
    const store = await open({}, { dataDir: first });
    const expiresAtMs = Date.now() + DAY;
    await store.documents.commit([KEY]);
    await store.archive.write("learned", Uint8Array.of(0, 255), expiresAtMs);
    await store.counters.spend([{ key: "quota", limit: 9, expiresAtMs }], 2.5);
    await commit(store, ...Array.from({ length: 300 }, (_, index) => write(`黒海\0${index}`, { countries: ["UA"] })));
    await commit(store, write("a", { geometry: "{}", relatedIds: ["x"] }), write("a", { after: 1 }));
    await cover(store, 1, 2);
    const points = [0.1, 1e300, 2].map((value, atMs) => ({ series: "x", atMs, value }));
    await store.history.series.record({ assessment: { name: "risk", bytes: Uint8Array.of(0, 255) }, points });
    await saveExamples({ app: { store } });
    const delivery = { id: "d", watchlistId: "wl_other", channel: { id: "hook-wl_other", type: "webhook" } };
    await store.history.alerts.write((writer) =>
      writer.enqueue({ ...delivery, isDigest: false, dueAtMs: 1 }, ["al_other"]),
    );
    const contentsOf = async ({ history: { events, series, alerts, outbox }, documents, archive, counters }) => [
      await documents.list("keys"),
      [...(await archive.read("learned"))],
      await counters.list(),
      await events.changesAfter(0, 999),
      await events.find({ period: ALL_TIME, countries: ["UA"], limit: 999 }),
      await events.geometriesOf([301]),
      await events.coveredPeriods(["s"], ALL_TIME),
      await series.assessment("risk"),
      await series.points(["x"], ALL_TIME, undefined, 9),
      await alerts.allWatchlists(),
      await alerts.alertsOf("local", { limit: 9 }),
      await outbox.depths(),
    ];
    const expected = await contentsOf(store);

    await expect(open(env, { dataDir: first })).rejects.toThrow(/PostgreSQL has no API key.*worldmon backup/s);
    await move([{}, first], [env, first]);
    expect(await contentsOf(await open(env, { dataDir: first }))).toEqual(expected);
    await move([env, temporaryDirectory()], [{}, last]);
    expect(await contentsOf(await open({}, { dataDir: last }))).toEqual(expected);
  });

  test.skipIf(noRedis)("Redis alone moves too, and then keeps the cache and the rate limits", async () => {
    const redis = { WORLDMON_REDIS_URL: (await startRedis()).url };
    const both = { ...redis, ...(await onPostgres()) };
    const before = await open(redis);
    await before.documents.commit([KEY]);
    await before.archive.write("learned", Uint8Array.of(1), Date.now() + DAY);
    await before.counters.spend([{ key: "quota", limit: 9, expiresAtMs: Date.now() + DAY }], 2);

    await expect(open(both)).rejects.toThrow("Redis has 1, which would stop working");
    await move([redis, temporaryDirectory()], [both, temporaryDirectory()]);
    const [store, other] = await Promise.all([open(both), open(both)]);
    expect([await store.documents.count("keys"), await store.counters.spent("quota")]).toEqual([1, 2]);
    expect(await store.archive.read("learned")).toHaveLength(1);
    await store.cache.write("k", Uint8Array.of(1), "shared", Date.now() + DAY);
    await store.rateLimits.count("a", 1);
    expect([(await other.cache.read("k")).length, (await other.rateLimits.count("a", 1)).allowed]).toEqual([1, false]);
  });

  test("metrics give the lag of each kind, whether it is blind, and the size of the history", async () => {
    const clock = testClock();
    const env = { ...(await onPostgres()), WORLDMON_INGEST: "earthquake,wildfire" };
    const { app, url } = await startApi({ clock, env, dataDir: temporaryDirectory() });
    const metrics = async () => (await fetch(`${url}/metrics`)).text();
    await cover(app.store, NOW - HOUR, NOW - MINUTE, "usgs-earthquakes");
    await eventually(metrics).toMatch(/^worldmon_history_bytes [1-9]\d+$/m);
    const lags = async () => (await metrics()).match(/(?<=^worldmon_)(ingest_lag_seconds|kind_blind)\{.*/gm);
    await eventually(lags).toEqual([
      'ingest_lag_seconds{kind="EARTHQUAKE"} 60',
      'kind_blind{kind="EARTHQUAKE"} 0',
      'kind_blind{kind="WILDFIRE"} 1',
    ]);
    clock.advance({ days: 1 });
    await eventually(lags).toContain('kind_blind{kind="EARTHQUAKE"} 1');
  });
});
