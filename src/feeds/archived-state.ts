import { gunzipSync, gzipSync } from "node:zlib";
import type { z } from "zod";
import { messageOf } from "../base/errors.js";
import type { Log } from "../base/log.js";
import type { Store } from "../store/store.js";
import { unpackSnapshot } from "./snapshot.js";

/** What is learned over time and cannot be fetched again. It is archived as JSON, with gzip's checksum. */
export interface ArchivedState<State> {
  /** Ends in the version of the JSON form. */
  readonly key: string;
  readonly codec: z.ZodType<State>;
  readonly initial: State;
  /** Where format 1 kept it in the cache, as a snapshot, and how to pick it out of that snapshot's value. */
  readonly format1?: { key: string; pick(value: unknown): unknown };
}

/** The end of the year 9999. With any nearer expiry, a clock that is wrongly ahead would delete the state. */
const NEVER_MS = 253_402_300_799_000;

/** Throws when the store fails, so that the caller does not start afresh and overwrite what is there. */
export async function readState<State>(
  archived: ArchivedState<State>,
  { store, log }: { store: Store; log: Log },
): Promise<State> {
  const { key, codec, initial, format1 } = archived;
  const bytes = await store.archive.read(key);
  const oldBytes = bytes || !format1 ? undefined : await store.cache.read(format1.key);
  let state = initial;
  try {
    if (bytes) return codec.parse(JSON.parse(gunzipSync(bytes).toString()));
    const oldValue = oldBytes && unpackSnapshot(oldBytes)?.value;
    const old = oldValue && format1?.pick(oldValue);
    if (old) state = codec.decode(codec.encode(old as State));
  } catch {
    log.warn({ key }, "learned state is damaged, and will be learned again");
  }
  if (state !== initial) await writeState(archived, store, state);
  return state;
}

export async function writeState<State>(
  { key, codec }: ArchivedState<State>,
  store: Store,
  state: State,
): Promise<void> {
  await store.archive.write(key, gzipSync(JSON.stringify(codec.encode(state))), NEVER_MS);
}

/** Returns the state as it was before. While the store fails, nothing is learned and nothing is overwritten. */
export async function updateState<State>(
  archived: ArchivedState<State>,
  parts: { store: Store; log: Log },
  update: (state: State) => State,
): Promise<State> {
  const warn = (error: unknown): undefined =>
    void parts.log.warn({ key: archived.key, cause: messageOf(error) }, "the store failed; nothing is learned");
  const before = await readState(archived, parts).catch(warn);
  if (before === undefined) return archived.initial;
  const after = update(before);
  if (after !== before) await writeState(archived, parts.store, after).catch(warn);
  return before;
}
