import type { Alert } from "../../gen/worldmon/alerts/v1/alert_pb.js";
import type { ChannelType, StoredChannel } from "./alerts.js";

export type DueChannel = Pick<StoredChannel, "id" | "type">;

/** A delivery whose attempt has begun. */
export interface Outgoing {
  /** The same on every attempt. */
  id: string;
  /** As it is now, so a corrected address or a new secret applies to retries too. */
  channel: StoredChannel;
  /** Oldest first, without `deliveries`. Only a digest has more than one. They never change after the first attempt. */
  alerts: Alert[];
  isDigest: boolean;
  createdAtMs: number;
  /** This one included. */
  attempts: number;
}

/** Stored as JSON, so fields may only be added. The watchlist's owner sees it, so it must hold no secret. */
export interface StoredAttempt {
  /** When it ended. */
  atMs: number;
  status?: number | undefined;
  /** Empty when it was delivered. */
  error: string;
}

/** How an attempt went, and what becomes of its delivery. */
export type Settlement = { id: string; attempt: StoredAttempt } & (
  | { state: "delivered" | "failed" }
  | { state: "pending"; retryAtMs: number }
);

/** The messages that wait to be sent. They are added with their alerts, by `AlertWriter.enqueue`. */
export interface Outbox {
  /** The channels that have a delivery due, longest waiting first. It writes nothing. */
  dueChannels(nowMs: number): Promise<DueChannel[]>;
  /**
   * Begins an attempt at each channel's due deliveries, oldest first, up to its limit. No other caller is given them
   * for `claimMs`. After that, one that was never settled is due again.
   */
  take(limits: ReadonlyMap<string, number>, claimMs: number): Promise<Outgoing[]>;
  /** A delivery that is no longer pending is left as it is. */
  settle(settlements: readonly Settlement[]): Promise<void>;
  /** For each type of channel that has pending deliveries: how many, and when the oldest was made. */
  depths(): Promise<{ type: ChannelType; count: number; oldestAtMs: number }[]>;
}
