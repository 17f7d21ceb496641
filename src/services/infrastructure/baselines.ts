import { createHash } from "node:crypto";
import { z } from "zod";
import type { BaselineUpdate } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { ApiError, invalid } from "../../base/errors.js";
import { DAY_MS, floorTo, HOUR_MS, SECOND_MS } from "../../base/time.js";
import type { RequestContext } from "../../request/context.js";
import { isWithinShare } from "../../store/shares.js";
import type { Documents } from "../../store/store.js";
import { type Transaction, transact } from "../../store/transact.js";
import {
  BASELINES,
  type BaselineName,
  baselineOf,
  type Holdings,
  holdingsKeys,
  holdingsOf,
  keyOf,
  setHoldings,
} from "./baseline-store.js";
import { type Moments, NO_SAMPLES, withSample } from "./welford.js";

const MAX_BASELINES = 10_000;
const MAX_RECEIPTS = 100_000;
const MAX_IDEMPOTENCY_KEY_LENGTH = 255;
const RECEIPTS = "baseline-receipts";

const Receipt = z.object({ batch: z.string(), updated: z.int(), error: z.string() });

/** An update, or why it is invalid. */
type Entry = BaselineUpdate | string;

interface Outcome {
  updated: number;
  error: string;
}

export async function readBaseline(documents: Documents, name: BaselineName): Promise<Moments> {
  const key = keyOf(name);
  const [document] = await documents.read([key]);
  return baselineOf(document && JSON.parse(document.value), key) ?? NO_SAMPLES;
}

/** The receipt is written in the batch's own transaction, so no crash can leave one without the other. */
export function recordBatch(
  documents: Documents,
  updates: readonly BaselineUpdate[],
  context: RequestContext,
): Promise<Outcome> {
  const entries = updates.map((update, index): Entry => context.parts.itemErrors.get(`updates[${index}]`) ?? update);
  const { account } = context.parts;
  const keys = [...entries.filter((entry) => typeof entry !== "string").map(keyOf), ...holdingsKeys(account)];
  const idempotencyKey = context.header("idempotency-key");
  if (!idempotencyKey)
    return transact(documents, keys, (transaction) => applyBatch(documents, transaction, entries, account));
  if (idempotencyKey.length > MAX_IDEMPOTENCY_KEY_LENGTH)
    throw invalid(`Idempotency-Key must be at most ${MAX_IDEMPOTENCY_KEY_LENGTH} characters long.`);

  const receiptKey = { collection: RECEIPTS, id: `${context.caller.id}:${digest(idempotencyKey)}` };
  // The first release stored no caller, so its receipts hold for every caller until they expire.
  const legacyKey = { collection: RECEIPTS, id: digest(idempotencyKey) };
  const batch = digest(
    JSON.stringify(
      entries.map((entry) => (typeof entry === "string" ? entry : [entry.type, entry.region, entry.count])),
    ),
  );
  return transact(documents, [...keys, receiptKey, legacyKey], async (transaction) => {
    const receipt = Receipt.optional().parse(transaction.get(receiptKey) ?? transaction.get(legacyKey));
    if (receipt?.batch === batch) return { updated: receipt.updated, error: receipt.error };
    if (receipt) throw invalid("This Idempotency-Key was used for a different batch. Nothing was applied.");
    const receipts = await withReceipt(documents, transaction, context);
    const outcome = await applyBatch(documents, transaction, entries, account);
    // A batch that changed nothing can be corrected and sent again under its key.
    if (outcome.updated === 0) return outcome;
    transaction.set(receiptKey, { batch, ...outcome }, context.nowMs + DAY_MS);
    setHoldings(transaction, account, { receipts });
    return outcome;
  });
}

/** The caller's count of idempotency keys with one more. Throws when there is no room for it. */
async function withReceipt(
  documents: Documents,
  transaction: Transaction,
  context: RequestContext,
): Promise<Holdings["receipts"]> {
  const { nowMs, parts } = context;
  const used = await documents.count(RECEIPTS);
  if (used >= MAX_RECEIPTS) {
    const message = `The server holds its limit of ${MAX_RECEIPTS} idempotency keys for 24 hours. Nothing was applied.`;
    throw new ApiError("store_unavailable", message, HOUR_MS);
  }
  const live = Object.entries(holdingsOf(transaction, parts.account).receipts).filter(([hour]) => Number(hour) > nowMs);
  const held = live.reduce((sum, [, count]) => sum + count, 0);
  if (!isWithinShare({ limit: MAX_RECEIPTS, used, held })) {
    const waitMs = Math.min(...live.map(([hour]) => Number(hour))) - nowMs;
    const message = `Your share of the server's ${MAX_RECEIPTS} idempotency keys is used up. Nothing was applied. Try again in ${Math.ceil(waitMs / SECOND_MS)} s.`;
    throw new ApiError("rate_limited", message, waitMs);
  }
  const receipts = Object.fromEntries(live);
  const hour = floorTo(nowMs + DAY_MS, HOUR_MS) + HOUR_MS;
  return { ...receipts, [hour]: (receipts[hour] ?? 0) + 1 };
}

async function applyBatch(
  documents: Documents,
  transaction: Transaction,
  updates: readonly Entry[],
  account: string | undefined,
): Promise<Outcome> {
  const errors: string[] = [];
  let used: number | undefined;
  for (const [index, update] of updates.entries()) {
    if (typeof update === "string") {
      errors.push(update);
      continue;
    }
    const key = keyOf(update);
    const stored = baselineOf(transaction.get(key), key);
    if (!stored) {
      used ??= await documents.count(BASELINES);
      const held = holdingsOf(transaction, account).baselines;
      if (!isWithinShare({ limit: MAX_BASELINES, used, held })) {
        errors.push(`updates[${index}] would start a baseline, and ${whyNoRoom(used)}`);
        continue;
      }
      used++;
      setHoldings(transaction, account, { baselines: held + 1 });
    }
    const moments = withSample(stored ?? NO_SAMPLES, update.count as number);
    transaction.set(key, { format: 1, ...moments, owner: stored ? stored.owner : account });
  }
  return { updated: updates.length - errors.length, error: errors.join(" ") };
}

function whyNoRoom(used: number): string {
  return used >= MAX_BASELINES
    ? `the server holds its limit of ${MAX_BASELINES}.`
    : `your share of the server's ${MAX_BASELINES} is used up. Try again after deleting one with delete-baseline.`;
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}
