import { setImmediate } from "node:timers";
import { RoundRobin } from "./round-robin.js";

/** On a busy server, the jobs get this much time for each millisecond that all else takes. */
const SHARE = 0.1;
/** A shorter turn of the event loop served no request. */
const IDLE_TURN_MS = 0.05;

/** Spreads a burst of small jobs over turns of the event loop, so that requests are served between them. */
export class Throttle {
  readonly #waiting = new RoundRobin<() => void>();
  #creditMs = 0;
  #isRunning = false;

  /** Owners take turns. The job is what the caller does next, up to its next wait for I/O. */
  wait(owner = ""): Promise<void> {
    if (!this.#isRunning) this.#runTurn();
    return new Promise((resolve) => this.#waiting.push(owner, resolve));
  }

  /** Call it after a chunk. Node would otherwise read megabytes from every socket in one turn. */
  async pause(stream: NodeJS.ReadableStream, owner?: string): Promise<void> {
    stream.pause();
    await this.wait(owner);
    stream.resume();
  }

  #runTurn(): void {
    this.#isRunning = true;
    let since = performance.now();
    setImmediate(() => {
      const othersMs = performance.now() - since;
      since += othersMs;
      this.#creditMs = othersMs < IDLE_TURN_MS ? 0 : Math.min(this.#creditMs, 0) + othersMs * SHARE;
      // Each job is expected to take a millisecond at most.
      for (let ms = 0; ms <= this.#creditMs; ms++) this.#waiting.shift()?.();
    });
    // The jobs run between the two callbacks.
    setImmediate(() => {
      this.#creditMs -= performance.now() - since;
      this.#isRunning = false;
      if (this.#waiting.size > 0) this.#runTurn();
    });
  }
}
