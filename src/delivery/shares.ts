import { LRUCache } from "lru-cache";
import { MINUTE_MS } from "../base/time.js";
import type { DueChannel } from "../store/outbox.js";
import type { Outcome } from "../upstream/receivers/outcome.js";

/** At once, to a webhook that answers. Any other channel gets one, so a hanging receiver holds one socket. */
const MAX_PER_WEBHOOK = 8;
/** Over all channels, as they share one mail server. */
const MAX_MAILS = 3;
/** With this many under way, only the channels that answer are given more. */
const MAX_ATTEMPTS = 2000;
/** A Retry-After holds back a channel's other messages for at most this long, as its address may be corrected. */
const MAX_PAUSE_MS = 5 * MINUTE_MS;

/** How many attempts each channel may begin, so that no receiver is flooded and none holds up another. */
export class Shares {
  readonly #underWay = new Map<string, number>();
  /** The channels whose last attempt got an answer. */
  readonly #answering = new LRUCache<string, { atMs: number; pauseMs: number }>({ max: 10_000 });
  #all = 0;
  #mails = 0;

  /** The channels that have room, with those that answer first. */
  allot(due: Iterable<DueChannel>, nowMs: number): Map<string, number> {
    const limits = new Map<string, number>();
    let [all, mails] = [this.#all, this.#mails];
    const answers = ({ id }: DueChannel): number => Number(this.#answering.has(id));
    for (const { id, type } of [...due].sort((a, b) => answers(b) - answers(a))) {
      const answer = this.#answering.get(id);
      const isPaused = answer && nowMs >= answer.atMs && nowMs < answer.atMs + answer.pauseMs;
      if (isPaused || (!answer && all >= MAX_ATTEMPTS) || (type === "email" && mails >= MAX_MAILS)) continue;
      const room = (answer && type === "webhook" ? MAX_PER_WEBHOOK : 1) - (this.#underWay.get(id) ?? 0);
      if (room <= 0) continue;
      limits.set(id, room);
      all += room;
      if (type === "email") mails += room;
    }
    return limits;
  }

  begin(channel: DueChannel): void {
    this.#count(channel, 1);
  }

  end(channel: DueChannel, { result, retryAfterMs = 0 }: Outcome, nowMs: number): void {
    this.#count(channel, -1);
    const last = this.#answering.get(channel.id);
    const pauseMs = Math.min(retryAfterMs, MAX_PAUSE_MS);
    // An attempt that was already under way does not lift a pause.
    if (last && nowMs >= last.atMs && last.atMs + last.pauseMs > nowMs + pauseMs) return;
    if (result === "delivered" || result === "rejected") this.#answering.set(channel.id, { atMs: nowMs, pauseMs });
    else this.#answering.delete(channel.id);
  }

  #count({ id, type }: DueChannel, change: number): void {
    const count = (this.#underWay.get(id) ?? 0) + change;
    if (count > 0) this.#underWay.set(id, count);
    else this.#underWay.delete(id);
    this.#all += change;
    if (type === "email") this.#mails += change;
  }
}
