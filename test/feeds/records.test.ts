import { expect, test } from "vitest";
import { z } from "zod";
import { afterItems, always } from "../../src/feeds/empty-rule.js";
import { readRecords } from "../../src/feeds/records.js";
import { fearAndGreed } from "../../src/providers/alternative-me/index.js";
import { startApi } from "../support/api.js";

test("a row that fails the schema or cannot be converted is dropped and counted", async () => {
  expect(await readRecords([1, "two", 2.5, 4], z.number(), BigInt)).toEqual({ value: [1n, 4n], read: 2, dropped: 2 });
});

test("a TypeError in the adapter fails the load, and is named as our bug", async () => {
  const records = readRecords([{ place: { name: "Oslo" } }, {}], z.looseObject({}), (row) => row.place.name);
  await expect(records).rejects.toThrow(/a bug in Worldmon \(Cannot read properties of undefined/);
});

test("an empty load fails only where the feed's rule says so", async () => {
  const { load } = await startApi();
  const outcome = (outageIfEmpty, previous, read = 0) =>
    load({ ...fearAndGreed, outageIfEmpty, load: async () => ({ value: [], read }) }, null, previous).then(
      () => "loaded",
      ({ message }) => message,
    );
  const failed = "answered with no ships";
  expect(await outcome(undefined, [1])).toBe("loaded");
  expect(await outcome({ items: "ships" }, undefined)).toBe(failed);
  expect(await outcome({ items: "ships" }, undefined, 3)).toBe("loaded");
  expect(await outcome(always("ships"), undefined, 3)).toBe(failed);
  expect(await outcome(afterItems("ships"), undefined)).toBe("loaded");
  expect(await outcome(afterItems("ships"), [])).toBe("loaded");
  expect(await outcome(afterItems("ships"), [1])).toBe(failed);
});
