import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND_MS } from "../base/time.js";
import type { LeaseClaim } from "../store/history.js";
import type { Leases } from "../store/store.js";

const LEASE_MS = 15 * SECOND_MS;
const POLL_MS = 100;

/** Waits for the lease, and renews it until `work` ends. `work` passes the claim to each of its writes. */
export async function withLease<Result>(
  leases: Leases,
  name: string,
  closing: AbortSignal,
  work: (claim: LeaseClaim) => Promise<Result>,
): Promise<Result> {
  const holder = randomUUID();
  const take = (): Promise<boolean> => leases.take(name, holder, LEASE_MS);
  closing.throwIfAborted();
  while (!(await take())) await sleep(POLL_MS, undefined, { signal: closing });
  let renewedAt = performance.now();
  let isRenewing = false;
  // A lease that has lapsed is not taken again: another may have done the work since, and this one's is out of date.
  const renewal = setInterval(async () => {
    // A renewal can wait for this holder's own write, and more of them would use up the store's connections.
    if (isRenewing) return;
    isRenewing = true;
    // A store that fails is asked again, for as long as the lease lasts.
    const isHeld = performance.now() - renewedAt < LEASE_MS && (await take().catch(() => undefined));
    isRenewing = false;
    if (isHeld) renewedAt = performance.now();
    if (isHeld === false) clearInterval(renewal);
  }, LEASE_MS / 5);
  try {
    return await work({ name, holder });
  } finally {
    clearInterval(renewal);
    await leases.release(name, holder);
  }
}
