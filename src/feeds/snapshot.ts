import { DefaultSerializer, deserialize } from "node:v8";
import { crc32 } from "node:zlib";
import { Slice } from "../base/slices.js";
import type { Loaded } from "./feed.js";
import { upgradeMessage } from "./upgrade.js";

/** A good load, and when it was fetched. */
export interface Snapshot<Value> extends Loaded<Value> {
  fetchedAtMs: number;
}

// Format 2 is this tag, a CRC-32 of the body, and the body in V8's structured clone format. Format 1 is a bare body.
const FORMAT_2_TAG = Buffer.from("WMS2");
const HEADER_BYTES = FORMAT_2_TAG.length + 4;
const FORMAT_1_FIRST_BYTE = 0xff;

export function packSnapshot(snapshot: Snapshot<unknown>): Uint8Array {
  // Room is left for the header, since putting it in front afterwards would copy megabytes.
  const serializer = new DefaultSerializer();
  serializer.writeRawBytes(Buffer.alloc(HEADER_BYTES));
  serializer.writeHeader();
  serializer.writeValue(snapshot);
  const bytes = serializer.releaseBuffer();
  bytes.writeUInt32BE(crc32(bytes.subarray(HEADER_BYTES)), FORMAT_2_TAG.copy(bytes));
  return bytes;
}

/** Undefined for bytes that are damaged, are in an unknown format, or hold messages that no longer fit their schema. */
export function unpackSnapshot(bytes: Uint8Array): Snapshot<unknown> | undefined {
  try {
    const body = bodyOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    const snapshot = body && (deserialize(body) as Snapshot<unknown>);
    if (!snapshot || !Number.isFinite(snapshot.fetchedAtMs)) return undefined;
    return deepFreeze(snapshot, upgradeMessage);
  } catch {
    return undefined;
  }
}

/** Tells packed snapshots apart without the cost of unpacking them. Undefined for format 1, which has no checksum. */
export function fingerprintOf(bytes: Uint8Array): string | undefined {
  return bytes[0] === FORMAT_1_FIRST_BYTE ? undefined : `${bytes.length}:${bytes.subarray(0, HEADER_BYTES).join()}`;
}

function bodyOf(bytes: Buffer): Buffer | undefined {
  if (bytes[0] === FORMAT_1_FIRST_BYTE) return bytes;
  const body = bytes.subarray(HEADER_BYTES);
  const hasTag = FORMAT_2_TAG.equals(bytes.subarray(0, FORMAT_2_TAG.length));
  return hasTag && bytes.readUInt32BE(FORMAT_2_TAG.length) === crc32(body) ? body : undefined;
}

/** Every caller shares these records, and the encoder caches the bytes of those that are frozen. */
export function deepFreeze<Value>(value: Value, beforeFreezing?: (inner: object) => void): Value {
  if (!isFreezable(value)) return value;
  beforeFreezing?.(value);
  Object.freeze(value);
  for (const inner of value instanceof Map ? value.values() : Object.values(value)) deepFreeze(inner, beforeFreezing);
  return value;
}

/** The same, with requests served in between. A list's items are each frozen in one go. */
export async function freezeInSlices(value: unknown, slice = new Slice()): Promise<void> {
  if (Array.isArray(value)) {
    for (const item of value) {
      deepFreeze(item);
      if (slice.spent()) await slice.next();
    }
  } else if (isFreezable(value) && !(value instanceof Map)) {
    for (const inner of Object.values(value)) if (isFreezable(inner)) await freezeInSlices(inner, slice);
  }
  deepFreeze(value);
}

function isFreezable(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Object.isFrozen(value) && !ArrayBuffer.isView(value);
}
