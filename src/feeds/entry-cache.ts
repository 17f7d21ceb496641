import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Clock } from "../base/clock.js";
import { messageOf } from "../base/errors.js";
import type { Log } from "../base/log.js";
import type { Settings } from "../base/settings.js";
import type { CacheShare, Store } from "../store/store.js";
import { type Entry, expiresAtMs, freshForMs, isFutureDated } from "./entry.js";
import type { AnyFeed } from "./feed.js";
import { fingerprintOf, packSnapshot, type Snapshot, unpackSnapshot } from "./snapshot.js";

const MEMORY_BYTES = { shared: 160 * 2 ** 20, lookup: 24 * 2 ** 20 };
/** A helper reads each snapshot about once, and finds it in the store if it needs it again. */
const HELPER_MEMORY_BYTES = { shared: 24 * 2 ** 20, lookup: 4 * 2 ** 20 };
const ENTRY_BYTES = 1024;
// Objects and their encoded JSON take about this many times the room of their packed form.
const UNPACKED_GROWTH = 4;

/** Where snapshots are kept: in memory, bounded for each cache share, and in the store. A store's failure is only logged. */
export class EntryCache {
  /** Shared entries that were read again since their last fetch. */
  readonly inUse = new Set<Entry>();
  /** Entries with a refresh under way. They outlast eviction, which would otherwise cause a second refresh. */
  readonly refreshing = new Map<string, Entry>();
  readonly #memory: Record<CacheShare, LRUCache<string, Entry>>;

  constructor(
    private readonly parts: { store: Store; clock: Clock; settings: Settings; log: Log; isHelper?: boolean },
  ) {
    const { shared, lookup } = parts.isHelper ? HELPER_MEMORY_BYTES : MEMORY_BYTES;
    this.#memory = {
      shared: new LRUCache({ maxSize: shared, dispose: (entry) => this.inUse.delete(entry) }),
      lookup: new LRUCache({ maxSize: lookup }),
    };
  }

  entryOf(feed: AnyFeed, key: unknown): Entry {
    const text = JSON.stringify(key);
    const shortKey = text.length > 160 ? createHash("sha256").update(text).digest("base64url") : text;
    const name = `feed:${feed.id}:${feed.revision ?? 1}:${shortKey}`;
    const known = this.#memory.shared.get(name) ?? this.#memory.lookup.get(name) ?? this.refreshing.get(name);
    return known ?? this.#remember({ name, feed, key, share: "lookup", memoryBytes: text.length });
  }

  /** The first look in the store. With Redis it is repeated, as another node may store a snapshot at any time. */
  restore(entry: Entry): Promise<void> {
    entry.restored ??= this.#readIfNewer(entry).then(
      () => {
        if (this.parts.store.isShared) entry.restored = undefined;
      },
      (error: unknown) => {
        entry.restored = undefined;
        this.#logFailure(entry, error);
      },
    );
    return entry.restored;
  }

  /** Takes the store's snapshot if it is newer than the entry's, and says whether it was. */
  sync(entry: Entry): Promise<boolean> {
    return this.#readIfNewer(entry).catch((error: unknown) => this.#logFailure(entry, error));
  }

  /** The entry has the snapshot at once; the promise is for the store. */
  save(entry: Entry, snapshot: Snapshot<unknown>): Promise<unknown> {
    const bytes = packSnapshot(snapshot);
    entry.staleFromStore = undefined;
    this.#setSnapshot(entry, snapshot, bytes);
    return this.#write(entry, snapshot, bytes);
  }

  /** `fraction` is of the feed's freshness. */
  isFresh(entry: Entry, fraction = 1, maxAgeMs = Number.POSITIVE_INFINITY): boolean {
    const { snapshot } = entry;
    const nowMs = this.parts.clock.now();
    if (!snapshot || isFutureDated(snapshot.fetchedAtMs, nowMs)) return false;
    const limitMs = Math.min(freshForMs(entry, snapshot, this.parts.settings) * fraction, maxAgeMs);
    return nowMs - snapshot.fetchedAtMs < limitMs;
  }

  isServable(entry: Entry): boolean {
    const { clock, settings } = this.parts;
    return entry.snapshot !== undefined && clock.now() < expiresAtMs(entry, entry.snapshot, settings);
  }

  async #readIfNewer(entry: Entry): Promise<boolean> {
    const { store, clock } = this.parts;
    const archived = entry.feed.archived ? await store.archive.read(entry.name) : undefined;
    // Format 1 kept archived feeds in the cache.
    const bytes = archived ?? (await store.cache.read(entry.name));
    if (!bytes || (entry.fingerprint && entry.fingerprint === fingerprintOf(bytes))) return false;
    const snapshot = unpackSnapshot(bytes);
    if (!snapshot) return false;
    const trustedTime = ({ fetchedAtMs }: Snapshot<unknown>): number =>
      isFutureDated(fetchedAtMs, clock.now()) ? 0 : fetchedAtMs;
    if (entry.snapshot && trustedTime(snapshot) <= trustedTime(entry.snapshot)) return false;
    this.#setSnapshot(entry, snapshot, bytes);
    entry.staleFromStore = this.isFresh(entry) ? undefined : snapshot;
    if (entry.feed.archived && !archived) await this.#write(entry, snapshot, packSnapshot(snapshot));
    return true;
  }

  #write(entry: Entry, snapshot: Snapshot<unknown>, bytes: Uint8Array): Promise<unknown> {
    const { store, settings } = this.parts;
    const untilMs = expiresAtMs(entry, snapshot, settings);
    const written = entry.feed.archived
      ? store.archive.write(entry.name, bytes, untilMs)
      : store.cache.write(entry.name, bytes, entry.share, untilMs);
    return written.catch((error: unknown) => this.#logFailure(entry, error));
  }

  #setSnapshot(entry: Entry, snapshot: Snapshot<unknown>, bytes: Uint8Array): void {
    entry.fingerprint = fingerprintOf(bytes);
    entry.snapshot = snapshot;
    entry.memoryBytes = bytes.length * (entry.feed.compact ? 1 : UNPACKED_GROWTH);
    this.#remember(entry);
  }

  #remember(entry: Entry): Entry {
    const { name, feed, key } = entry;
    // An LRUCache counts an entry's size only when it is new to it. A key can also change its share as it ages.
    this.#memory[entry.share].delete(name);
    entry.share = feed.lookup || feed.isLookupKey?.(key, this.parts.clock.now()) ? "lookup" : "shared";
    const cache = this.#memory[entry.share];
    cache.set(name, entry, { size: Math.min(ENTRY_BYTES + entry.memoryBytes, cache.maxSize / 2) });
    return entry;
  }

  #logFailure(entry: Entry, error: unknown): false {
    this.parts.log.warn({ feed: entry.feed.id, cause: messageOf(error) }, "the store failed; using memory alone");
    return false;
  }
}
