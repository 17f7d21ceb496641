import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { RiskHistory } from "../../src/datasets/risk/history.js";
import { DOCUMENT_SCHEMA, sqliteDocuments } from "../../src/store/sqlite/documents.js";
import { SqliteFile } from "../../src/store/sqlite/file.js";
import { openSqliteStore } from "../../src/store/sqlite/index.js";
import { DAY, HOUR, NOW, startApi, temporaryDirectory, testClock } from "../support/api.js";

const document = (id, value = "1") => ({ collection: "c", id, version: 0, value });
const PAGE = 4096;

function open(directory) {
  const store = openSqliteStore({ directory, clock: testClock() });
  onTestFinished(() => store.close());
  return store;
}

/** Overwrites a file from a page on. Another connection's write then makes open ones read it again. */
function damage(path, fromPage) {
  const database = new Database(path);
  database.exec("CREATE TABLE touched (x); DROP TABLE touched; PRAGMA wal_checkpoint(TRUNCATE)");
  database.close();
  // In a child, as closing the file here would drop this process's locks on it.
  const input = Buffer.alloc(statSync(path).size - fromPage * PAGE, "x");
  execFileSync("dd", [`of=${path}`, `bs=${PAGE}`, `seek=${fromPage}`, "conv=notrunc"], { input, stdio: "pipe" });
}

test("a lock is awaited off the event loop, then named, and the server is not ready until it is gone", async () => {
  const dataDir = temporaryDirectory();
  const { app, url } = await startApi({ dataDir });
  const locker = new Database(join(dataDir, "data.db"));
  onTestFinished(() => void locker.close());

  locker.exec("BEGIN IMMEDIATE");
  const waiting = app.store.documents.commit([document("a")]);
  setImmediate(() => locker.exec("ROLLBACK"));
  expect(await waiting).toBe(true);

  locker.exec("BEGIN IMMEDIATE");
  const [error, probe] = await Promise.all([
    app.store.documents.commit([document("b")]).catch((failure) => failure),
    fetch(`${url}/readyz`),
  ]);
  expect(error).toMatchObject({ problem: "locked", message: expect.stringMatching(/^data.db is locked/) });
  expect([probe.status, (await probe.json()).message]).toEqual([503, error.message]);
  expect(await open(dataDir).documents.count("c")).toBe(1);
  locker.exec("ROLLBACK");
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
});

test("a full file is named, changes nothing, and fails the check for 30 seconds", async () => {
  const clock = testClock();
  const file = new SqliteFile(join(temporaryDirectory(), "data.db"), DOCUMENT_SCHEMA, clock);
  onTestFinished(() => file.close());
  await file.read((query) => query("PRAGMA max_page_count = 8"));
  const documents = sqliteDocuments(file, clock);

  await expect(documents.commit([document("a"), document("b", "1".repeat(99_999))])).rejects.toThrow(
    /^data.db is full/,
  );
  expect(await documents.list()).toEqual([]);
  await expect(file.check()).rejects.toMatchObject({ problem: "full" });
  clock.advance({ seconds: 30 });
  await file.check();
  expect(await documents.commit([document("a")])).toBe(true);
});

test.for([
  ["deleted", (path) => rmSync(path)],
  ["damaged", (path) => damage(path, 1)],
  ["overwritten", (path) => damage(path, 0)],
])("a cache that is %s under two processes is rebuilt, and nothing else is lost", async ([, spoil]) => {
  const directory = temporaryDirectory();
  const [store, other] = [open(directory), open(directory)];
  await store.cache.write("old", Buffer.from("x"), "shared", NOW + HOUR);
  await store.archive.write("k", Buffer.alloc(300_000), NOW + HOUR);
  await store.counters.spend([{ key: "q", limit: 5, expiresAtMs: NOW + HOUR }], 2);
  spoil(join(directory, "cache.db"));

  expect(await store.cache.read("old")).toBeUndefined();
  await store.cache.write("new", Buffer.from("abc"), "shared", NOW + HOUR);
  for (const own of [other, open(directory)]) {
    await own.check();
    expect(await own.cache.read("new")).toHaveLength(3);
    expect([(await own.archive.read("k")).length, await own.counters.spent("q")]).toEqual([300_000, 2]);
  }
});

test.for([0, 1])("users' data that is damaged from page %i is named and never written to", async (page) => {
  const directory = temporaryDirectory();
  const path = join(directory, "data.db");
  const store = open(directory);
  await store.documents.commit([document("a")]);
  damage(path, page);
  const before = readFileSync(path);

  await expect(store.documents.list()).rejects.toThrow(/^data.db is damaged.*restore a backup/);
  await expect(store.documents.commit([document("b")])).rejects.toMatchObject({ problem: "damaged" });
  await expect(store.check()).rejects.toMatchObject({ problem: "damaged" });
  expect(() => open(directory)).toThrow(/data.db is damaged/);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("a damaged state.db stops the start and is kept, and a deleted data.db takes no more writes", async () => {
  const directory = temporaryDirectory();
  writeFileSync(join(directory, "state.db"), "x".repeat(PAGE));
  expect(() => open(directory)).toThrow(/state.db is damaged/);
  expect(readFileSync(join(directory, "state.db"), "utf8")).toBe("x".repeat(PAGE));

  const another = temporaryDirectory();
  const store = open(another);
  rmSync(join(another, "data.db"));
  await expect(store.documents.commit([document("a")])).rejects.toThrow(/^data.db .*deleted/);
});

test.for(['{"UA":', '{"UA":{"scorf":1}}'])("the damaged day of risk history %s is named and kept", async (value) => {
  const { documents } = open(undefined);
  await documents.commit([{ collection: "risk-days", id: "2:2026-10-14", version: 0, value }]);
  const history = new RiskHistory(documents);
  await expect(history.record({}, NOW)).rejects.toThrow(/risk-days 2:2026-10-14.* is damaged/);
  await expect(history.before(NOW + DAY, 1)).rejects.toMatchObject({ problem: "damaged" });
  expect(await documents.list()).toMatchObject([{ value }]);
});
