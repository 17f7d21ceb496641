import type { Store } from "./store.js";

/** Whether the store answers just now. */
export function isReady(store: Store): Promise<boolean> {
  return store.documents.count("secrets").then(
    () => !store.isUnreachable(),
    () => false,
  );
}
