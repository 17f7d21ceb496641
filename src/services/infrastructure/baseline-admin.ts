import { create } from "@bufbuild/protobuf";
import {
  type BaselineSummary,
  BaselineSummarySchema,
} from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { ApiError } from "../../base/errors.js";
import type { RequestContext } from "../../request/context.js";
import { LOCAL } from "../../request/identity.js";
import { type Page, pageOf } from "../../request/pages.js";
import type { Documents, StoredDocument } from "../../store/store.js";
import { parseDocument, transact } from "../../store/transact.js";
import {
  BASELINES,
  type BaselineName,
  baselineOf,
  holdingsKeys,
  holdingsOf,
  keyOf,
  nameOf,
  type StoredBaseline,
  setHoldings,
} from "./baseline-store.js";

/** A filtered page ends after this many baselines, however few of them matched. */
const MAX_SCANNED = 1000;

const storedIn = (document: StoredDocument): StoredBaseline =>
  baselineOf(parseDocument(document), document) as StoredBaseline;

export async function pageBaselines(
  documents: Documents,
  { type, mine }: { type: string; mine: boolean },
  context: RequestContext,
): Promise<Page<BaselineSummary>> {
  const isMine = ({ owner }: StoredBaseline): boolean => owner === context.parts.account;
  const keep = (document: StoredDocument): boolean =>
    (!type || nameOf(document).type === type) && (!mine || isMine(storedIn(document)));
  const { size, cursor } = context.paging;
  const limit = type || mine ? MAX_SCANNED : size;
  const read = await documents.listAfter(BASELINES, String(cursor?.after[0] ?? ""), limit + 1);
  const scanned = read.slice(0, limit);
  const kept = scanned.filter(keep);
  const last = kept.length > size ? kept[size - 1] : read.length > limit ? scanned.at(-1) : undefined;
  const { items, pagination } = pageOf(context, kept.slice(0, size), last && { after: [last.id, ""] });
  const summaries = items.map((document) => {
    const stored = storedIn(document);
    const { samples: sampleCount, mean } = stored;
    return create(BaselineSummarySchema, { ...nameOf(document), sampleCount, mean, mine: isMine(stored) });
  });
  return { items: summaries, pagination };
}

/** False when there is no such baseline. */
export async function deleteBaseline(
  documents: Documents,
  name: BaselineName,
  context: RequestContext,
): Promise<boolean> {
  const key = keyOf(name);
  const [document] = await documents.read([key]);
  if (!document) return false;
  const { owner } = storedIn(document);
  if (owner !== context.parts.account && context.caller.id !== LOCAL.id) {
    const message = "This key did not start that baseline. The operator can delete any, with `worldmon call`.";
    throw new ApiError("insufficient_scope", message);
  }
  return transact(documents, [key, ...holdingsKeys(owner)], (transaction) => {
    // It may have been deleted since, and started again by someone else.
    const current = baselineOf(transaction.get(key), key);
    if (!current || current.owner !== owner) return false;
    transaction.set(key, undefined);
    setHoldings(transaction, owner, { baselines: Math.max(holdingsOf(transaction, owner).baselines - 1, 0) });
    return true;
  });
}
