import { setImmediate } from "node:timers";

const SHORTEST_MS = 0.2;
const LONGEST_MS = 10;

/** All bulk work waits in one line, so that ten loads at once delay a request no more than one does. */
const line: ((sliceMs: number) => void)[] = [];
let pausedAt = 0;

function resumeFirst(): void {
  // Half as long as the requests in between took: they slow by a fixed share, and a busy server cannot starve a load.
  line.shift()?.(Math.min(Math.max((performance.now() - pausedAt) / 2, SHORTEST_MS), LONGEST_MS));
  if (line.length > 0) setImmediate(resumeFirst);
}

/** For bulk work: `if (slice.spent()) await slice.next()` in the loop lets waiting requests through. */
export class Slice {
  #endsAt = performance.now() + SHORTEST_MS;

  spent(): boolean {
    return performance.now() >= this.#endsAt;
  }

  async next(): Promise<void> {
    pausedAt = performance.now();
    const sliceMs = await new Promise<number>((resume) => {
      if (line.push(resume) === 1) setImmediate(resumeFirst);
    });
    this.#endsAt = performance.now() + sliceMs;
  }
}
