import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { run as backup } from "../../src/cli/commands/backup.js";
import { run as restore } from "../../src/cli/commands/restore.js";
import { BACKED_UP_TABLES } from "../../src/store/sql/schema.js";
import { NOW, temporaryDirectory, testClock } from "../support/api.js";
import { ALL_TIME, commit, cover, found, openForTest, write } from "../support/history.js";

const environment = { WORLDMON_UPSTREAM_URL: "http://127.0.0.1:1" };
const document = (value) => ({ collection: "things", id: "a", value, version: 0 });

/** A store with 300 events, and its backup. */
async function backedUp() {
  const printed = vi.spyOn(console, "log").mockImplementation(() => undefined);
  onTestFinished(() => printed.mockRestore());
  const [directory, clock, file] = [temporaryDirectory(), testClock(), join(temporaryDirectory(), "b.json")];
  const store = openForTest(directory, clock);
  await store.documents.commit([document("1")]);
  await commit(store, ...Array.from({ length: 300 }, (_, index) => write(`黒海\u2028${index}`, { countries: ["UA"] })));
  await commit(store, write("a", { geometry: "{}", relatedIds: ["x"] }));
  await cover(store, 1, 2);
  clock.advance({ minutes: 1 });
  await commit(store, write("a", { after: 1 }));
  const points = [{ series: "x", atMs: 1, value: 0.1 }];
  await store.history.series.record({ assessment: { name: "risk", bytes: Uint8Array.of(0, 255) }, points });
  await backup([file, "--data-dir", directory], environment);
  const restoreTo = async (target, ...flags) => {
    await restore([file, "--data-dir", target, ...flags], environment);
    return printed.mock.calls.flat().findLast((line) => line.startsWith("The history"));
  };
  return { store, directory, file, restoreTo };
}

const answersOf = ({ history: { events, series } }) =>
  Promise.all([
    events.changesAfter(0, 999),
    events.find({ period: ALL_TIME, countries: ["UA"], limit: 999 }),
    events.find({ period: ALL_TIME, asOfMs: NOW, limit: 1 }),
    events.revisionsOf("x"),
    events.geometriesOf([301]),
    events.coveredPeriods(["s"], ALL_TIME, NOW),
    series.assessment("risk"),
    series.points(["x"], ALL_TIME, undefined, 9),
  ]);

test("a restored history gives the same answers, and goes on from the same sequence number", async () => {
  const { store, file, restoreTo } = await backedUp();
  const text = readFileSync(file, "utf8");
  expect(JSON.parse(text)).toMatchObject({ version: 2, documents: expect.any(Array) });
  // As Windows PowerShell saves it again.
  writeFileSync(file, `\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const target = temporaryDirectory();
  expect(await restoreTo(target)).toBe("The history was added.");

  const moved = openForTest(target, testClock());
  expect(await answersOf(moved)).toEqual(await answersOf(store));
  expect(await moved.documents.list("things")).toHaveLength(1);
  await commit(moved, write("a", { after: 2 }));
  expect(await moved.history.events.lastSequence()).toBe(303);
});

test("a store keeps its own later history, and another history is deleted only when asked", async () => {
  const { store, directory, restoreTo } = await backedUp();
  await commit(store, write("later"));
  expect(await restoreTo(directory, "--replace")).toBe("The history was already there.");
  expect(await found(store)).toContain("later1");

  const target = temporaryDirectory();
  const another = openForTest(target, testClock());
  await commit(another, write("own"));
  await expect(restoreTo(target)).rejects.toThrow(/cannot be merged.*--replace/s);
  expect([await found(another), await another.documents.list("things")]).toEqual([["own1"], []]);
  expect(await restoreTo(target, "--replace")).toBe("The history was replaced.");
  expect(await found(another)).toHaveLength(301);
});

test("a record that differs, or a damaged file, leaves the history out too", async () => {
  const { file, restoreTo } = await backedUp();
  const target = temporaryDirectory();
  const another = openForTest(target, testClock());
  await another.documents.commit([document("2")]);
  await expect(restoreTo(target)).rejects.toThrow("things a");
  expect(await found(another)).toEqual([]);

  const text = readFileSync(file, "utf8");
  for (const damaged of [text.slice(0, text.lastIndexOf('{"sha256"')), text.slice(0, -999), text.replace("UA", "US")]) {
    writeFileSync(file, damaged);
    await expect(restoreTo(join(target, "new"))).rejects.toThrow("cut short or damaged");
  }
  expect(existsSync(join(target, "new"))).toBe(false);
});

test("no table is left out of backups by mistake", () => {
  const directory = temporaryDirectory();
  openForTest(directory, testClock());
  const database = new Database(join(directory, "history.db"));
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  database.close();
  expect(tables.filter((table) => !BACKED_UP_TABLES[table])).toEqual(["lease_writers"]);
});
