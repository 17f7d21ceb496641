import type { EventHistory } from "../store/history.js";

/** Tells listeners when the change log grows. It polls while there are any, since other processes write to it too. */
export class ChangeListeners {
  readonly #listeners = new Set<() => void>();
  #ticker: NodeJS.Timeout | undefined;
  #lastSequence: number | undefined;

  constructor(
    private readonly events: EventHistory | undefined,
    private readonly everyMs: number,
  ) {}

  add(listener: () => void): () => void {
    this.#listeners.add(listener);
    this.#ticker ??= setInterval(() => this.check(), this.everyMs).unref();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.close();
    };
  }

  check(): void {
    if (this.#listeners.size === 0) return;
    this.events?.lastSequence().then(
      (sequence) => {
        if (sequence === this.#lastSequence) return;
        this.#lastSequence = sequence;
        for (const listener of [...this.#listeners]) listener();
      },
      // The next check finds whatever a failed one missed.
      () => undefined,
    );
  }

  close(): void {
    this.#listeners.clear();
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }
}
