import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../base/errors.js";
import { damagedDocument } from "./error.js";
import type { DocumentChange, DocumentKey, Documents } from "./store.js";

export interface Transaction {
  /** The parsed document, which must be one of the transaction's keys. */
  get(key: DocumentKey): unknown;
  /** Undefined deletes it. */
  set(key: DocumentKey, value: unknown, expiresAtMs?: number): void;
}

const MAX_ATTEMPTS = 100;
const queueTails = new WeakMap<Documents, Promise<unknown>>();

export function parseDocument(document: DocumentChange | undefined): unknown {
  if (document?.value === undefined) return undefined;
  try {
    return JSON.parse(document.value);
  } catch {
    throw damagedDocument(document);
  }
}

/** Reads, changes and writes documents as one step. `work` runs again when another process got in between. */
export function transact<Result>(
  documents: Documents,
  keys: readonly DocumentKey[],
  work: (transaction: Transaction) => Result | Promise<Result>,
): Promise<Result> {
  // Within a process, transactions take turns, so only other processes cause retries.
  const result = (queueTails.get(documents) ?? Promise.resolve()).then(() => attempt(documents, keys, work));
  queueTails.set(
    documents,
    result.catch(() => undefined),
  );
  return result;
}

async function attempt<Result>(
  documents: Documents,
  keys: readonly DocumentKey[],
  work: (transaction: Transaction) => Result | Promise<Result>,
): Promise<Result> {
  const nameOf = (key: DocumentKey): string => JSON.stringify([key.collection, key.id]);
  for (let tries = 1; tries <= MAX_ATTEMPTS; tries++) {
    const stored = await documents.read(keys);
    const changes = new Map<string, DocumentChange>(
      keys.map((key, index) => [nameOf(key), stored[index] ?? { ...key, version: 0, value: undefined }]),
    );
    const documentAt = (key: DocumentKey): DocumentChange => {
      const document = changes.get(nameOf(key));
      if (!document) throw new Error(`${nameOf(key)} is not one of the transaction's keys`);
      return document;
    };
    let changed = false;
    const result = await work({
      get(key) {
        return parseDocument(documentAt(key));
      },
      set(key, value, expiresAtMs) {
        changed = true;
        changes.set(nameOf(key), { ...documentAt(key), value: JSON.stringify(value), expiresAtMs });
      },
    });
    if (!changed || (await documents.commit([...changes.values()]))) return result;
    await sleep(Math.random() * Math.min(tries * 2, 50));
  }
  throw new ApiError("store_unavailable", "Too many writers changed the same records. Nothing was written.", 1000);
}
