import type { z } from "zod";
import type { Setting, Settings } from "../base/settings.js";
import type { QuotaOwner } from "../upstream/quota.js";
import type { ReadReply, UpstreamRequest } from "../upstream/request.js";
import type { ArchivedState } from "./archived-state.js";
import type { EmptyRule } from "./empty-rule.js";
import type { Plausible } from "./plausible.js";

/** All that an adapter may touch. */
export interface FeedIo<Value = unknown> {
  readonly nowMs: number;
  readonly settings: Settings;
  /** The last good value, for feeds that build on it. It is frozen. */
  readonly previous: Value | undefined;
  fetch<Result>(request: UpstreamRequest, read: ReadReply<Result>): Promise<Result>;
  json<Result>(request: UpstreamRequest, schema: z.ZodType<Result>): Promise<Result>;
  /** For a feed that is one file. It asks conditionally, and gives the last load again when the file has not changed. */
  fetchIfChanged(request: UpstreamRequest, read: ReadReply<Loaded<Value>>): Promise<Loaded<Value>>;
  /** Changes state that is learned over many loads, and returns it as it was before. */
  updateState<State>(archived: ArchivedState<State>, update: (state: State) => State): Promise<State>;
}

export interface Loaded<Value> {
  /** Plain data: objects, arrays, messages, Maps, bigints and typed arrays. It is frozen and stored. */
  value: Value;
  /** Records understood, whether they were kept or left out on purpose. */
  read: number;
  /** Records not understood. When they outnumber the rest, the load fails. */
  dropped?: number;
  /** The time of the newest record. */
  dataAtMs?: number;
  /** Shown in `sources`: coverage, or what the data is. */
  note?: string;
  /** What is missing from the value. It makes the source PARTIAL. */
  partial?: string;
  /** Set by `fetchIfChanged`: the headers with which to ask again. */
  conditions?: UpstreamRequest["headers"];
}

/** Something that is fetched and kept, under a normalised key that callers share. */
export interface Feed<Key, Value> extends Omit<QuotaOwner, "account"> {
  readonly kind: "feed";
  /** Raise it when the shape of the value changes, so that stored copies are not misread. New proto fields need none. */
  readonly revision?: number;
  /** Settings without which the feed is NOT_CONFIGURED. */
  readonly needs?: readonly Setting[];
  /** A look-up is keyed by a caller's own query. It has its own share of the cache, and no background refresh. */
  readonly lookup?: boolean;
  /** True for the keys of a shared feed that only some callers ask for, such as old periods. They are kept as look-ups. */
  isLookupKey?(key: Key, nowMs: number): boolean;
  /** The values take long to fetch again, so they go to the store's archive. Callers must not choose the keys. */
  readonly archived?: boolean;
  /** The value is mostly typed arrays, so it takes no more room in memory than on disk. */
  readonly compact?: boolean;
  /** How long after its fetch a copy may still be served as STALE. Default 30 days, or its freshness if longer. */
  readonly keepForMs?: number;
  /** The least wait after a failure, for providers with tiny quotas. Default 10 s, doubling. */
  readonly retryAfterMs?: number;
  /** How long a request waits when there is no copy. Default 10 s. */
  readonly waitMs?: number;
  /** How long a copy fetched at `fetchedAtMs` is FRESH. A feed in use is refreshed after nine tenths of this. */
  freshForMs(key: Key, fetchedAtMs: number, settings: Settings): number;
  /**
   * The greatest age that `dataAtMs` can have at a fetch while the provider is working, closed markets and holidays
   * included. Past it the source is STALE, and the feed FROZEN. Undefined for a key that may be any age, such as a past period.
   */
  maxContentAgeMs?(key: Key, fetchedAtMs: number, value: Value): number | undefined;
  /** Set it where an empty reply can only mean an outage. */
  readonly outageIfEmpty?: EmptyRule<Key, Value>;
  /** Names the key in a note, when a reply reads several and one fails. */
  label?(key: Key): string;
  /** The doctor reports a reply to the probe that is outside this. */
  readonly plausible: Plausible<Value>;
  /** A typical key that has records. The doctor, `--warm` and the fault suite load it. */
  probe(nowMs: number): Key;
  load(key: Key, io: FeedIo<Value>): Promise<Loaded<Value>>;
}

export type AnyFeed = Feed<unknown, unknown>;

/** A key is JSON, with its properties always in one order; `null` suits a feed that has only one. */
export function defineFeed<Key, Value>(feed: Omit<Feed<Key, Value>, "kind">): Feed<Key, Value> {
  return { kind: "feed", ...feed };
}
