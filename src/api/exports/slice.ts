import { setTimeout as sleep } from "node:timers/promises";
import { Slice } from "../../base/slices.js";
import { SECOND_MS } from "../../base/time.js";

let line: Promise<void> = Promise.resolve();

/** All exports together hold one place among the bulk work, so that many of them do not hold up a provider's load. */
export class ExportSlice extends Slice {
  override next(): Promise<void> {
    line = line.then(() => super.next());
    return line;
  }
}

const REST_PER_BUSY_MS = 4;
const LONGEST_REST_MS = 2 * SECOND_MS;
const CHECK_EVERY_MS = 20;

/** Rests after a page that took `pageMs`, for as long as others keep the server busy. On an idle one it ends at once. */
export async function restWhileBusy(pageMs: number): Promise<void> {
  const endsAt = performance.now() + Math.min(pageMs * REST_PER_BUSY_MS, LONGEST_REST_MS);
  for (let ms = 1; performance.now() < endsAt; ms = CHECK_EVERY_MS) {
    const before = performance.eventLoopUtilization();
    await sleep(ms);
    if (performance.eventLoopUtilization(before).utilization < 0.5) return;
  }
}
