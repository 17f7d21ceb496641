import { setTimeout as sleep } from "node:timers/promises";
import { SECOND_MS } from "../../base/time.js";
import { waitAtMost } from "../../base/waiting.js";

const MAX_RUNNING_PER_ACCOUNT = 8;
/** A job that takes longer is waiting for something, so the next may start. */
const TURN_MS = 10;
const REST_PER_BUSY_MS = 3;

interface Lane {
  readonly waiting: (() => Promise<unknown>)[];
  running: number;
}

/** Starts costly jobs one at a time, each account's in turn, and rests between them so that they take a quarter of the time. */
export class FairQueue {
  readonly #lanes = new Map<string, Lane>();
  #isWorking = false;

  run<Result>(account: string, job: () => Result | Promise<Result>): Promise<Result> {
    const lane = this.#lanes.get(account) ?? { waiting: [], running: 0 };
    this.#lanes.set(account, lane);
    return new Promise((resolve, reject) => {
      lane.waiting.push(async () => {
        lane.running++;
        await Promise.resolve().then(job).then(resolve, reject);
        if (--lane.running === 0 && lane.waiting.length === 0) this.#lanes.delete(account);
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

  #next(): (() => Promise<unknown>) | undefined {
    for (const [account, lane] of this.#lanes) {
      if (lane.waiting.length === 0 || lane.running >= MAX_RUNNING_PER_ACCOUNT) continue;
      this.#lanes.delete(account);
      this.#lanes.set(account, lane);
      return lane.waiting.shift();
    }
    return undefined;
  }
}
