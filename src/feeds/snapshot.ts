import { deserialize, serialize } from "node:v8";
import type { Loaded } from "./feed.js";

/** A good load, and when it was fetched. */
export interface Snapshot<Value> extends Loaded<Value> {
  fetchedAtMs: number;
}

export function packSnapshot(snapshot: Snapshot<unknown>): Uint8Array {
  return serialize(snapshot);
}

/** Undefined for bytes that this Node cannot read, such as a newer Node's: they are only a cache. */
export function unpackSnapshot(bytes: Uint8Array): Snapshot<unknown> | undefined {
  try {
    return deepFreeze(deserialize(bytes) as Snapshot<unknown>);
  } catch {
    return undefined;
  }
}

/** Every caller shares these records, and the encoder keeps the bytes of those that are frozen. */
export function deepFreeze<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || Object.isFrozen(value) || ArrayBuffer.isView(value)) return value;
  Object.freeze(value);
  for (const inner of value instanceof Map ? value.values() : Object.values(value)) deepFreeze(inner);
  return value;
}
