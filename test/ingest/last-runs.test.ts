import { expect, test } from "vitest";
import { runOf } from "../../src/ingest/last-runs.js";
import { HOUR, MINUTE } from "../support/api.js";

test("a reply that stays partial is tried again after twice as long each time, up to the source's interval", () => {
  const partial = { source: { everyMs: 3 * HOUR }, report: { empty: false, entries: () => [] }, isWhole: false };
  const waits = [];
  let run = runOf({ ...partial, isWhole: true }, undefined, 0);
  while (waits.length < 5) {
    run = runOf(partial, run, run.dueAtMs);
    waits.push((run.dueAtMs - run.atMs) / MINUTE);
  }
  expect(waits).toEqual([30, 60, 120, 180, 180]);
});
