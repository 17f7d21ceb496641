import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND_MS } from "../base/time.js";
import type { Leases } from "../store/store.js";
import { Failure } from "../upstream/failure.js";

// Half the wait of a cold request, so that one can outlast a node that died while it fetched.
const LEASE_MS = 5 * SECOND_MS;
const POLL_MS = 100;

/** Runs `work` while no other node does. When the store is away, it runs anyway: a second fetch beats no data. */
export async function whileLeased(
  leases: Leases,
  name: string,
  closing: AbortSignal,
  work: () => Promise<void>,
): Promise<void> {
  const holder = randomUUID();
  const take = (): Promise<boolean> => leases.take(name, holder, LEASE_MS).catch(() => true);
  while (!(await take())) {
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
