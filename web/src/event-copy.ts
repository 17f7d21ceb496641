// The page's copy of the events in a range: read once, then kept current from one stream of changes.
import type { WorldmonError } from "../../client/src/index.js";
import { api } from "./api.js";
import { HOUR_MS } from "./format.js";
import type { Box, Point } from "./geometry.js";
import type { Kind } from "./kinds.js";
import { type PlacedEvent, place } from "./placed-event.js";
import { asError, untilVisible } from "./poller.js";

/** With no `end`, the range moves on with the clock. */
export interface Times {
  start: number;
  end?: number;
  as_of?: number;
}

export type Filters = Times & Partial<Box> & { kinds?: Kind[] };

export const MOST_EVENTS = 100_000;
const RETRY_MS = 10_000;
// A warning can be issued days before it begins, and its beginning is no change.
const LOOK_AHEAD_MS = 30 * 24 * HOUR_MS;

export class EventCopy {
  readonly events = new Map<string, PlacedEvent>();
  isLoading = true;
  /** The world had too many events, so only those in view were read. */
  isNarrowed = false;
  /** Even those were too many, and the oldest are missing. */
  isCut = false;
  /** Set while the copy may be out of date. */
  error: WorldmonError | undefined;
  readonly #stopped = new AbortController();
  #start: number;

  constructor(
    private readonly times: Times,
    private readonly inView: () => Filters,
    private readonly countryPoints: ReadonlyMap<string, Point>,
    private readonly changed: () => void,
  ) {
    this.#start = times.start;
    void this.#run();
  }

  stop(): void {
    this.#stopped.abort();
  }

  /** Whether another range needs no new read. */
  holds({ start, end = Number.POSITIVE_INFINITY, as_of }: Times): boolean {
    if (this.isNarrowed || this.error || as_of !== this.times.as_of) return false;
    return start >= this.#start && end <= (this.times.end ?? end);
  }

  /** A page that is left open would otherwise gather events without end. */
  forgetBefore(start: number): void {
    if (start <= this.#start) return;
    this.#start = start;
    for (const [id, { event }] of this.events)
      if (event.ended_at !== 0 && event.ended_at < start) this.events.delete(id);
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopped;
    while (!signal.aborted) {
      try {
        const cursor = await this.#read(signal);
        if (this.times.as_of === undefined) await this.#follow(cursor);
        return;
      } catch (error) {
        if (signal.aborted) return;
        this.isLoading = false;
        this.#report(asError(error));
        await new Promise((done) => setTimeout(done, RETRY_MS));
        await untilVisible();
      }
    }
  }

  /** Gives the log's position from before the read, so that no change falls between the two. */
  async #read(signal: AbortSignal): Promise<string> {
    const { listEvents, listChanges, getEventCounts } = api.events;
    const [{ pagination }, { counts }] = await Promise.all([
      listChanges({ ...this.times, from_now: true }, { signal }),
      getEventCounts(this.times, { signal }),
    ]);
    this.isNarrowed = counts.reduce((sum, { count }) => sum + count, 0) > MOST_EVENTS;
    const filters = { end: Date.now() + LOOK_AHEAD_MS, ...(this.isNarrowed ? this.inView() : this.times) };
    this.events.clear();
    this.isLoading = true;
    for await (const page of listEvents.pages({ ...filters, compact: true, include_geometry: true }, { signal })) {
      for (const event of page.events) this.events.set(event.id, place(event, this.countryPoints));
      const hasMore = page.pagination?.has_more ?? false;
      this.isCut = hasMore && this.events.size >= MOST_EVENTS;
      this.isLoading = hasMore && !this.isCut;
      this.#report(undefined);
      if (this.isCut) break;
    }
    return pagination?.cursor ?? "";
  }

  /** A browser has six connections to a host for all its tabs, so a hidden tab lets go of its stream. */
  async #follow(from: string): Promise<void> {
    for (let cursor = from; !this.#stopped.signal.aborted; ) {
      await untilVisible();
      const hidden = new AbortController();
      const signal = AbortSignal.any([this.#stopped.signal, hidden.signal]);
      document.addEventListener("visibilitychange", () => hidden.abort(), { signal });
      const request = { ...this.times, cursor, include_geometry: true };
      for await (const page of api.events.listChanges.watch(request, { signal, onError: this.#report })) {
        for (const { event, matches } of page.changes) {
          if (!event || event.revision < (this.events.get(event.id)?.event.revision ?? 0)) continue;
          if (matches) this.events.set(event.id, place(event, this.countryPoints));
          else this.events.delete(event.id);
        }
        cursor = page.pagination?.cursor ?? cursor;
        this.#report(undefined);
      }
    }
  }

  readonly #report = (error: WorldmonError | undefined): void => {
    this.error = error;
    if (!this.#stopped.signal.aborted) this.changed();
  };
}
