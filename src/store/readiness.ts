import { StoreError } from "./error.js";
import type { Store } from "./store.js";

/** Rejects with a StoreError unless the store can be read and written just now. */
export async function checkReady(store: Store): Promise<void> {
  try {
    await Promise.all([store.check(), store.documents.count("secrets")]);
  } catch (error) {
    throw error instanceof StoreError ? error : new StoreError("failed", "The store does not answer.");
  }
  if (store.isUnreachable()) throw new StoreError("unreachable", "The store cannot be reached.");
}

export function isReady(store: Store): Promise<boolean> {
  return checkReady(store).then(
    () => true,
    () => false,
  );
}
