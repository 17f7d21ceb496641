import { MINUTE_MS } from "../base/time.js";
import { sharedCacheOf } from "../store/store.js";
import type { FailureKind } from "../upstream/failure.js";
import { packSnapshot, type Snapshot, unpackSnapshot } from "./snapshot.js";
import type { AnyStream } from "./stream.js";
import type { StreamParts } from "./stream-connection.js";

/** What a stream's leader caches for the other nodes, and for its own next start. */
export interface StreamStatus {
  writtenAtMs: number;
  /** Its `fetchedAtMs` is when its last item arrived. */
  snapshot?: Snapshot<unknown> | undefined;
  /** Why nothing is arriving. */
  failure?: { kind: FailureKind; message: string; retryAtMs: number } | undefined;
}

/** A time further ahead than this was read from a wrong clock. */
export const CLOCK_SKEW_MS = MINUTE_MS;

const keyOf = ({ id, revision = 1 }: AnyStream): string => `stream:${id}:${revision}`;

export async function readStatus(stream: AnyStream, { store, clock }: StreamParts): Promise<StreamStatus | undefined> {
  const bytes = await sharedCacheOf(store).read(keyOf(stream));
  const status = bytes && (unpackSnapshot(bytes)?.value as StreamStatus | undefined);
  return status && status.writtenAtMs <= clock.now() + CLOCK_SKEW_MS ? status : undefined;
}

export function writeStatus(stream: AnyStream, { store }: StreamParts, status: StreamStatus): Promise<void> {
  const bytes = packSnapshot({ value: status, read: 1, fetchedAtMs: status.writtenAtMs });
  return sharedCacheOf(store).write(keyOf(stream), bytes, "shared", status.writtenAtMs + stream.keepForMs);
}
