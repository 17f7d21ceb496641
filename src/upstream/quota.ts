import type { Settings } from "../base/settings.js";
import { floorTo, isoSecond } from "../base/time.js";
import { spendShare } from "../store/shares.js";
import type { Counter, Counters } from "../store/store.js";
import { Failure, shareSpent } from "./failure.js";
import type { Provider, Quota } from "./provider.js";

/** On whose account a call is made. */
export interface QuotaOwner {
  readonly id: string;
  readonly provider: Provider;
  /** The most that it may take of the provider's quota, 0 to 1, which reserves the rest for the others. */
  readonly quotaShare?: number;
  /** The call is ingestion's. */
  readonly isBackground?: boolean;
  /** It is ingestion of the past, which has a share of its own so that it cannot starve the rest. */
  readonly isBackfill?: boolean | undefined;
  /** The caller whose look-up this is, and whose share of the queue and the quota it takes. */
  readonly account?: string | undefined;
}

/** The most that ingestion takes of any quota, which leaves the rest to callers. */
const BACKGROUND_SHARES = { ingestion: 0.5, backfill: 0.25 };

/** The provider's quota counters for the windows that hold `nowMs`. */
export function quotaCounters(provider: Provider, settings: Settings, nowMs: number): Counter[] {
  return (provider.quotas?.(settings) ?? []).map(({ calls, perMs }) => {
    const startMs = floorTo(nowMs, perMs);
    return { key: `quota:${provider.id}:${perMs}:${startMs}`, limit: calls, expiresAtMs: startMs + perMs };
  });
}

export interface QuotaLeft extends Quota {
  left: number;
  resetsAtMs: number;
}

export function quotasLeft(
  counters: Counters,
  provider: Provider,
  settings: Settings,
  nowMs: number,
): Promise<QuotaLeft[]> {
  const quotas = provider.quotas?.(settings) ?? [];
  return Promise.all(
    quotaCounters(provider, settings, nowMs).map(async ({ key, limit, expiresAtMs }, index) => ({
      ...(quotas[index] as Quota),
      left: Math.max(0, limit - (await counters.spent(key))),
      resetsAtMs: expiresAtMs,
    })),
  );
}

export async function spendQuota(
  counters: Counters,
  whole: Counter[],
  owner: QuotaOwner,
  cost: number,
  nowMs: number,
): Promise<void> {
  if (whole.length === 0 || cost === 0) return;
  const { id, quotaShare } = owner;
  const own = quotaShare
    ? whole.map((counter) => ({ ...counter, key: `${counter.key}:${id}`, limit: counter.limit * quotaShare }))
    : [];
  const purpose = owner.isBackfill ? "backfill" : "ingestion";
  const background = (owner.isBackground ? whole : []).map((counter) => {
    return { ...counter, key: `${counter.key}:${purpose}`, limit: counter.limit * BACKGROUND_SHARES[purpose] };
  });
  const refusal = await spendShare(counters, [...whole, ...own, ...background], owner.account, cost);
  if (!refusal) return;
  const full = refusal.counter;
  const retryAfterMs = full.expiresAtMs - nowMs;
  if (background.some(({ key }) => key === full.key)) {
    const message = `${purpose}'s share of our quota is spent until ${isoSecond(full.expiresAtMs)}`;
    throw new Failure("not_attempted", message, { retryAfterMs, isShare: true });
  }
  if (refusal.isShare) throw shareSpent("its quota", retryAfterMs);
  throw new Failure("not_attempted", `our quota is spent until ${isoSecond(full.expiresAtMs)}`, { retryAfterMs });
}
