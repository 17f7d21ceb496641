import { expect, test } from "vitest";
import { Slice } from "../../src/base/slices.js";
import { csvRows } from "../../src/feeds/csv.js";

/** Counts turns of the event loop while `work` runs. */
async function countingTurns(work) {
  let turns = 0;
  let ticker = setImmediate(function tick() {
    turns++;
    ticker = setImmediate(tick);
  });
  await work(() => turns).finally(() => clearImmediate(ticker));
}

test("loads that run at once take turns, one in each turn of the event loop", async () => {
  const resumed = [];
  await countingTurns((turn) =>
    Promise.all(
      ["a", "b", "c"].map(async (name) => {
        const slice = new Slice();
        for (let count = 0; count < 2; count++) await slice.next().then(() => resumed.push([name, turn()]));
      }),
    ),
  );
  expect(resumed.map(([name]) => name).join("")).toBe("abcabc");
  expect(new Set(resumed.map(([, turn]) => turn)).size).toBe(6);
});

test("a CSV body is not parsed ahead of its reader, and a quote left open fails it", async () => {
  let pulled = 0;
  function* chunks() {
    yield Buffer.from("n\n");
    while (pulled++ < 20) yield Buffer.from("1\n".repeat(50));
    yield Buffer.from('"2');
  }
  const pulledByRow = [];
  const reading = (async () => {
    for await (const _ of csvRows(chunks(), ["n"])) pulledByRow.push(pulled);
  })();
  await expect(reading).rejects.toThrow(/Quote Not Closed/);
  expect(pulledByRow[0]).toBe(1);
});
