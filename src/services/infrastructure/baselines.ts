import { createHash } from "node:crypto";
import { z } from "zod";
import type { BaselineUpdate } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { ApiError, invalid, quoted } from "../../base/errors.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import type { RequestContext } from "../../request/context.js";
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

/** An update, or why it is invalid. */
type Entry = BaselineUpdate | string;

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
  context: RequestContext,
): Promise<Outcome> {
  const entries = updates.map((update, index): Entry => context.parts.itemErrors.get(`updates[${index}]`) ?? update);
  const keys = entries.filter((entry) => typeof entry !== "string").map(keyOf);
  const idempotencyKey = context.header("idempotency-key");
  if (!idempotencyKey) return transact(documents, keys, (transaction) => applyBatch(documents, transaction, entries));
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
    if ((await documents.count(RECEIPTS)) >= MAX_RECEIPTS) {
      const message = `The server holds its limit of ${MAX_RECEIPTS} idempotency keys for 24 hours. Nothing was applied.`;
      throw new ApiError("store_unavailable", message, HOUR_MS);
    }
    const outcome = await applyBatch(documents, transaction, entries);
    // A batch that changed nothing can be corrected and sent again under its key.
    if (outcome.updated > 0) transaction.set(receiptKey, { batch, ...outcome }, context.nowMs + DAY_MS);
    return outcome;
  });
}

async function applyBatch(documents: Documents, transaction: Transaction, updates: readonly Entry[]): Promise<Outcome> {
  const errors: string[] = [];
  let room: number | undefined;
  for (const [index, update] of updates.entries()) {
    if (typeof update === "string") {
      errors.push(update);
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
