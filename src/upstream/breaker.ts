import { MINUTE_MS, SECOND_MS } from "../base/time.js";
import { Failure } from "./failure.js";

const FAILURES_TO_OPEN = 5;
const FIRST_PAUSE_MS = 30 * SECOND_MS;
const LONGEST_PAUSE_MS = 5 * MINUTE_MS;

/** Stops calling an endpoint that keeps failing, then lets one call through after each pause. */
export class Breaker {
  #failures = 0;
  #pauseMs = FIRST_PAUSE_MS;
  #openUntilMs = 0;
  #last: Failure | undefined;

  /** Throws while calls are paused. */
  admit(nowMs: number): void {
    if (!this.#last || this.#failures < FAILURES_TO_OPEN) return;
    const retryAfterMs = this.#openUntilMs - nowMs;
    // A longer wait than any pause means that the clock has been set back.
    if (retryAfterMs > 0 && retryAfterMs <= LONGEST_PAUSE_MS) {
      throw new Failure(this.#last.kind, `${this.#last.message}; calls are paused`, { retryAfterMs });
    }
    this.#pauseMs = Math.min(this.#pauseMs * 2, LONGEST_PAUSE_MS);
    this.#openUntilMs = nowMs + this.#pauseMs;
  }

  succeeded(): void {
    this.#failures = 0;
    this.#pauseMs = FIRST_PAUSE_MS;
  }

  failed(failure: Failure, nowMs: number): void {
    this.#failures++;
    this.#last = failure;
    this.#openUntilMs = nowMs + this.#pauseMs;
  }
}
