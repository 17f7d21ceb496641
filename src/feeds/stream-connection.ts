import type { Clock } from "../base/clock.js";
import type { Log } from "../base/log.js";
import type { Settings } from "../base/settings.js";
import { isoSecond, MINUTE_MS, SECOND_MS } from "../base/time.js";
import type { Timing } from "../base/timing.js";
import { waitAtMost } from "../base/waiting.js";
import type { Store } from "../store/store.js";
import { Failure } from "../upstream/failure.js";
import type { Secrets } from "../upstream/secrets.js";
import type { OpenSocket, Socket } from "../upstream/socket.js";
import type { AnyStream } from "./stream.js";

export interface StreamParts {
  clock: Clock;
  settings: Settings;
  secrets: Secrets;
  store: Store;
  timing: Timing;
  log: Log;
  openSocket: OpenSocket;
  /** It only reads the snapshots that a server publishes. */
  isHelper?: boolean;
}

/** A longer pause is a break in reception: what happened meanwhile is unknown. */
const BREAK_MS = 2 * MINUTE_MS;
/** A socket can stay open and silent through a provider's outage. */
const IDLE_TIMEOUT_MS = 3 * MINUTE_MS;
/** A connection that lasted this long resets the back-off. */
const STABLE_MS = 10 * MINUTE_MS;
// Reconnecting every minute or two has got addresses blocked for days.
const FIRST_WAIT_MS = 5 * SECOND_MS;
const THROTTLED_WAIT_MS = 5 * MINUTE_MS;
const LONGEST_WAIT_MS = 30 * MINUTE_MS;

/** One stream's socket, with its back-off. It has no timer: `ensureConnected` drives it. */
export class StreamConnection {
  /** Why nothing is arriving. The next item clears it. */
  failure: Failure | undefined;
  retryAtMs = 0;
  lastItem: unknown;
  lastItemAtMs: number | undefined;
  /** Since when items have arrived without a break. */
  receivingSinceMs = 0;
  /** Since the last snapshot. */
  frames = { read: 0, unreadable: 0 };
  #socket: Promise<Socket | undefined> | undefined;
  #openedAtMs: number | undefined;
  #failures = 0;
  #resolveFirstMessage = (): void => undefined;
  readonly #firstMessage = new Promise<void>((resolve) => {
    this.#resolveFirstMessage = resolve;
  });

  constructor(
    private readonly stream: AnyStream,
    private readonly parts: StreamParts,
    private readonly onItem?: (item: unknown) => void,
  ) {}

  /** Drops a silent socket, or opens one when the back-off is over. */
  async ensureConnected(): Promise<void> {
    const { clock, store } = this.parts;
    if (this.#openedAtMs !== undefined) {
      if (clock.now() - Math.max(this.#openedAtMs, this.lastItemAtMs ?? 0) < IDLE_TIMEOUT_MS) return;
      const what = `${this.frames.unreadable > 0 ? "readable " : ""}${this.stream.itemName}`;
      return this.#fail(new Failure("timeout", `sent no ${what} for 3 minutes`));
    }
    if (clock.now() < this.retryAtMs) return;
    const heldUntilMs = await store.counters.heldUntil(this.stream.id);
    if (!heldUntilMs) return this.#open();
    this.#backOff(new Failure("rate_limited", `asked us to wait until ${isoSecond(heldUntilMs)}`), heldUntilMs);
  }

  /** Resolves at the first item or failure. */
  waitForFirstMessage(waitMs: number): Promise<void> {
    return waitAtMost(this.#firstMessage, waitMs);
  }

  close(): void {
    void this.#socket?.then((socket) => socket?.close());
    this.#socket = undefined;
    this.#openedAtMs = undefined;
    this.#resolveFirstMessage();
  }

  async #open(): Promise<void> {
    const { clock, settings, openSocket } = this.parts;
    this.#openedAtMs = clock.now();
    this.#socket = openSocket({
      url: new URL(this.stream.url),
      greeting: this.stream.subscription(settings),
      onMessage: (text, receivedAtMs) => this.#receive(text, receivedAtMs),
      onEnd: (failure) => this.#fail(failure),
    }).catch(
      // The cause is left out, as it can quote a proxy's password.
      () =>
        void this.#fail(
          new Failure("unreachable", "cannot be reached (the proxy's or gateway's address is not usable)"),
        ),
    );
    await this.#socket;
  }

  #receive(text: string, receivedAtMs: number): void {
    if (this.#openedAtMs === undefined) return;
    const frame = this.stream.readFrame(text, receivedAtMs);
    this.frames[frame.kind === "unreadable" ? "unreadable" : "read"]++;
    if (frame.kind === "failure") this.#fail(frame.failure);
    if (frame.kind !== "item") return;
    if (receivedAtMs - (this.lastItemAtMs ?? 0) > BREAK_MS) this.receivingSinceMs = receivedAtMs;
    this.lastItemAtMs = Math.max(receivedAtMs, this.lastItemAtMs ?? 0);
    this.lastItem = frame.item;
    this.failure = undefined;
    this.onItem?.(frame.item);
    this.#resolveFirstMessage();
  }

  #fail({ kind, message, details }: Failure): void {
    if (this.#openedAtMs === undefined) return;
    const { clock, store, secrets, log } = this.parts;
    const { id } = this.stream;
    this.#failures = (this.lastItemAtMs ?? 0) - this.#openedAtMs >= STABLE_MS ? 1 : this.#failures + 1;
    const leastMs = kind === "refused" ? LONGEST_WAIT_MS : kind === "rate_limited" ? THROTTLED_WAIT_MS : FIRST_WAIT_MS;
    const waitMs = Math.max(Math.min(leastMs * 2 ** (this.#failures - 1), LONGEST_WAIT_MS), details.retryAfterMs ?? 0);
    const failure = new Failure(kind, secrets.redact(message).slice(0, 200), details);
    log.warn({ feed: id, kind, cause: failure.message, waitMs }, "stream ended");
    // Only this wait is stored, so that a restart with a corrected key connects at once.
    if (kind === "rate_limited") store.counters.holdUntil(id, clock.now() + waitMs).catch(() => undefined);
    this.#backOff(failure, clock.now() + waitMs);
  }

  #backOff(failure: Failure, untilMs: number): void {
    this.failure = failure;
    this.retryAtMs = untilMs;
    this.close();
  }
}
