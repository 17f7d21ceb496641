/** Look-ups have their own share of the cache, so that callers' queries cannot evict the feeds that all share. */
export type CacheShare = "shared" | "lookup";

export interface Counter {
  key: string;
  limit: number;
  expiresAtMs: number;
}

export interface Usage {
  allowed: boolean;
  remaining: number;
  /** Until the oldest use leaves the window. */
  resetSeconds: number;
}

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

/** All that outlives a process. Each method is atomic, also between processes. */
export interface Store {
  /** Evictable and bounded in bytes: provider data that can be fetched again. */
  readCache(key: string): Promise<Uint8Array | undefined>;
  writeCache(key: string, bytes: Uint8Array, share: CacheShare, expiresAtMs: number): Promise<void>;

  /** Adds `cost` to every counter, unless one would pass its limit: then it adds to none and returns that one. */
  spend(counters: readonly Counter[], cost: number): Promise<Counter | undefined>;
  spent(key: string): Promise<number>;

  /**
   * Counts one use, unless `name` has had `limit` in the last minute. It never fails: with SQLite, and while Redis is
   * away, each process counts for itself in memory.
   */
  countUse(name: string, limit: number): Usage | Promise<Usage>;

  /** Takes or renews a lease. False while another holder has it. It throws while the store is away. */
  takeLease(name: string, holder: string, forMs: number): Promise<boolean>;
  releaseLease(name: string, holder: string): Promise<void>;

  /** Remembers that `name` must wait until a time. An earlier time never shortens the wait. */
  holdUntil(name: string, untilMs: number): Promise<void>;
  heldUntil(name: string): Promise<number | undefined>;

  /** Documents are what users stored: never evicted, and on disk before `commit` resolves. */
  readDocuments(keys: readonly DocumentKey[]): Promise<(StoredDocument | undefined)[]>;
  /** One collection, or all of them, as of one moment, ordered by collection and id. */
  listDocuments(collection?: string): Promise<StoredDocument[]>;
  countDocuments(collection: string): Promise<number>;
  /** Applies every change, or none and returns false when a document is no longer at the version that was read. */
  commit(changes: readonly DocumentChange[]): Promise<boolean>;

  /** Other nodes use it too. */
  readonly isShared: boolean;
  /** True while a store on another machine cannot be reached. */
  isUnreachable(): boolean;
  close(): Promise<void>;
}

export type DocumentOperations = Pick<Store, "readDocuments" | "listDocuments" | "countDocuments" | "commit">;

export const CACHE_BYTES: Readonly<Record<CacheShare, number>> = { shared: 512 * 2 ** 20, lookup: 64 * 2 ** 20 };
