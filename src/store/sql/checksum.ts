import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";
import { StoreError } from "../error.js";

const CHECKSUM_BYTES = 4;
/** By default zlib allocates 16 KiB for each result, however short. */
export const SMALL_CHUNKS = { chunkSize: 2048 };

/** SQLite notices damage to its own structures, but not to a value. */
export function withChecksum(bytes: Uint8Array): Buffer {
  const stored = Buffer.allocUnsafe(CHECKSUM_BYTES + bytes.length);
  stored.writeUInt32BE(crc32(bytes));
  stored.set(bytes, CHECKSUM_BYTES);
  return stored;
}

/** `what` names the record, should it be damaged. */
export function checked(stored: Uint8Array, what: string): Uint8Array {
  const bytes = stored.subarray(CHECKSUM_BYTES);
  if (bytes.length > 0 && new DataView(stored.buffer, stored.byteOffset).getUint32(0) === crc32(bytes)) return bytes;
  throw new StoreError("damaged", `${what} in the history is damaged. It was left as it is. Restore a backup.`);
}

export const compress = (bytes: Uint8Array): Buffer => withChecksum(deflateRawSync(bytes, SMALL_CHUNKS));
export const decompress = (stored: Uint8Array, what: string): Buffer =>
  inflateRawSync(checked(stored, what), SMALL_CHUNKS);
