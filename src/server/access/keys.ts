import { createHash, randomBytes } from "node:crypto";
import { UsageError } from "../../base/errors.js";
import type { Scope } from "../../request/identity.js";
import { type Documents, KEYS } from "../../store/store.js";
import { transact } from "../../store/transact.js";

export interface KeyTerms {
  name: string;
  scopes: readonly Scope[];
  /** Requests a minute. Unset follows the server's setting. */
  rateLimit?: number | undefined;
  expiresAtMs?: number | undefined;
  /** When set, the key works only from pages of these origins. */
  origins?: readonly string[] | undefined;
}

/** As stored. Later releases must read it, so fields may only be added. */
export interface StoredKey extends KeyTerms {
  /** Of the whole key, in hex. A key is 256 random bits, so a slow hash would add nothing. */
  sha256: string;
  createdAtMs: number;
  /** A revoked key stays on record, so that revoking the last one does not open the server. */
  revokedAtMs?: number;
  /** The id of the first key in a line of rotations. Whatever that key owned is this one's. */
  ownerId?: string | undefined;
}

export { KEYS };
export const KEY_PREFIX = "wm_";
// Every node reads the whole list each second.
const MAX_KEYS = 2000;

export function hashOf(key: string): string {
  return createHash("sha256").update(key).digest("hex");
}

/** The id names a key in lists, logs and counters, and gives nothing away. */
export function idOf(sha256: string): string {
  return sha256.slice(0, 12);
}

/** The `Identity.id` of whoever sends the key. */
export function identityOf({ ownerId, sha256 }: Pick<StoredKey, "ownerId" | "sha256">): string {
  return `key:${ownerId ?? idOf(sha256)}`;
}

export function stateOf(key: StoredKey, nowMs: number): "active" | "expired" | "revoked" {
  if (key.revokedAtMs !== undefined) return "revoked";
  return key.expiresAtMs !== undefined && nowMs >= key.expiresAtMs ? "expired" : "active";
}

/** The key itself is returned once and kept nowhere. */
export async function createKey(
  documents: Documents,
  terms: KeyTerms & Pick<StoredKey, "ownerId">,
  nowMs: number,
): Promise<{ id: string; key: string }> {
  const key = KEY_PREFIX + randomBytes(32).toString("base64url");
  const stored: StoredKey = { ...terms, sha256: hashOf(key), createdAtMs: nowMs };
  const id = idOf(stored.sha256);
  const place = { collection: KEYS, id };
  const known = await listKeys(documents);
  const evictable = known.length >= MAX_KEYS ? known.find((other) => stateOf(other, nowMs) !== "active") : undefined;
  if (known.length >= MAX_KEYS && !evictable)
    throw new UsageError(`There are ${MAX_KEYS} active keys. Revoke one first.`);
  const dropped = evictable ? [{ collection: KEYS, id: idOf(evictable.sha256) }] : [];
  await transact(documents, [place, ...dropped], (transaction) => {
    transaction.set(place, stored);
    for (const other of dropped) transaction.set(other, undefined);
  });
  return { id, key };
}

/** Oldest first. */
export async function listKeys(documents: Documents): Promise<StoredKey[]> {
  const stored = await documents.list(KEYS);
  return stored.map(({ value }) => JSON.parse(value) as StoredKey).sort((a, b) => a.createdAtMs - b.createdAtMs);
}

/** Undefined when there is no such key. */
export function revokeKey(documents: Documents, id: string, nowMs: number): Promise<StoredKey | undefined> {
  const place = { collection: KEYS, id };
  return transact(documents, [place], (transaction) => {
    const stored = transaction.get(place) as StoredKey | undefined;
    if (stored) transaction.set(place, { revokedAtMs: nowMs, ...stored });
    return stored;
  });
}

/**
 * Makes a key that owns what `old` does, with its terms and its length of life but for those given.
 * The old one stops working after `overlapMs`. It is ended last, so a failure in between locks nobody out.
 */
export async function rotateKey(
  documents: Documents,
  old: StoredKey,
  { terms, overlapMs }: { terms: Partial<KeyTerms>; overlapMs: number },
  nowMs: number,
): Promise<{ id: string; key: string }> {
  const { name, scopes, rateLimit, origins, expiresAtMs, createdAtMs, ownerId } = old;
  const place = { collection: KEYS, id: idOf(old.sha256) };
  const kept = { name, scopes, rateLimit, origins, expiresAtMs: expiresAtMs && nowMs + expiresAtMs - createdAtMs };
  const made = await createKey(documents, { ...kept, ...terms, ownerId: ownerId ?? place.id }, nowMs);
  await transact(documents, [place], (transaction) => {
    const stored = transaction.get(place) as StoredKey | undefined;
    if (!stored) return;
    const endsAtMs = Math.min(nowMs + overlapMs, stored.expiresAtMs ?? Number.POSITIVE_INFINITY);
    transaction.set(place, overlapMs > 0 ? { ...stored, expiresAtMs: endsAtMs } : { revokedAtMs: nowMs, ...stored });
  });
  return made;
}
