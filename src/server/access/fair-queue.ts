import { setTimeout as sleep } from "node:timers/promises";
import { addTo } from "../../base/maps.js";
import { RoundRobin } from "../../base/round-robin.js";
import { SECOND_MS } from "../../base/time.js";
import { waitAtMost } from "../../base/waiting.js";

const MAX_RUNNING_PER_ACCOUNT = 8;
/** A job that takes longer is waiting for something, so the next may start. */
const TURN_MS = 10;
const REST_PER_BUSY_MS = 3;

/** Starts costly jobs one at a time, each account's in turn, and rests between them so that they take a quarter of the time. */
export class FairQueue {
  readonly #waiting = new RoundRobin<() => Promise<void>>();
  readonly #running = new Map<string, number>();
  #isWorking = false;

  run<Result>(account: string, job: () => Result | Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiting.push(account, async () => {
        addTo(this.#running, account, 1);
        await Promise.resolve().then(job).then(resolve, reject);
        addTo(this.#running, account, -1);
        if (this.#running.get(account) === 0) this.#running.delete(account);
        void this.#work();
      });
      void this.#work();
    });
  }

  async #work(): Promise<void> {
    if (this.#isWorking) return;
    this.#isWorking = true;
    let restMs = 0;
    for (let job = this.#next(); job; job = this.#next()) {
      const before = performance.eventLoopUtilization();
      await waitAtMost(job(), TURN_MS);
      restMs += performance.eventLoopUtilization(before).active * REST_PER_BUSY_MS;
      // A timer cannot be shorter.
      if (restMs < 1) continue;
      await sleep(Math.min(restMs, SECOND_MS));
      restMs = 0;
    }
    this.#isWorking = false;
  }

  #next(): (() => Promise<void>) | undefined {
    return this.#waiting.shift((account) => (this.#running.get(account) ?? 0) < MAX_RUNNING_PER_ACCOUNT);
  }
}
