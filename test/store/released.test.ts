// What release e4723b1 stored must open whole. Never make e4723b1.zip again with later code.
//
// It was made in a checkout of that commit, with its test server, its sample providers and the clock at NOW, once on a
// data directory and once on Redis. Each run posted the counts 1 to 10 as `news` under the Idempotency-Key "first",
// recorded yesterday's risk scores, listed six hours of earthquakes and the crypto quotes, held `aisstream` for an
// hour, and made two keys, of which it revoked one. The archive holds the directory's files, a backup of it, Redis's
// contents as commands (bytes as Latin-1), and in expected.json what that release itself read back.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { Redis } from "ioredis";
import { expect, test } from "vitest";
import { backupFromText, restoreBackup } from "../../src/store/backup.js";
import { openSqliteStore } from "../../src/store/sqlite/index.js";
import { HOUR, MINUTE, NOW, startApi, temporaryDirectory, testClock } from "../support/api.js";
import { noRedis, startRedis } from "../support/redis.js";

const files = unzipSync(readFileSync(new URL("e4723b1.zip", import.meta.url)));
const textOf = (name) => Buffer.from(files[name]).toString();
const expected = JSON.parse(textOf("expected.json"));
const QUOTA = `quota:coingecko:${MINUTE}:${NOW}`;
const withoutVersion = ({ version, ...document }) => document;

function dataDirectory() {
  const directory = temporaryDirectory();
  for (const name of Object.keys(files)) if (name.includes(".db")) writeFileSync(join(directory, name), files[name]);
  return directory;
}

async function expectUsersData({ app, ok, call }, { key, revokedKey, documents }) {
  expect((await app.store.documents.list()).map(withoutVersion)).toEqual(documents.map(withoutVersion));
  expect((await call("system/get-catalog", {}, { "x-api-key": revokedKey })).status).toBe(401);
  const headers = { "x-api-key": key };
  const updates = Array.from({ length: 10 }, (_, index) => ({ type: "news", count: index + 1 }));
  await ok("infrastructure/record-baseline-snapshot", { updates }, { ...headers, "idempotency-key": "first" });
  // Still 10, as the batch is known.
  const { baseline } = await ok("infrastructure/get-temporal-baseline", { type: "news" }, headers);
  expect(baseline).toMatchObject({ mean: 5.5, sample_count: 10 });
}

async function expectProviderData({ app, ok, upstream }, { key, earthquakes }) {
  expect(await app.store.counters.spent(QUOTA)).toBe(1);
  expect(await app.store.counters.heldUntil("aisstream")).toBe(NOW + HOUR);
  upstream.failAllWith(500);
  const reply = await ok("seismology/list-earthquakes", { start: NOW - 6 * HOUR, end: NOW }, { "x-api-key": key });
  expect(reply.earthquakes).toMatchObject(earthquakes);
}

test("its data directory opens whole", async () => {
  const api = await startApi({ dataDir: dataDirectory() });
  await expectUsersData(api, expected.directory);
  await expectProviderData(api, expected.directory);
});

test("its quota counts and waits leave cache.db, and are counted once", async () => {
  const directory = dataDirectory();
  for (const deleteCache of [false, true, false]) {
    const { counters, close } = openSqliteStore({ directory, clock: testClock() });
    expect([await counters.spent(QUOTA), await counters.heldUntil("aisstream")]).toEqual([1, NOW + HOUR]);
    await close();
    if (deleteCache)
      for (const suffix of ["", "-wal", "-shm"]) rmSync(join(directory, `cache.db${suffix}`), { force: true });
  }
});

test.skipIf(noRedis)("its Redis opens whole", async () => {
  const { url } = await startRedis();
  const client = new Redis(url);
  for (const [name, ...args] of JSON.parse(textOf("redis.json")))
    await client.call(name, ...args.map((text) => Buffer.from(text, "latin1")));
  client.disconnect();
  const api = await startApi({ dataDir: "unused", env: { WORLDMON_REDIS_URL: url } });
  await expectUsersData(api, expected.redis);
  await expectProviderData(api, expected.redis);
});

test("its backup is restored whole", async () => {
  const directory = temporaryDirectory();
  const store = openSqliteStore({ directory, clock: testClock() });
  await restoreBackup(store.documents, backupFromText(textOf("backup.json")), { replace: false, nowMs: NOW });
  await store.close();
  await expectUsersData(await startApi({ dataDir: directory }), expected.directory);
});
