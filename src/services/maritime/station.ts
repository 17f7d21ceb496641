import { randomUUID } from "node:crypto";
import { messageOf } from "../../base/errors.js";
import { isoSecond, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { learnFrom, type TrafficBaseline } from "../../models/ais/baseline.js";
import { type Census, PRESENT_MS } from "../../models/ais/census.js";
import { trafficOf } from "../../models/ais/traffic.js";
import type { Deps } from "../../request/domain.js";
import { type Bulletin, readBulletin, readUsual, writeBulletin, writeUsual } from "./bulletins.js";
import { Receiver } from "./receiver.js";

const LEASE = "aisstream";
const LEASE_MS = MINUTE_MS;
const STEP_MS = 5 * SECOND_MS;
const CENSUS_EVERY_MS = MINUTE_MS;
/** By then, even vessels at anchor have reported twice. */
const SETTLED_MS = 6 * MINUTE_MS;
const LATE_MS = 10 * MINUTE_MS;

/** One node at a time holds the stream, counts its vessels and publishes a bulletin. The others read that. */
export class Station {
  readonly #holder = randomUUID();
  readonly #ticker: NodeJS.Timeout | undefined;
  #receiver: Receiver | undefined;
  #usual: TrafficBaseline | undefined;
  #bulletin: Bulletin | undefined;
  #leaseEndsAtMs = 0;
  #askAtMs = 0;
  #countAtMs = 0;
  #stepping: Promise<void> = Promise.resolve();
  #isClosed = false;

  constructor(private readonly deps: Deps) {
    // The first tick is late enough that a command which only opens the store never connects.
    if (deps.timing.background) this.#ticker = setInterval(() => void this.#step(), STEP_MS).unref();
  }

  /** The newest bulletin, after waiting at most `waitMs` for a new connection's first position. */
  async read(waitMs: number): Promise<Bulletin | undefined> {
    await this.#step();
    if (this.#receiver && !this.#bulletin?.traffic) {
      await this.#receiver.firstNews(waitMs);
      await this.#step();
    }
    return this.#bulletin;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#ticker);
    await this.#stepping;
    if (!this.#receiver) return;
    this.#receiver.close();
    await this.#orLog(this.deps.store.leases.release(LEASE, this.#holder));
  }

  /** Steps take turns, and one with nothing due costs nothing. */
  #step(): Promise<void> {
    this.#stepping = this.#stepping.then(() => this.#orLog(this.#work()));
    return this.#stepping;
  }

  async #work(): Promise<void> {
    if (this.#isClosed) return;
    // With nothing to serve yet, the holder's first bulletin is worth asking for each time.
    if (this.deps.clock.now() >= this.#askAtMs || (!this.#receiver && !this.#bulletin)) await this.#settleLease();
    if (!this.#receiver) return;
    await this.#orLog(this.#receiver.tend());
    await this.#publish(this.#receiver);
  }

  async #settleLease(): Promise<void> {
    const { clock, store } = this.deps;
    const nowMs = clock.now();
    this.#askAtMs = nowMs + STEP_MS;
    const isOurs = await this.#orLog(store.leases.take(LEASE, this.#holder, LEASE_MS));
    if (isOurs) this.#leaseEndsAtMs = nowMs + LEASE_MS;
    // While the store is away, the stream is kept for as long as no other node can have taken it.
    if (isOurs === false || nowMs + STEP_MS >= this.#leaseEndsAtMs) {
      this.#receiver?.close();
      this.#receiver = undefined;
      this.#usual = undefined;
    }
    if (this.#receiver) return;
    this.#bulletin = (await this.#orLog(readBulletin(store))) ?? this.#bulletin;
    if (!isOurs) return;
    this.#receiver = new Receiver(this.deps);
    this.#countAtMs = 0;
  }

  async #publish(receiver: Receiver): Promise<void> {
    const { clock, store } = this.deps;
    const { failure, retryAtMs, heardAtMs } = receiver;
    const isDue =
      heardAtMs !== undefined && heardAtMs !== this.#bulletin?.traffic?.atMs && clock.now() >= this.#countAtMs;
    const trouble = failure && { kind: failure.kind, message: failure.message, retryAtMs };
    if (!isDue && trouble?.retryAtMs === this.#bulletin?.trouble?.retryAtMs) return;
    const counted = isDue ? await this.#count(receiver) : undefined;
    this.#bulletin = { ...this.#bulletin, ...counted, trouble, writtenAtMs: clock.now() };
    await writeBulletin(store, this.#bulletin);
  }

  async #count(receiver: Receiver): Promise<Pick<Bulletin, "traffic" | "dataAtMs" | "partial">> {
    const { clock, store } = this.deps;
    const { dataAtMs } = receiver;
    const frames = { ...receiver.frames };
    const census = (await receiver.census()) as Census;
    // While the first vessels come in, the picture changes by the second.
    this.#countAtMs = clock.now() + (census.listenedMs < MINUTE_MS ? STEP_MS : CENSUS_EVERY_MS);

    const lacks = [
      census.listenedMs < SETTLED_MS &&
        `Counts are low, as listening began or resumed at ${isoSecond(census.atMs - census.listenedMs)}`,
      receiver.table.evictedUpToMs > census.atMs - PRESENT_MS &&
        "Counts are low, as there are more vessels than can be held",
      frames.unreadable * 10 > frames.read &&
        `${frames.unreadable} of the last ${frames.read + frames.unreadable} messages were unreadable`,
      dataAtMs !== undefined &&
        census.atMs - dataAtMs > LATE_MS &&
        `Positions arrive ${Math.round((census.atMs - dataAtMs) / MINUTE_MS)} minutes late`,
    ].filter(Boolean);

    const usual = this.#usual ?? (await readUsual(store));
    this.#usual = lacks.length > 0 ? usual : learnFrom(usual, census);
    if (this.#usual !== usual) await this.#orLog(writeUsual(store, this.#usual));
    return { traffic: trafficOf(census, usual), dataAtMs, partial: lacks.join(". ") || undefined };
  }

  #orLog<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return work.catch(
      (error: unknown) =>
        void this.deps.log.warn({ feed: LEASE, cause: messageOf(error) }, "the store failed; using memory alone"),
    );
  }
}
