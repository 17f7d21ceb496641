import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { RoundRobin } from "../../src/base/round-robin.js";
import { Throttle } from "../../src/base/throttle.js";

/** Runs `jobs` of `jobMs` each beside other work of `otherMs` a turn, on a clock of its own. Gives the turns taken. */
async function turnsFor({ jobs, jobMs, otherMs }) {
  let nowMs = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  const throttle = new Throttle();
  let [done, turns] = [0, 0];
  const job = () => {
    nowMs += jobMs;
    done++;
  };
  for (let count = 0; count < jobs; count++) throttle.wait().then(job);
  for (; done < jobs; turns++) {
    nowMs += otherMs;
    await nextTurn();
  }
  return turns;
}

test("an idle server runs a job in every turn", async () => {
  expect(await turnsFor({ jobs: 10, jobMs: 3, otherMs: 0 })).toBe(10);
});

test("on a busy one, jobs get a tenth of the time that the rest takes", async () => {
  // A turn earns 0.25 ms. The first job runs at once, and the other nine wait until 9 × 2 ms are earned.
  expect(await turnsFor({ jobs: 10, jobMs: 2, otherMs: 2.5 })).toBe(72);
});

test("a long turn lets several jobs run", async () => {
  // 100 ms earn 10, which is one job and ten more.
  expect(await turnsFor({ jobs: 22, jobMs: 0, otherMs: 100 })).toBe(2);
});

test("an owner's job does not wait for all of another's", async () => {
  const throttle = new Throttle();
  const order = [];
  await Promise.all([..."aaab"].map((owner) => throttle.wait(owner).then(() => order.push(owner))));
  expect(order.join("")).toBe("abaa");
});

test("a round robin passes over an owner who is not ready, who stays first", () => {
  const queue = new RoundRobin();
  for (const item of ["a1", "a2", "b1", "c1"]) queue.push(item[0], item);
  expect([queue.shift((owner) => owner !== "a"), queue.size, queue.sizeOf("a")]).toEqual(["b1", 3, 2]);
  expect(Array.from({ length: 4 }, () => queue.shift())).toEqual(["a1", "c1", "a2", undefined]);
});
