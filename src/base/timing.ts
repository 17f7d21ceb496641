import { SECOND_MS } from "./time.js";

/** How long things wait in real time. Tests shorten these; nothing else changes them. */
export interface Timing {
  /** How long a request waits for data that is not cached. */
  coldWaitMs: number;
  /** How long into a refresh requests wait for it, before they use the stale snapshot. */
  refreshWaitMs: number;
  /** An upper bound on every endpoint's own deadline. */
  maxDeadlineMs: number;
  retryDelayMs: number;
  /** How long a client may take over its headers, and again over its body. */
  slowClientMs: number;
  /** How often watched queries are checked for changes. */
  watchTickMs: number;
  /** How long the list of API keys is used before it is read again. */
  keysKeptMs: number;
  /** How long Redis or PostgreSQL may be silent before it counts as unreachable. */
  redisSilenceMs: number;
  /** Whether calls keep their endpoint's minimum interval. */
  paced: boolean;
  /** Whether feeds in use are refreshed, and long-lived connections opened, without a request asking. */
  background: boolean;
}

export const defaultTiming: Readonly<Timing> = {
  coldWaitMs: 10 * SECOND_MS,
  refreshWaitMs: 2 * SECOND_MS,
  maxDeadlineMs: Number.POSITIVE_INFINITY,
  retryDelayMs: 500,
  slowClientMs: 5 * SECOND_MS,
  watchTickMs: SECOND_MS,
  keysKeptMs: SECOND_MS,
  redisSilenceMs: 3 * SECOND_MS,
  paced: true,
  background: true,
};
