import type { Alert } from "../../gen/worldmon/alerts/v1/alert_pb.js";
import type { Site, Watchlist } from "../../gen/worldmon/alerts/v1/watchlist_pb.js";
import type { LeaseClaim } from "./history.js";

export type ChannelType = "webhook" | "slack" | "email";

/** Stored as JSON, so fields may only be added. */
export interface StoredChannel {
  id: string;
  type: ChannelType;
  /** A URL, or an email address. Slack's is a secret. */
  address: string;
  /** Whether a burst is sent as a digest. */
  digest: boolean;
  /** A webhook's: `whsec_` and base64. */
  secret?: string | undefined;
  /** After a rotation, messages are signed with this one too. */
  previousSecret?: { secret: string; untilMs: number } | undefined;
}

export interface StoredWatchlist {
  /** An `Identity.id`. */
  owner: string;
  /** Without its sites and channels, so it holds no secret. */
  watchlist: Watchlist;
  channels: StoredChannel[];
  /** The end of the change log when it was made. */
  afterSequence: number;
  /** In all of its sites. */
  vertices: number;
  /** Changes only when its sites do. */
  sitesHash: string;
}

/** A site, with the place that its name meant when it was saved. */
export interface StoredSite {
  site: Site;
  placeId?: string | undefined;
}

export interface StoredAlert {
  /** With its deliveries. */
  alert: Alert;
  /** Rises in order of raising. */
  sequence: number;
}

/** What a watchlist remembers of one event, condition or kind, so that it does not alert twice. */
export interface AlertState {
  watchlistId: string;
  subject: string;
  /** JSON. */
  state: string;
}

/** A write that was done, under the hash of its idempotency key. */
export interface Receipt {
  owner: string;
  keyHash: string;
  requestHash: string;
  /** JSON that names what was written. It never holds a secret. */
  result: string;
}

export interface NewDelivery {
  id: string;
  watchlistId: string;
  channel: Pick<StoredChannel, "id" | "type">;
  isDigest: boolean;
  dueAtMs: number;
}

export interface AlertReader {
  /** Undefined when it is another owner's, too. */
  watchlist(owner: string, id: string): Promise<StoredWatchlist | undefined>;
  /** Oldest first, then by id. */
  watchlistsOf(owner: string): Promise<StoredWatchlist[]>;
  /** Everyone's, for matching. */
  allWatchlists(): Promise<StoredWatchlist[]>;
  sitesOf(watchlistId: string): Promise<StoredSite[]>;
  alert(owner: string, id: string): Promise<Alert | undefined>;
  /** Newest first. */
  alertsOf(
    owner: string,
    query: { watchlistId?: string | undefined; beforeSequence?: number | undefined; limit: number },
  ): Promise<StoredAlert[]>;
  /** What any watchlist remembers of these subjects. */
  states(subjects: readonly string[]): Promise<AlertState[]>;
  /** The last change that was matched. */
  matchedSequence(): Promise<number>;
  receipt(owner: string, keyHash: string, sinceMs: number): Promise<Receipt | undefined>;
}

/** One transaction. Writers take turns, so what it reads stays true until it ends. */
export interface AlertWriter extends AlertReader {
  readonly nowMs: number;
  /** The end of the change log. */
  readonly lastSequence: number;
  /** Adds or replaces it, and its sites when they are given. Pending deliveries to a removed channel are cancelled. */
  save(watchlist: StoredWatchlist, sites?: readonly StoredSite[]): Promise<void>;
  /** With its alerts and deliveries. */
  remove(watchlistId: string): Promise<void>;
  /** Gives one owner's watchlists and alerts to another. Resolves to the number of watchlists. */
  transfer(from: string, to: string): Promise<number>;
  /** An alert whose id is taken is left out. Resolves to those that were added. */
  raise(owner: string, alerts: readonly Alert[]): Promise<Alert[]>;
  /** Puts alerts in the outbox, as a new delivery or in an open digest. */
  enqueue(delivery: NewDelivery | { id: string }, alertIds: readonly string[]): Promise<void>;
  /** How many deliveries a channel was given since a time, and its newest digest if no attempt has begun on it. */
  recentDeliveries(
    watchlistId: string,
    channelId: string,
    sinceMs: number,
  ): Promise<{ count: number; openDigest?: { id: string; size: number } | undefined }>;
  saveStates(states: readonly AlertState[]): Promise<void>;
  removeStates(watchlistId: string, subjects: readonly string[]): Promise<void>;
  setMatchedSequence(sequence: number): Promise<void>;
  /** Also removes everyone's receipts from before `expiredBeforeMs`. */
  saveReceipt(receipt: Receipt, expiredBeforeMs: number): Promise<void>;
}

/** Watchlists and their alerts. They share the history's database, so that an alert commits with its place in the log. */
export interface AlertStore extends AlertReader {
  /** All or nothing, and on disk before it resolves. `work` must use no other part of the history. */
  write<Result>(work: (writer: AlertWriter) => Promise<Result>, lease?: LeaseClaim): Promise<Result>;
}

/** The subject under which an event is remembered. It is forgotten when the event is removed from the history. */
export const eventSubject = (eventId: string): string => `event:${eventId}`;
