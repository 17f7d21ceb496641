import { type core, WorldmonError } from "../../client/src/index.js";

export interface Loaded {
  sources: readonly core.Source[];
}

/** The last good data stays beside a later error, so that it can be shown as old. */
export interface Polled<Data> {
  data?: Data | undefined;
  error?: WorldmonError | undefined;
}

const SOON_MS = 2000;
/** After this long with nothing to show, a view says so, and goes on waiting. */
const PATIENCE_MS = 20_000;

export function asError(error: unknown): WorldmonError {
  return error instanceof WorldmonError ? error : new WorldmonError("network", String(error));
}

/** Keeps one view current. A browser has only six connections to a host, so views poll and hold none. */
export class Poller<Data> {
  state: Polled<Data> = {};
  #timer: number | undefined;
  #patience: number | undefined;
  #isOverdue = false;
  #hurriedMs: number | undefined;
  #running: AbortController | undefined;

  constructor(
    private readonly everyMs: number,
    private readonly load: (signal: AbortSignal, last: Data | undefined) => Promise<Data>,
    private readonly show: (state: Polled<Data>) => void,
  ) {}

  /** Forgets what was loaded, as the question has changed. */
  restart(): void {
    this.stop();
    this.#running = new AbortController();
    this.#isOverdue = false;
    this.#patience = window.setTimeout(() => {
      this.#isOverdue = true;
      this.#set(this.state);
    }, PATIENCE_MS);
    const { signal } = this.#running;
    this.#set({});
    void this.#poll(signal);
  }

  /** Brings the next poll forward, as the answer is known to have changed. What was loaded stays meanwhile. */
  hurry(withinMs = SOON_MS): void {
    if (this.#hurriedMs !== undefined) return;
    this.#hurriedMs = withinMs;
    if (this.#timer !== undefined && this.#running) this.#pollAfter(withinMs, this.#running.signal);
  }

  stop(): void {
    this.#running?.abort();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    clearTimeout(this.#patience);
  }

  async #poll(signal: AbortSignal): Promise<void> {
    const { data } = this.state;
    this.#hurriedMs = undefined;
    const state: Polled<Data> = await this.load(signal, data).then(
      (loaded) => ({ data: loaded }),
      (error: unknown) => ({ data, error: asError(error) }),
    );
    if (signal.aborted) return;
    if (state.data || state.error?.code !== "warming_up") clearTimeout(this.#patience);
    this.#set(state);
    if (signal.aborted) return;
    this.#pollAfter(this.#hurriedMs ?? (state.error?.code === "warming_up" ? SOON_MS : this.everyMs), signal);
  }

  #pollAfter(waitMs: number, signal: AbortSignal): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(async () => {
      this.#timer = undefined;
      await untilVisible();
      if (!signal.aborted) await this.#poll(signal);
    }, waitMs);
  }

  #set(state: Polled<Data>): void {
    const isWaiting = !state.data && (!state.error || state.error.code === "warming_up");
    const cause = state.error?.message ?? `There was no reply in ${PATIENCE_MS / 1000} s.`;
    this.state = isWaiting && this.#isOverdue ? { error: new WorldmonError("upstream_unavailable", cause) } : state;
    this.show(this.state);
  }
}

/** A tab that nobody looks at must not keep providers busy. */
export async function untilVisible(): Promise<void> {
  if (document.hidden) await new Promise((done) => document.addEventListener("visibilitychange", done, { once: true }));
}
