// How baselines are stored, and what each caller holds of the room for them. This is users' data: a later format is
// added beside this one, and converted as it is read.

import { z } from "zod";
import { ApiError, quoted } from "../../base/errors.js";
import type { DocumentKey } from "../../store/store.js";
import type { Transaction } from "../../store/transact.js";

export const BASELINES = "baselines";

const StoredBaseline = z.object({
  format: z.literal(1),
  samples: z.int().positive(),
  mean: z.number(),
  m2: z.number().nonnegative(),
  /** The account that started it. The first release stored none, and nor do the operator's commands. */
  owner: z.string().optional(),
});
export type StoredBaseline = z.infer<typeof StoredBaseline>;

const Holdings = z.object({
  baselines: z.int(),
  /** How many idempotency keys expire by each whole hour, in epoch milliseconds. */
  receipts: z.record(z.string(), z.int()),
});
export type Holdings = z.infer<typeof Holdings>;

export interface BaselineName {
  type: string;
  region: string;
}

export function keyOf({ type, region }: BaselineName): DocumentKey {
  // As JSON, so that no region can hold a character that a store would cut the id at.
  return { collection: BASELINES, id: JSON.stringify([type, region.normalize()]) };
}

export function nameOf({ id }: DocumentKey): BaselineName {
  const [type, region] = JSON.parse(id) as [string, string];
  return { type, region };
}

export function baselineOf(stored: unknown, key: DocumentKey): StoredBaseline | undefined {
  if (stored === undefined) return undefined;
  const { data } = StoredBaseline.safeParse(stored);
  if (data) return data;
  throw new ApiError(
    "store_unavailable",
    `The baseline ${quoted(JSON.parse(key.id).join(" "))} is damaged, or was written by a later release. It was left as it is.`,
  );
}

/** The key that a transaction needs to read or change what an account holds. None without an account. */
export function holdingsKeys(account: string | undefined): DocumentKey[] {
  return account ? [{ collection: "baseline-holdings", id: account }] : [];
}

export function holdingsOf(transaction: Transaction, account: string | undefined): Holdings {
  const [key] = holdingsKeys(account);
  return Holdings.optional().parse(key && transaction.get(key)) ?? { baselines: 0, receipts: {} };
}

export function setHoldings(transaction: Transaction, account: string | undefined, change: Partial<Holdings>): void {
  for (const key of holdingsKeys(account)) transaction.set(key, { ...holdingsOf(transaction, account), ...change });
}
