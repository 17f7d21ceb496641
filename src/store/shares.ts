// The one rule by which callers share a budget: for every nine units that a caller holds, it must leave one free.
// So a lone caller can take nine tenths, the next nine tenths of the rest, and a newcomer whatever is free.

import type { Counter, Counters } from "./store.js";

const HELD_PER_FREE = 9;

export interface Budget {
  limit: number;
  /** By all callers together. */
  used: number;
  /** By the caller who asks. */
  held: number;
}

/** Whether the caller may take one more unit. */
export function isWithinShare({ limit, used, held }: Budget): boolean {
  return used + 1 + held / HELD_PER_FREE <= limit;
}

export interface Refusal {
  counter: Counter;
  /** True when some is left, but only for other callers. */
  isShare: boolean;
}

/** Spends from every counter or none, as one step over all processes. Without an account only the limits apply. */
export async function spendShare(
  counters: Counters,
  budgets: readonly Counter[],
  account: string | undefined,
  cost: number,
): Promise<Refusal | undefined> {
  const counter = await counters.spend(withAccount(budgets, account), cost);
  if (!counter) return undefined;
  return { counter, isShare: !!account && (await counters.spent(counter.key)) + cost <= counter.limit };
}

/** Corrects what `spendShare` took, up or down, whatever the limits. */
export async function correctShare(
  counters: Counters,
  budget: Counter,
  account: string | undefined,
  difference: number,
): Promise<void> {
  await counters.spend(withAccount([{ ...budget, limit: Number.MAX_SAFE_INTEGER }], account), difference);
}

function withAccount(budgets: readonly Counter[], account: string | undefined): readonly Counter[] {
  if (!account) return budgets;
  return budgets.flatMap((budget) => {
    const key = `${budget.key}@${account}`;
    return [
      { ...budget, reserve: { key, divisor: HELD_PER_FREE } },
      { key, limit: Number.MAX_SAFE_INTEGER, expiresAtMs: budget.expiresAtMs },
    ];
  });
}
