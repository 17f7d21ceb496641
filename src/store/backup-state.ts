// The archive and the quota counts, as rows of a backup. Neither can be fetched again.

import { isBookkeeping } from "./expiry.js";
import type { RowBatch } from "./history.js";
import type { Store } from "./store.js";

type State = Pick<Store, "archive" | "counters">;

const COUNTERS_PER_BATCH = 256;

export const isStateBatch = ({ table }: RowBatch): boolean => table === "archive" || table === "counters";

/** An archived value can be large, so each is a batch of its own. */
export async function* stateBatches({ archive, counters }: State): AsyncGenerator<RowBatch> {
  for (const { key, expiresAtMs } of await archive.list()) {
    const bytes = isBookkeeping(key) ? undefined : await archive.read(key);
    if (bytes) yield { table: "archive", columns: ["key", "expires_at", "bytes"], rows: [[key, expiresAtMs, bytes]] };
  }
  const rows = (await counters.list()).map(({ key, expiresAtMs, spent }) => [key, expiresAtMs, spent]);
  while (rows.length > 0)
    yield { table: "counters", columns: ["key", "expires_at", "spent"], rows: rows.splice(0, COUNTERS_PER_BATCH) };
}

/** The store's own archived values stay, and a count only rises, so doing this twice changes nothing. */
export async function restoreState(
  { archive, counters }: State,
  batches: AsyncIterable<RowBatch>,
  nowMs: number,
): Promise<void> {
  for await (const { table, rows } of batches) {
    for (const [key, expiresAtMs, value] of rows as [string, number, Uint8Array | number][]) {
      if (expiresAtMs <= nowMs) continue;
      if (table === "counters") {
        const missing = Number(value) - (await counters.spent(key));
        if (missing > 0) await counters.spend([{ key, expiresAtMs, limit: Number.MAX_SAFE_INTEGER }], missing);
      } else if (!(await archive.read(key))) await archive.write(key, value as Uint8Array, expiresAtMs);
    }
  }
}
