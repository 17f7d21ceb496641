import { setTimeout as sleep } from "node:timers/promises";
import { SECOND_MS } from "../base/time.js";
import { Failure } from "./failure.js";
import type { Endpoint } from "./provider.js";

/** An endpoint's queue: bounded, in order, so many at once and so far apart. */
export class EndpointQueue {
  readonly #waiting: (() => void)[] = [];
  #running = 0;
  #nextStartAt = 0;

  constructor(private readonly endpoint: Endpoint) {}

  async take<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#running < (this.endpoint.concurrency ?? 4)) this.#running++;
    else if (this.#waiting.length < (this.endpoint.maxQueue ?? 200))
      await new Promise<void>((go) => this.#waiting.push(go));
    else throw new Failure("not_attempted", "too many requests are waiting for it", { retryAfterMs: 5 * SECOND_MS });
    try {
      return await work();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }

  async pace(signal: AbortSignal): Promise<void> {
    const now = performance.now();
    const startAt = Math.max(now, this.#nextStartAt);
    this.#nextStartAt = startAt + (this.endpoint.minIntervalMs ?? 0);
    if (startAt > now) await sleep(startAt - now, undefined, { signal });
  }
}
