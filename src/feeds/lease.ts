import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE_MS, SECOND_MS } from "../base/time.js";
import type { Leases } from "../store/store.js";
import { Failure } from "../upstream/failure.js";

// Half the wait of a cold request, so that one can outlast a node that died while it fetched.
const LEASE_MS = 5 * SECOND_MS;
const POLL_MS = 100;
// A lease that a process left behind while the clock was ahead would not lapse for as long.
const MAX_WAIT_MS = 5 * MINUTE_MS;

/** Runs `work` while no other process does. If the store fails, it runs anyway, as a second fetch is better than no data. */
export async function whileLeased(
  leases: Leases,
  name: string,
  closing: AbortSignal,
  work: () => Promise<void>,
): Promise<void> {
  const holder = randomUUID();
  const take = (): Promise<boolean> => leases.take(name, holder, LEASE_MS).catch(() => true);
  const giveUpAt = performance.now() + MAX_WAIT_MS;
  while (!(await take()) && performance.now() < giveUpAt) {
    if (closing.aborted) throw new Failure("not_attempted", "the server is shutting down");
    await sleep(POLL_MS);
  }
  const renewal = setInterval(take, LEASE_MS / 5);
  try {
    await work();
  } finally {
    clearInterval(renewal);
    await leases.release(name, holder);
  }
}
