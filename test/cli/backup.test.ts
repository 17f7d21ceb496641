import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createKey, listKeys, revokeKey } from "../../src/server/access/keys.js";
import { backupFromText, restoreBackup, takeBackup } from "../../src/store/backup.js";
import { backupLines } from "../../src/store/backup-file.js";
import { openSqliteStore } from "../../src/store/sqlite/index.js";
import { NOW, startApi, temporaryDirectory, testClock } from "../support/api.js";
import { runCommand } from "../support/process.js";

const document = (id, value, more) => ({ collection: "things", id, value, version: 0, ...more });
const backupText = (backup) => text(backupLines({ backup }, NOW));
const contentsOf = async (store) => (await store.documents.list()).map(({ version, ...rest }) => rest);

async function storeWith(documents, directory) {
  const store = openSqliteStore({ directory, clock: testClock() });
  onTestFinished(() => store.close());
  await store.documents.commit(documents);
  return store;
}

test("a backup taken while serving moves every collection to another store", async () => {
  const cwd = temporaryDirectory();
  const old = await startApi({ dataDir: join(cwd, ".worldmon"), now: Date.now() });
  const batch = [{ updates: [3, 5].map((count) => ({ type: "news", count })) }, { "idempotency-key": "k" }];
  await old.ok("infrastructure/record-baseline-snapshot", ...batch);
  await old.app.store.documents.commit([document("黒海", '"of a later release"')]);

  expect(await runCommand(["backup", "b.json"], { cwd })).toMatchObject({
    code: 0,
    stdout: "Backed up 4 records to b.json.\n",
  });
  expect(statSync(join(cwd, "b.json")).mode & 0o777).toBe(0o600);
  // As Windows PowerShell saves it again.
  const resaved = `\uFEFF${readFileSync(join(cwd, "b.json"), "utf8").replaceAll("\n", "\r\n")}`;
  writeFileSync(join(cwd, "b.json"), resaved, "utf16le");
  expect((await runCommand(["restore", "b.json", "--data-dir", "new"], { cwd })).stdout).toContain(
    "4 added, 0 replaced",
  );

  const moved = await startApi({ dataDir: join(cwd, "new"), now: Date.now() });
  await moved.ok("infrastructure/record-baseline-snapshot", ...batch);
  expect(await contentsOf(moved.app.store)).toEqual(await contentsOf(old.app.store));
});

test("backup refuses a directory with no store and a file that exists, and a failed write leaves the old file", async () => {
  const cwd = temporaryDirectory();
  expect(await runCommand(["backup", "b.json"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no store"),
  });
  expect(readdirSync(cwd)).toEqual([]);

  const { app } = await startApi({ dataDir: join(cwd, ".worldmon") });
  await app.store.documents.commit([document("big", `"${"x".repeat(300_000)}"`)]);
  writeFileSync(join(cwd, "b.json"), "earlier");
  expect((await runCommand(["backup", "b.json"], { cwd })).stderr).toContain("--force");
  expect((await runCommand(["backup", "b.json", "--force"], { cwd, maxFileKb: 200 })).stderr).toContain(
    "No backup was made",
  );
  expect([readdirSync(cwd).sort(), readFileSync(join(cwd, "b.json"), "utf8")]).toEqual([
    [".worldmon", "b.json"],
    "earlier",
  ]);
});

test("a restore that runs out of disk applies nothing, and a sandbox's backup stays out of real data", async () => {
  const cwd = temporaryDirectory();
  const source = await storeWith([document("a", "1"), document("big", `"${"x".repeat(300_000)}"`)]);
  writeFileSync(join(cwd, "sandbox.json"), await backupText(await takeBackup(source.documents, true)));
  expect((await runCommand(["restore", "sandbox.json"], { cwd })).stderr).toContain("only with --sandbox");
  expect(existsSync(join(cwd, ".worldmon"))).toBe(false);

  writeFileSync(join(cwd, "b.json"), await backupText(await takeBackup(source.documents, false)));
  expect(await runCommand(["restore", "b.json"], { cwd, maxFileKb: 200 })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Nothing was changed"),
  });
  expect(await (await storeWith([], join(cwd, ".worldmon"))).documents.list("things")).toEqual([]);
});

test("a record that differs stops the whole restore, unless told to replace it; others are never touched", async () => {
  const backup = await takeBackup(
    (
      await storeWith([
        document("a", "1"),
        document("b", "1"),
        document("c", "1"),
        document("d", "1", { expiresAtMs: NOW + 1 }),
      ])
    ).documents,
    false,
  );
  const store = await storeWith([document("b", "2"), document("c", "1"), document("own", "2")]);
  const before = await contentsOf(store);

  await expect(restoreBackup(store.documents, backup, { replace: false, nowMs: NOW + 1 })).rejects.toThrow(
    /things b.*--replace/s,
  );
  expect(await contentsOf(store)).toEqual(before);

  expect(await restoreBackup(store.documents, backup, { replace: true, nowMs: NOW + 1 })).toMatchObject({
    added: 1,
    replaced: 1,
    unchanged: 1,
    expired: 1,
  });
  expect((await contentsOf(store)).map(({ id, value }) => id + value)).toEqual(["a1", "b1", "c1", "own2"]);
});

test("a record that a server writes during the restore is not overwritten", async () => {
  const backup = await takeBackup((await storeWith([document("a", "1"), document("b", "1")])).documents, false);
  const store = await storeWith([]);
  const racing = {
    ...store.documents,
    commit: async (changes) => (await store.documents.commit([document("b", "2")])) && store.documents.commit(changes),
  };
  await expect(restoreBackup(racing, backup, { replace: false, nowMs: NOW })).rejects.toThrow("--replace");
  expect(await contentsOf(store)).toMatchObject([{ id: "b", value: "2" }]);
});

test("a key that was revoked since the backup stays revoked", async () => {
  const cwd = temporaryDirectory();
  const store = await storeWith([], join(cwd, ".worldmon"));
  const { id } = await createKey(store.documents, { name: "leaked", scopes: ["read"] }, NOW);
  writeFileSync(join(cwd, "b.json"), await backupText(await takeBackup(store.documents, false)));
  await revokeKey(store.documents, id, NOW);
  expect((await runCommand(["restore", "b.json", "--replace"], { cwd })).code).toBe(0);
  expect(await listKeys(store.documents)).toMatchObject([{ revokedAtMs: NOW }]);
});

// Users keep these files. This one must open in every later release.
const VERSION_1 = `{"format":"worldmon-backup","version":1,"created_at":"2026-10-14T12:20:00Z","sandbox":false,
"sha256":"b05ab37d29d8ac4ac81b51488c33351dc9955bf3a5705cf6a9014b3c67064670",
"documents":[{"collection":"baselines","id":"[\\"news\\",\\"global\\"]","value":"{\\"format\\":1,\\"samples\\":10,\\"mean\\":5,\\"m2\\":36}"}]}`;

test("format 1 opens, and its baselines are served", async () => {
  const { app, ok } = await startApi();
  await restoreBackup(app.store.documents, backupFromText(VERSION_1), { replace: false, nowMs: NOW });
  expect((await ok("infrastructure/get-temporal-baseline", { type: "news" })).baseline).toEqual({
    mean: 5,
    std_dev: 2,
    sample_count: 10,
  });
});

test.each([
  ["cut short", VERSION_1.slice(0, -9)],
  ["checksum", VERSION_1.replace("36", "37")],
  ["upgrade", VERSION_1.replace('"version":1', '"version":3')],
  ["reformatted", VERSION_1.replace('"version":1', '"version":2')],
  ["not a Worldmon backup", "{}"],
  ["not a Worldmon backup", ""],
])("a bad file is refused: %s", (why, text) => expect(() => backupFromText(text)).toThrow(why));
