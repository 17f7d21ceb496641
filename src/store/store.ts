import type { History } from "./history.js";

/** Look-ups have their own share of the cache, so that callers' queries cannot evict the feeds that all share. */
export type CacheShare = "shared" | "lookup";

export interface Counter {
  key: string;
  limit: number;
  expiresAtMs: number;
  /** Lowers the limit by another counter's count, divided by `divisor`. */
  reserve?: { key: string; divisor: number };
}

export interface Usage {
  allowed: boolean;
  remaining: number;
  /** Until the oldest use leaves the window. */
  resetSeconds: number;
}

/** The collection of API keys. */
export const KEYS = "keys";
/** The collection of what a server makes for itself on first opening a store. */
export const SERVER_KEYS = "secrets";

export interface DocumentKey {
  collection: string;
  id: string;
}

export interface StoredDocument extends DocumentKey {
  /** JSON text. */
  value: string;
  /** Rises with each write; 0 stands for a document that does not exist. */
  version: number;
  expiresAtMs?: number;
}

export interface DocumentChange extends DocumentKey {
  /** The version that was read. */
  version: number;
  /** Undefined deletes the document. */
  value: string | undefined;
  expiresAtMs?: number;
}

/** Provider data that can be fetched again. Each share is bounded in bytes, and its oldest entries are evicted. */
export interface Cache {
  read(key: string): Promise<Uint8Array | undefined>;
  write(key: string, bytes: Uint8Array, share: CacheShare, expiresAtMs: number): Promise<void>;
}

/**
 * Bytes that cannot be fetched again soon. Nothing is evicted, so callers must not be able to choose the keys.
 * A write over an expired value sets that value aside, and it is read again if the clock turns out to have been ahead.
 */
export interface Archive {
  read(key: string): Promise<Uint8Array | undefined>;
  write(key: string, bytes: Uint8Array, expiresAtMs: number): Promise<void>;
  /** What has not expired, in any order. */
  list(): Promise<{ key: string; expiresAtMs: number }[]>;
}

/** Quotas, token budgets and the waits that providers ask for. */
export interface Counters {
  /** Adds `cost` to every counter, unless one would pass its limit: then it adds to none and returns that one. */
  spend(counters: readonly Counter[], cost: number): Promise<Counter | undefined>;
  spent(key: string): Promise<number>;
  /** Those that have not expired, in any order. */
  list(): Promise<{ key: string; spent: number; expiresAtMs: number }[]>;
  /** Remembers that `name` must wait until a time. An earlier time never shortens the wait. It lasts a week at most. */
  holdUntil(name: string, untilMs: number): Promise<void>;
  heldUntil(name: string): Promise<number | undefined>;
}

export interface Leases {
  /** Takes or renews a lease. False while another holder has it. */
  take(name: string, holder: string, forMs: number): Promise<boolean>;
  /** Never throws, as a lease that cannot be released lapses. */
  release(name: string, holder: string): Promise<void>;
}

export interface RateLimits {
  /**
   * Counts one use, unless `name` has had `limit` in the last minute. It never fails: without Redis, and while it is
   * unreachable, each process counts for itself in memory.
   */
  count(name: string, limit: number): Usage | Promise<Usage>;
}

/** What users stored: never evicted, and on disk before `commit` resolves. */
export interface Documents {
  read(keys: readonly DocumentKey[]): Promise<(StoredDocument | undefined)[]>;
  /** One collection, or all of them, as of one moment, ordered by collection and id. */
  list(collection?: string): Promise<StoredDocument[]>;
  /** The first of a collection that come after an id, in the same order. */
  listAfter(collection: string, id: string, limit: number): Promise<StoredDocument[]>;
  count(collection: string): Promise<number>;
  /** Applies every change, or none and returns false when a document is no longer at the version that was read. */
  commit(changes: readonly DocumentChange[]): Promise<boolean>;
}

/** All that outlives a process. Each method is atomic, also between processes, and fails only with a StoreError. */
export interface Store {
  readonly cache: Cache;
  /** Set when nodes share the rest but not `cache`. It is for the few entries that all of them must see. */
  readonly sharedCache?: Cache | undefined;
  readonly archive: Archive;
  readonly counters: Counters;
  readonly leases: Leases;
  readonly rateLimits: RateLimits;
  readonly documents: Documents;
  /** Undefined with Redis alone. */
  readonly history?: History;

  /** True for a store that nodes on other machines use too. Processes can also share a data directory. */
  readonly isShared: boolean;
  /** What keeps a shared store, for messages. */
  readonly server?: "Redis" | "PostgreSQL";
  /** True while a store on another machine cannot be reached. */
  isUnreachable(): boolean;
  /** Rejects, with the cause, while the store cannot be written. */
  check(): Promise<void>;
  close(): Promise<void>;
}

export const sharedCacheOf = ({ sharedCache, cache }: Store): Cache => sharedCache ?? cache;

/** What stays out of PostgreSQL. */
export type CacheStore = Pick<Store, "cache" | "rateLimits" | "isShared" | "close">;

export const CACHE_BYTES: Readonly<Record<CacheShare, number>> = { shared: 512 * 2 ** 20, lookup: 64 * 2 ** 20 };
