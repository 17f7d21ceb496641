import { setImmediate } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import { RoundRobin } from "../base/round-robin.js";
import { SECOND_MS } from "../base/time.js";
import { isWithinShare } from "../store/shares.js";
import { Failure, shareSpent } from "./failure.js";
import type { Endpoint } from "./provider.js";

const RETRY_AFTER_MS = 5 * SECOND_MS;

type Start = () => void;

/** An endpoint's queue: bounded, so many at once and so far apart. Shared feeds go first, and then callers take turns. */
export class EndpointQueue {
  readonly #shared: Start[] = [];
  readonly #lookups = new RoundRobin<Start>();
  #running = 0;
  #nextStartAt = 0;

  constructor(private readonly endpoint: Endpoint) {}

  /** `account` is the caller whose look-up this is. */
  async take<Result>(account: string | undefined, work: () => Promise<Result>): Promise<Result> {
    if (this.#running < (this.endpoint.concurrency ?? 4)) this.#running++;
    else await new Promise<void>((start) => this.#add(account, start));
    try {
      return await work();
    } finally {
      const next = this.#shared.shift() ?? this.#lookups.shift();
      // In a later turn, as a spent quota would otherwise fail the whole queue in one.
      if (next) setImmediate(next);
      else this.#running--;
    }
  }

  async pace(signal: AbortSignal): Promise<void> {
    const now = performance.now();
    const startAt = Math.max(now, this.#nextStartAt);
    this.#nextStartAt = startAt + (this.endpoint.minIntervalMs ?? 0);
    if (startAt > now) await sleep(startAt - now, undefined, { signal });
  }

  #add(account: string | undefined, start: Start): void {
    const limit = this.endpoint.maxQueue ?? 200;
    const used = account ? this.#lookups.size : this.#shared.length;
    if (used >= limit)
      throw new Failure("not_attempted", "too many requests are waiting for it", { retryAfterMs: RETRY_AFTER_MS });
    if (!account) return void this.#shared.push(start);
    const held = this.#lookups.sizeOf(account);
    if (!isWithinShare({ limit, used, held })) throw shareSpent("its queue", RETRY_AFTER_MS);
    this.#lookups.push(account, start);
  }
}
