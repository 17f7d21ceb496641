// What the node that holds the stream leaves in the store, for the other nodes and for its own next start.

import { DAY_MS } from "../../base/time.js";
import { packSnapshot, unpackSnapshot } from "../../feeds/snapshot.js";
import { nothingLearned, type TrafficBaseline } from "../../models/ais/baseline.js";
import type { Traffic } from "../../models/ais/traffic.js";
import type { Archive, Cache, Store } from "../../store/store.js";
import type { FailureKind } from "../../upstream/failure.js";

export interface Bulletin {
  writtenAtMs: number;
  traffic?: Traffic | undefined;
  dataAtMs?: number | undefined;
  partial?: string | undefined;
  /** Why nothing is arriving. */
  trouble?: { kind: FailureKind; message: string; retryAtMs: number } | undefined;
}

// The number rises when the shape changes.
const BULLETIN = "ais:bulletin:1";
const USUAL = "ais:usual:1";

export function readBulletin(store: Store): Promise<Bulletin | undefined> {
  return read(store.cache, BULLETIN);
}

export function writeBulletin(store: Store, bulletin: Bulletin): Promise<void> {
  return store.cache.write(BULLETIN, pack(bulletin, bulletin.writtenAtMs), "shared", bulletin.writtenAtMs + DAY_MS);
}

export async function readUsual(store: Store): Promise<TrafficBaseline> {
  return (await read<TrafficBaseline>(store.archive, USUAL)) ?? nothingLearned();
}

export function writeUsual(store: Store, usual: TrafficBaseline): Promise<void> {
  return store.archive.write(USUAL, pack(usual, usual.learnedAtMs), usual.learnedAtMs + 30 * DAY_MS);
}

async function read<Value>(from: Archive | Cache, key: string): Promise<Value | undefined> {
  const bytes = await from.read(key);
  return bytes && (unpackSnapshot(bytes)?.value as Value | undefined);
}

function pack(value: unknown, atMs: number): Uint8Array {
  return packSnapshot({ value, read: 1, fetchedAtMs: atMs });
}
