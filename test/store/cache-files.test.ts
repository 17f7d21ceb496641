import { readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSqliteStore } from "../../src/store/sqlite/index.js";
import { HOUR, NOW, temporaryDirectory, testClock } from "../support/api.js";

const large = (fill) => Buffer.alloc(300_000, fill);

function setUp() {
  const directory = temporaryDirectory();
  const open = () => {
    const store = openSqliteStore({ directory, clock: testClock(), cacheBytes: { shared: 1_000_000, lookup: 1000 } });
    onTestFinished(() => store.close());
    return store;
  };
  const store = open();
  const folder = join(directory, "cache.db-files");
  const write = (key, fill) => store.cache.write(key, large(fill), "shared", NOW + HOUR);
  const holds = async (key, fill) => large(fill).equals((await open().cache.read(key)) ?? Buffer.alloc(0));
  return { open, store, folder, write, holds };
}

test("large values written together all outlive the process, and one that is replaced leaves no file", async () => {
  const { folder, write, holds } = setUp();
  await Promise.all([write("a", 1), write("b", 2)]);
  await write("a", 3);
  expect([await holds("a", 3), await holds("b", 2), readdirSync(folder).length]).toEqual([true, true, 2]);
});

test("files count towards the cache's bound, and what a crash left behind is removed", async () => {
  const { folder, write, holds } = setUp();
  await write("first", 1);
  writeFileSync(join(folder, "half-written"), "x");
  utimesSync(join(folder, "half-written"), 0, 0);
  for (const key of ["second", "third", "fourth"]) await write(key, 2);
  expect([await holds("first", 1), await holds("second", 2), readdirSync(folder).length]).toEqual([false, true, 3]);
});

test("a deleted folder is a miss, and is made again", async () => {
  const { store, folder, write, holds } = setUp();
  await write("a", 1);
  rmSync(folder, { recursive: true });
  expect(await store.cache.read("a")).toBeUndefined();
  await write("a", 2);
  expect(await holds("a", 2)).toBe(true);
});

test("two processes leave each other's files alone, even one that has no row yet", async () => {
  const { open, folder, write, holds } = setUp();
  await write("a", 1);
  writeFileSync(join(folder, "being-written"), "x");
  await Promise.all([write("b", 2), open().cache.write("c", large(3), "shared", NOW + HOUR)]);
  expect([await holds("a", 1), await holds("b", 2), await holds("c", 3)]).toEqual([true, true, true]);
  expect(readdirSync(folder)).toContain("being-written");
});
