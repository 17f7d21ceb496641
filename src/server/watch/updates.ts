import { accountOf } from "../../api/caller.js";
import type { Operation } from "../../api/operation.js";
import { groupBy } from "../../base/maps.js";
import { MINUTE_MS } from "../../base/time.js";
import type { FairQueue } from "../access/fair-queue.js";
import { errorEvent } from "./events.js";
import { drained, sendIfChanged, type Topic, type TopicParts, type Watcher } from "./topic.js";

/** Keeps one topic's watchers up to date. Each of their accounts queues for the evaluation, and the first in line pays. */
export class Updates {
  readonly #queued = new Set<string>();
  readonly #refusedUntilMs = new WeakMap<Watcher, number>();

  constructor(
    private readonly parts: TopicParts,
    private readonly queue: FairQueue,
    private readonly operation: Operation,
    private readonly topic: Topic,
  ) {}

  async queueIfDue(): Promise<void> {
    const id = await this.topic.currentId();
    const nowMs = this.parts.clock.now();
    const due = [...this.topic.watchers].filter(
      (watcher) => (!id || watcher.lastId !== id) && (this.#refusedUntilMs.get(watcher) ?? 0) <= nowMs,
    );
    for (const [account, watchers] of groupBy(due, ({ caller }) => accountOf(caller))) {
      if (this.#queued.has(account)) continue;
      this.#queued.add(account);
      void this.queue.run(account, () => this.#update(watchers)).finally(() => this.#queued.delete(account));
    }
  }

  async #update(queued: readonly Watcher[]): Promise<void> {
    const { topic, operation, parts } = this;
    const present = (): Watcher[] => queued.filter((watcher) => topic.watchers.has(watcher));
    const [payer] = present();
    if (!payer) return;
    const { caller } = payer;
    try {
      const id = await topic.currentId();
      if (id && present().every(({ lastId }) => lastId === id)) return;
      const event = (await topic.kept()) ?? (await topic.evaluate(caller, () => caller.authorizeUpdate?.(operation)));
      for (const watcher of present()) sendIfChanged(watcher, event);
      // Holding the turn bounds the memory that a caller's unread events can take.
      await drained(payer);
    } catch (cause) {
      // Silence would pass for "no change".
      const error = parts.pipeline.toPublicError(cause);
      for (const watcher of present()) {
        this.#refusedUntilMs.set(watcher, parts.clock.now() + (error.retryAfterMs ?? MINUTE_MS));
        sendIfChanged(watcher, errorEvent(error));
      }
    }
  }
}
