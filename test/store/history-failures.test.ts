import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { StoreError } from "../../src/store/error.js";
import { sqlHistory } from "../../src/store/sql/history.js";
import { SqliteFile } from "../../src/store/sqlite/file.js";
import { HISTORY_SCHEMA, SqliteDatabase } from "../../src/store/sqlite/sql-database.js";
import { MINUTE, NOW, temporaryDirectory, testClock } from "../support/api.js";
import { ALL_TIME, commit, cover, found, openForTest, write } from "../support/history.js";

function connect(directory) {
  const database = new Database(join(directory, "history.db"));
  onTestFinished(() => void database.close());
  return database;
}

function openFile(directory, clock) {
  const file = new SqliteFile(join(directory, "history.db"), { ...HISTORY_SCHEMA, lockWaitMs: 50 }, clock);
  onTestFinished(() => file.close());
  const database = new SqliteDatabase(file);
  return { database, history: sqlHistory(database, clock, async () => undefined) };
}

// It stops for good at the last event of its second batch, when more than SQLite's cache has been written.
const WRITER = `
  import { randomBytes } from "node:crypto";
  import { writeSync } from "node:fs";
  import { create } from "@bufbuild/protobuf";
  import { EventSchema } from "./gen/worldmon/events/v1/event_pb.ts";
  import { openSqliteStore } from "./src/store/sqlite/index.ts";
  const { events } = openSqliteStore({ directory: process.argv[1], clock: { now: () => ${NOW} } }).history;
  const title = randomBytes(20_000).toString("base64");
  const write = (id) => ({
    event: create(EventSchema, { id, status: 1, title }), previousRevision: 0, source: "s", bounds: [],
  });
  await events.commit({ events: [write("kept")], covered: [] });
  const last = { ...write("last"), get source() { writeSync(1, "writing"); for (;;); } };
  await events.commit({ events: [...Array.from({ length: 1100 }, (_, n) => write("lost" + n)), last], covered: [] });`;

test("kill -9 in the middle of a write keeps all that was acknowledged, and none of that write", async () => {
  const directory = temporaryDirectory();
  const args = ["--import", "tsx", "--input-type=module", "-e", WRITER, directory];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  const store = openForTest(directory, testClock());
  expect(await found(store)).toEqual(["kept1"]);
  child.kill("SIGKILL");
  await once(child, "exit");

  await commit(store, write("lost0"));
  expect([await found(store), await store.history.events.lastSequence()]).toEqual([["lost01", "kept1"], 2]);
}, 60_000);

test("a full disk is named, changes nothing, and the same write succeeds once there is room", async () => {
  const clock = testClock();
  const store = openFile(temporaryDirectory(), clock);
  const { database } = store;
  await commit(store, write("a"));
  // Random, as the store compresses events.
  const batch = [write("a", { after: 1 }), write("b", { title: randomBytes(999_999).toString("base64") })];

  await database.query("PRAGMA max_page_count = 60");
  await expect(commit(store, ...batch)).rejects.toThrow(/^history.db is full/);
  expect(await found(store)).toEqual(["a1"]);
  await expect(database.check()).rejects.toMatchObject({ problem: "full" });

  await database.query("PRAGMA max_page_count = 9999");
  await commit(store, ...batch);
  expect([await found(store), await store.history.events.lastSequence()]).toEqual([["a2", "b1"], 3]);
  clock.advance({ seconds: 30 });
  await database.check();
});

test("an answer as of a time is the same after a restart with the clock set back", async () => {
  const [directory, clock] = [temporaryDirectory(), testClock()];
  const first = openForTest(directory, clock);
  await commit(first, write("a"));
  clock.advance({ minutes: 5 });
  const query = { period: ALL_TIME, limit: 9, asOfMs: NOW + 4 * MINUTE };
  await first.history.seal(query.asOfMs);
  const answer = await first.history.events.find(query);
  await first.close();

  const second = openForTest(directory, testClock());
  await commit(second, write("a", { after: 1 }), write("b"));
  expect([answer.length, await second.history.events.find(query)]).toEqual([1, answer]);
});

test("while another process writes, the past is sealed and read without waiting, and a write names the lock", async () => {
  const directory = temporaryDirectory();
  const store = openFile(directory, testClock());
  await commit(store, write("a"));
  connect(directory).exec("BEGIN IMMEDIATE");
  const refused = expect(commit(store, write("b"))).rejects.toThrow(/^history.db is locked/);
  await store.history.seal(NOW - 1);
  await store.database.check();
  expect(await found(store)).toEqual(["a1"]);
  await refused;
});

test("the present can be sealed on a full disk, but not under another process's write", async () => {
  const directory = temporaryDirectory();
  const { history, database } = openFile(directory, testClock());
  await commit({ history }, write("a"));
  const transaction = vi.spyOn(database, "transaction").mockRejectedValueOnce(new StoreError("full", "It is full."));
  await history.seal(NOW);
  expect(transaction).toHaveBeenCalledOnce();

  connect(directory).exec("BEGIN IMMEDIATE");
  await expect(history.seal(NOW)).rejects.toThrow(/^history.db is locked/);
});

test("a damaged record is named, and a later format is refused", async () => {
  const directory = temporaryDirectory();
  const store = openForTest(directory, testClock());
  await commit(store, write("a", { title: "calm" }));
  const database = connect(directory);
  database.exec("UPDATE event_revisions SET bytes = unhex(replace(hex(bytes), hex('calm'), hex('cold')))");
  await expect(found(store)).rejects.toMatchObject({
    problem: "damaged",
    message: expect.stringContaining("Change 1"),
  });
  database.exec("PRAGMA user_version = 99");
  expect(() => openForTest(directory, testClock())).toThrow(/history.db has format 99/);
});

test("a source that confirms every minute stays one covered period", async () => {
  const [directory, clock] = [temporaryDirectory(), testClock()];
  const store = openForTest(directory, clock);
  for (let minute = 0; minute < 20; minute++, clock.advance({ minutes: 1 }))
    await cover(store, clock.now() - 5 * MINUTE, clock.now());
  expect(connect(directory).prepare("SELECT id FROM covered_periods").all()).toHaveLength(1);
});
