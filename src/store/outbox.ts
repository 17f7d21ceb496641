import type { Alert } from "../../gen/worldmon/alerts/v1/alert_pb.js";
import type { StoredChannel } from "./alerts.js";
import type { LeaseClaim } from "./history.js";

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

/** `error` is shown to the watchlist's owner, so it must hold no secret. */
export type AttemptOutcome =
  { state: "delivered" } | { state: "pending"; error: string; retryAtMs: number } | { state: "failed"; error: string };

/** The messages that wait to be sent. They are added with their alerts, by `AlertWriter.raise`. */
export interface Outbox {
  /** The ids of the channels that have a delivery due, longest waiting first. It writes nothing. */
  dueChannels(nowMs: number): Promise<string[]>;
  /** Begins an attempt at a channel's due deliveries, oldest first. One that is never settled is due again at `retryAtMs`. */
  take(
    channelId: string,
    options: { nowMs: number; retryAtMs: number; limit: number },
    lease?: LeaseClaim,
  ): Promise<Outgoing[]>;
  /** Records how an attempt went. A delivery that is no longer pending is left as it is. */
  settle(id: string, outcome: AttemptOutcome, lease?: LeaseClaim): Promise<void>;
}
