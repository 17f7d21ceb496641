import { createHash } from "node:crypto";
import { z } from "zod";
import type { BaselineUpdate } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { ApiError, invalid, quoted } from "../../base/errors.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { faultOf } from "../../request/item-faults.js";
import type { DocumentKey, Documents } from "../../store/store.js";
import { type Transaction, transact } from "../../store/transact.js";
import { type Moments, NO_SAMPLES, withSample } from "./welford.js";

const MAX_BASELINES = 10_000;
const MAX_RECEIPTS = 100_000;
const MAX_IDEMPOTENCY_KEY_LENGTH = 255;
const BASELINES = "baselines";
const RECEIPTS = "baseline-receipts";

// Users' data. A later format is added beside this one, and converted as it is read.
const StoredBaseline = z.object({
  format: z.literal(1),
  samples: z.int().positive(),
  mean: z.number(),
  m2: z.number().nonnegative(),
});
const Receipt = z.object({ batch: z.string(), updated: z.int(), error: z.string() });

interface BaselineName {
  type: string;
  region: string;
}

interface Outcome {
  updated: number;
  error: string;
}

export async function readBaseline(documents: Documents, name: BaselineName): Promise<Moments> {
  const key = keyOf(name);
  const [document] = await documents.read([key]);
  return momentsOf(document && JSON.parse(document.value), key);
}

/** The receipt is written in the batch's own transaction, so no crash can leave one without the other. */
export function recordBatch(
  documents: Documents,
  updates: readonly BaselineUpdate[],
  idempotencyKey: string | undefined,
  nowMs: number,
): Promise<Outcome> {
  const keys = updates.filter((update) => !faultOf(update)).map(keyOf);
  if (!idempotencyKey) return transact(documents, keys, (transaction) => applyBatch(documents, transaction, updates));
  if (idempotencyKey.length > MAX_IDEMPOTENCY_KEY_LENGTH)
    throw invalid(`Idempotency-Key must be at most ${MAX_IDEMPOTENCY_KEY_LENGTH} characters long.`);

  const receiptKey = { collection: RECEIPTS, id: digest(idempotencyKey) };
  const batch = digest(
    JSON.stringify(updates.map((update) => faultOf(update) ?? [update.type, update.region, update.count])),
  );
  return transact(documents, [...keys, receiptKey], async (transaction) => {
    const receipt = Receipt.optional().parse(transaction.get(receiptKey));
    if (receipt?.batch === batch) return { updated: receipt.updated, error: receipt.error };
    if (receipt) throw invalid("This Idempotency-Key was used for a different batch. Nothing was applied.");
    if ((await documents.count(RECEIPTS)) >= MAX_RECEIPTS) {
      const message = `The server holds its limit of ${MAX_RECEIPTS} idempotency keys for 24 hours. Nothing was applied.`;
      throw new ApiError("store_unavailable", message, HOUR_MS);
    }
    const outcome = await applyBatch(documents, transaction, updates);
    // A batch that changed nothing can be corrected and sent again under its key.
    if (outcome.updated > 0) transaction.set(receiptKey, { batch, ...outcome }, nowMs + DAY_MS);
    return outcome;
  });
}

async function applyBatch(
  documents: Documents,
  transaction: Transaction,
  updates: readonly BaselineUpdate[],
): Promise<Outcome> {
  const errors: string[] = [];
  let room: number | undefined;
  for (const [index, update] of updates.entries()) {
    const fault = faultOf(update);
    if (fault) {
      errors.push(fault);
      continue;
    }
    const key = keyOf(update);
    const moments = momentsOf(transaction.get(key), key);
    if (moments.samples === 0) {
      room ??= MAX_BASELINES - (await documents.count(BASELINES));
      if (room-- <= 0) {
        errors.push(`updates[${index}] would start a baseline, and the server holds its limit of ${MAX_BASELINES}.`);
        continue;
      }
    }
    transaction.set(key, { format: 1, ...withSample(moments, update.count as number) });
  }
  return { updated: updates.length - errors.length, error: errors.join(" ") };
}

function keyOf({ type, region }: BaselineName): DocumentKey {
  // As JSON, so that no region can hold a character that a store would cut the id at.
  return { collection: BASELINES, id: JSON.stringify([type, region.normalize()]) };
}

function momentsOf(stored: unknown, key: DocumentKey): Moments {
  if (stored === undefined) return NO_SAMPLES;
  const { data } = StoredBaseline.safeParse(stored);
  if (data) return data;
  throw new ApiError(
    "store_unavailable",
    `The baseline ${quoted(JSON.parse(key.id).join(" "))} is damaged, or was written by a later release. It was left as it is.`,
  );
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}
