import { DAY_MS, isoSecond, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { waitAtMost } from "../../base/waiting.js";
import { type Census, takeCensus } from "../../models/ais/census.js";
import { VesselTable } from "../../models/ais/vessel-table.js";
import { aisstreamKey, readFrame, readStamp, STREAM_URL, subscription } from "../../providers/aisstream/index.js";
import type { Deps } from "../../request/domain.js";
import { Failure } from "../../upstream/failure.js";
import type { Socket } from "../../upstream/socket.js";

/** A longer pause in the whole stream is a break: what ships did meanwhile is unknown. */
const BREAK_MS = 2 * MINUTE_MS;
/** AISStream's sockets can stay open and silent through its outages. */
const SILENT_MS = 3 * MINUTE_MS;
/** A connection that lasted this long starts the back-off again. */
const STEADY_MS = 10 * MINUTE_MS;
// Reconnecting every minute or two has got addresses blocked for days.
const FIRST_WAIT_MS = 5 * SECOND_MS;
const THROTTLED_WAIT_MS = 5 * MINUTE_MS;
const LONGEST_WAIT_MS = 30 * MINUTE_MS;
const HOLD = "aisstream/stream";

/** Keeps one connection to AISStream open, and the vessels that it tells of. It has no timer: `tend` drives it. */
export class Receiver {
  /** Why nothing is arriving. The next position clears it. */
  failure: Failure | undefined;
  retryAtMs = 0;
  /** When the last position arrived. */
  heardAtMs: number | undefined;
  /** Since the last census. */
  readonly frames = { read: 0, unreadable: 0 };
  readonly table = new VesselTable();
  #socket: Socket | undefined;
  #openedAtMs: number | undefined;
  #listeningSinceMs = 0;
  #stamp = "";
  #failures = 0;
  #announce = (): void => undefined;
  readonly #firstNews = new Promise<void>((resolve) => {
    this.#announce = resolve;
  });

  constructor(private readonly deps: Deps) {}

  /** The provider's own time for the last position. */
  get dataAtMs(): number | undefined {
    return readStamp(this.#stamp);
  }

  /** Drops a silent connection, and opens one when its wait is over. */
  async tend(): Promise<void> {
    const { clock, store } = this.deps;
    if (this.#openedAtMs !== undefined) {
      if (clock.now() - Math.max(this.#openedAtMs, this.heardAtMs ?? 0) < SILENT_MS) return;
      return this.#end(
        new Failure("timeout", `sent no ${this.frames.unreadable > 0 ? "readable " : ""}position for 3 minutes`),
      );
    }
    if (clock.now() < this.retryAtMs) return;
    const heldUntilMs = await store.counters.heldUntil(HOLD);
    if (!heldUntilMs) return this.#open();
    this.#wait(new Failure("rate_limited", `asked us to wait until ${isoSecond(heldUntilMs)}`), heldUntilMs);
  }

  /** Resolves at the first position or failure. */
  firstNews(waitMs: number): Promise<void> {
    return waitAtMost(this.#firstNews, waitMs);
  }

  /** Counts as of the last position, so that no ship falls silent merely because we did. */
  async census(): Promise<Census | undefined> {
    const atMs = this.heardAtMs;
    if (atMs === undefined) return undefined;
    const listenedMs = atMs - Math.max(this.#listeningSinceMs, this.table.evictedUpToMs);
    Object.assign(this.frames, { read: 0, unreadable: 0 });
    return takeCensus(this.table.sweep(atMs - DAY_MS), atMs, listenedMs);
  }

  close(): void {
    this.#socket?.close();
    this.#socket = undefined;
    this.#openedAtMs = undefined;
    this.#announce();
  }

  async #open(): Promise<void> {
    const { clock, settings, openSocket } = this.deps;
    this.#openedAtMs = clock.now();
    try {
      this.#socket = await openSocket({
        url: new URL(STREAM_URL),
        greeting: subscription(settings.get(aisstreamKey) ?? ""),
        onMessage: (text, receivedAtMs) => this.#receive(text, receivedAtMs),
        onEnd: (failure) => this.#end(failure),
      });
    } catch {
      // The cause is left out, as it can quote a proxy's password.
      this.#end(new Failure("unreachable", "cannot be reached (the proxy's or gateway's address is not usable)"));
    }
  }

  #receive(text: string, receivedAtMs: number): void {
    const frame = readFrame(text, receivedAtMs);
    this.frames[frame.kind === "unreadable" ? "unreadable" : "read"]++;
    if (frame.kind === "failure") this.#end(frame.failure);
    if (frame.kind !== "position") return;
    if (receivedAtMs - (this.heardAtMs ?? 0) > BREAK_MS) this.#listeningSinceMs = receivedAtMs;
    this.heardAtMs = Math.max(receivedAtMs, this.heardAtMs ?? 0);
    this.#stamp = frame.stamp;
    this.failure = undefined;
    this.table.put(frame.sighting);
    this.#announce();
  }

  #end({ kind, message, details }: Failure): void {
    const { clock, store, secrets, log } = this.deps;
    const steadyMs = (this.heardAtMs ?? 0) - (this.#openedAtMs ?? clock.now());
    this.#failures = steadyMs >= STEADY_MS ? 1 : this.#failures + 1;
    const leastMs = kind === "refused" ? LONGEST_WAIT_MS : kind === "rate_limited" ? THROTTLED_WAIT_MS : FIRST_WAIT_MS;
    const waitMs = Math.max(Math.min(leastMs * 2 ** (this.#failures - 1), LONGEST_WAIT_MS), details.retryAfterMs ?? 0);
    const failure = new Failure(kind, secrets.redact(message).slice(0, 200), details);
    log.warn({ feed: HOLD, kind, cause: failure.message, waitMs }, "stream ended");
    // Only this wait outlives a restart, which is how a wrong key is put right.
    if (kind === "rate_limited") store.counters.holdUntil(HOLD, clock.now() + waitMs).catch(() => undefined);
    this.#wait(failure, clock.now() + waitMs);
  }

  #wait(failure: Failure, untilMs: number): void {
    this.failure = failure;
    this.retryAtMs = untilMs;
    this.close();
  }
}
