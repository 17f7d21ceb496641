import { setImmediate } from "node:timers";

const MIN_SLICE_MS = 0.1;
const MAX_SLICE_MS = 10;

/** All bulk work shares one queue, so that ten loads at once delay a request no more than one does. */
const queue: ((sliceMs: number) => void)[] = [];
let pausedAt = 0;

function resumeFirst(): void {
  // A slice is a quarter as long as the pause before it, so bulk work gets a fixed share of a busy server's time.
  queue.shift()?.(Math.min(Math.max((performance.now() - pausedAt) / 4, MIN_SLICE_MS), MAX_SLICE_MS));
  if (queue.length > 0) setImmediate(resumeFirst);
}

/** For bulk work: `if (slice.spent()) await slice.next()` in the loop lets waiting requests through. */
export class Slice {
  #endsAt = performance.now() + MIN_SLICE_MS;

  spent(): boolean {
    return performance.now() >= this.#endsAt;
  }

  async next(): Promise<void> {
    pausedAt = performance.now();
    const sliceMs = await new Promise<number>((resume) => {
      if (queue.push(resume) === 1) setImmediate(resumeFirst);
    });
    this.#endsAt = performance.now() + sliceMs;
  }
}
