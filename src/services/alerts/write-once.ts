import { type DescMessage, type MessageShape, toBinary } from "@bufbuild/protobuf";
import { invalid } from "../../base/errors.js";
import { DAY_MS } from "../../base/time.js";
import type { RequestContext } from "../../request/context.js";
import { needHistory } from "../../request/history.js";
import type { AlertWriter } from "../../store/alerts.js";
import { sha256 } from "./ids.js";

const RECEIPT_LIFE_MS = DAY_MS;
const MAX_KEY_LENGTH = 255;

/**
 * Runs `work` in one transaction. A caller who repeats the request with its Idempotency-Key gets the first result
 * instead. The result is stored as JSON, so it must hold no secret.
 */
export async function writeOnce<Schema extends DescMessage, Result>(
  context: RequestContext,
  schema: Schema,
  request: MessageShape<Schema>,
  work: (writer: AlertWriter) => Promise<Result>,
): Promise<Result> {
  const { alerts } = needHistory(context.parts.store);
  const key = context.header("idempotency-key");
  if (!key) return alerts.write(work);
  if (key.length > MAX_KEY_LENGTH) throw invalid(`Idempotency-Key must be at most ${MAX_KEY_LENGTH} characters long.`);
  const [owner, keyHash] = [context.caller.id, sha256(key)];
  const requestHash = `${schema.name} ${sha256(toBinary(schema, request))}`;
  return alerts.write(async (writer) => {
    const sinceMs = writer.nowMs - RECEIPT_LIFE_MS;
    const receipt = await writer.receipt(owner, keyHash, sinceMs);
    if (receipt?.requestHash === requestHash) return JSON.parse(receipt.result) as Result;
    if (receipt) throw invalid("This Idempotency-Key was used for a different request. Nothing was changed.");
    const result = await work(writer);
    await writer.saveReceipt({ owner, keyHash, requestHash, result: JSON.stringify(result) }, sinceMs);
    return result;
  });
}
