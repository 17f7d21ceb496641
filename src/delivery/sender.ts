import { setMaxListeners } from "node:events";
import { messageOf } from "../base/errors.js";
import type { Log } from "../base/log.js";
import { SECOND_MS } from "../base/time.js";
import type { Timing } from "../base/timing.js";
import { endOfTurn, waitAtMost } from "../base/waiting.js";
import type { ChannelType } from "../store/alerts.js";
import type { DueChannel, Outbox, Outgoing, Settlement } from "../store/outbox.js";
import type { Outcome } from "../upstream/receivers/outcome.js";
import { type AttemptParts, attempt } from "./attempt.js";
import { settlementOf } from "./retries.js";
import { Shares } from "./shares.js";

export interface AttemptCount {
  channel: ChannelType;
  outcome: Outcome["result"];
  isGivenUp: boolean;
}

export interface SenderParts extends AttemptParts {
  readonly outbox: Outbox;
  readonly timing: Timing;
  readonly log: Log;
  count(attempt: AttemptCount): void;
}

const DEADLINE_MS = 15 * SECOND_MS;
/** No other process takes a delivery for this long. If this one dies, that is when it is sent again. */
const CLAIM_MS = DEADLINE_MS + 5 * SECOND_MS;
const PAUSE_AFTER_ERROR_MS = 2 * SECOND_MS;
const STOP_WAIT_MS = SECOND_MS;

/** Sends what is due in the outbox. It waits for the store, and never for a receiver. */
export class Sender {
  readonly #shares = new Shares();
  readonly #attempts = new Set<Promise<void>>();
  /** Kept until the store has them, so that a failed write does not send a message twice. */
  readonly #settlements: Settlement[] = [];
  readonly #interruption = new AbortController();
  #due = new Map<string, DueChannel>();
  #needsPoll = false;
  #working: Promise<void> | undefined;
  #pausedUntil = 0;
  #isStopped = false;

  constructor(private readonly parts: SenderParts) {
    setMaxListeners(0, this.#interruption.signal);
  }

  /** Looks for what has fallen due. */
  poll(): void {
    this.#needsPoll = true;
    this.#wake();
  }

  /** Resolves when nothing is under way. */
  async idle(): Promise<void> {
    while (this.#working || this.#attempts.size > 0) await Promise.all([this.#working, ...this.#attempts]);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await waitAtMost(this.idle(), STOP_WAIT_MS);
    this.#interruption.abort();
    this.#pausedUntil = 0;
    this.#wake();
    await this.idle();
  }

  #wake(): void {
    if (performance.now() >= this.#pausedUntil) this.#working ??= this.#work();
  }

  async #work(): Promise<void> {
    const { outbox, log } = this.parts;
    try {
      do {
        // Attempts that end together share one transaction.
        await endOfTurn();
        const { length } = this.#settlements;
        if (length > 0) await outbox.settle(this.#settlements.slice());
        this.#settlements.splice(0, length);
        if (!this.#isStopped) await this.#beginDue();
      } while (this.#settlements.length > 0 || (this.#needsPoll && !this.#isStopped));
    } catch (error) {
      this.#pausedUntil = performance.now() + PAUSE_AFTER_ERROR_MS;
      log.warn({ cause: messageOf(error) }, "the outbox failed");
    }
    this.#working = undefined;
  }

  async #beginDue(): Promise<void> {
    const { outbox, clock } = this.parts;
    if (this.#needsPoll) {
      this.#needsPoll = false;
      this.#due = new Map((await outbox.dueChannels(clock.now())).map((channel) => [channel.id, channel]));
    }
    const limits = this.#shares.allot(this.#due.values(), clock.now());
    if (limits.size === 0) return;
    for (const outgoing of await outbox.take(limits, CLAIM_MS)) {
      const { id } = outgoing.channel;
      limits.set(id, (limits.get(id) as number) - 1);
      const running: Promise<void> = this.#attempt(outgoing).finally(() => this.#attempts.delete(running));
      this.#attempts.add(running);
    }
    for (const [id, unused] of limits) if (unused > 0) this.#due.delete(id);
  }

  async #attempt(outgoing: Outgoing): Promise<void> {
    const { clock, timing, log, count } = this.parts;
    const { id, channel } = outgoing;
    const names = { delivery: id, channel: channel.id };
    this.#shares.begin(channel);
    const deadlineMs = Math.min(DEADLINE_MS, timing.maxDeadlineMs);
    const outcome = await attempt(outgoing, this.parts, deadlineMs, this.#interruption.signal).catch(
      (error: unknown): Outcome => {
        // Not the message, which could quote the address.
        const stack = (error as Error).stack?.match(/^ {4}at .*/gm);
        log.error({ ...names, stack }, "a message could not be made");
        return { result: "refused", cause: "this server could not make the message" };
      },
    );
    this.#shares.end(channel, outcome, clock.now());
    const settlement = settlementOf(outgoing, outcome, clock.now());
    const isGivenUp = settlement.state === "failed";
    if (isGivenUp) log.warn({ ...names, cause: outcome.cause }, "a delivery was given up");
    count({ channel: channel.type, outcome: outcome.result, isGivenUp });
    this.#settlements.push(settlement);
    this.#wake();
  }
}
