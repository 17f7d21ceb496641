// The one account of the events in view. The map, the list, the rows, the card and the downloads all read it.
import type { events } from "../../client/src/index.js";
import { api } from "./api.js";
import { EventCopy, type Filters, type Times } from "./event-copy.js";
import type { Box, Point } from "./geometry.js";
import { ALL_KINDS, type Kind, kindsOn } from "./kinds.js";
import { isInBox, overlaps, type PlacedEvent, worstFirst } from "./placed-event.js";
import { type Polled, Poller } from "./poller.js";
import { isLive, spanOf, view, watchView } from "./view.js";

const MINUTE_MS = 60_000;
const LOADING_REFRESH_MS = 1500;
const COVERAGE_EVERY_MS = 15_000;

/** A live range starts on a whole minute, so that the request shown stands still. */
export function timesInView(): Times {
  const { start, end } = spanOf(view());
  const { asOf } = view();
  if (isLive(view())) return { start: start - (start % MINUTE_MS) };
  return { start, end, ...(asOf !== undefined && { as_of: asOf }) };
}

export class EventsInView {
  copy!: EventCopy;
  /** Those of the range and the kinds that are on, worst first. */
  all: readonly PlacedEvent[] = [];
  /** Those of them that are in the box. */
  shown: readonly PlacedEvent[] = [];
  /** A page of one event, read for its coverage and sources. */
  coverage: Polled<events.ListEventsResponse> = {};
  /** The range when that page came. A live range has moved on since. */
  coverageSpan = spanOf(view());
  readonly #listeners: (() => void)[] = [];
  readonly #poller = new Poller(
    COVERAGE_EVERY_MS,
    (signal) => api.events.listEvents({ ...timesInView(), ...this.box, page_size: 1 }, { signal }),
    (state) => {
      // While the map is panned, the last coverage stands until the next has come.
      if (state.data || state.error) this.coverage = state;
      if (state.data && !state.error) this.coverageSpan = spanOf(view());
      this.#refresh();
    },
  );
  #timer: number | undefined;
  #wasLoading = true;
  /** How far back from now the copy reached when it was read. A shorter range leaves it whole, for the way back. */
  #reachMs = 0;

  constructor(
    public box: Box | undefined,
    private readonly countryPoints: ReadonlyMap<string, Point>,
  ) {
    watchView(["range", "asOf"], () => {
      this.coverage = {};
      if (!this.copy?.holds(timesInView())) this.#readAgain();
      this.#poller.restart();
    });
    watchView(["off"], () => {
      if (this.copy.isNarrowed) this.#readAgain();
      this.#refresh();
    });
  }

  /** With Redis alone, the server records no events. */
  get hasNoHistory(): boolean {
    return this.copy.error?.code === "not_configured";
  }

  /** The request for what is in view. */
  filters(kinds: Kind[] = kindsOn(view().off)): Filters {
    return { ...timesInView(), ...this.box, ...(kinds.length < ALL_KINDS.length && { kinds }) };
  }

  setBox(box: Box | undefined): void {
    this.box = box;
    if (this.copy.isNarrowed) this.#readAgain();
    this.#poller.restart();
  }

  /** Calls now, and after each change. */
  listen(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  #readAgain(): void {
    this.copy?.stop();
    this.#reachMs = Date.now() - timesInView().start;
    this.copy = new EventCopy(timesInView(), () => this.filters(), this.countryPoints, this.#refreshSoon);
  }

  /** The more events there are, the more a refresh costs, and the longer changes are gathered for it. */
  readonly #refreshSoon = (): void => {
    const { isLoading, events } = this.copy;
    // A read's first and last pages are shown at once. To draw each of the others would slow the read.
    if (isLoading ? this.all.length === 0 : this.#wasLoading) this.#refresh();
    else this.#timer ??= window.setTimeout(() => this.#refresh(), isLoading ? LOADING_REFRESH_MS : events.size / 25);
  };

  #refresh(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#wasLoading = this.copy.isLoading;
    const kinds = new Set<string>(kindsOn(view().off));
    const { start, end } = timesInView();
    const now = Date.now();
    const all: PlacedEvent[] = [];
    if (end === undefined) this.copy.forgetBefore(Math.min(start, now - this.#reachMs - MINUTE_MS));
    for (const placed of this.copy.events.values()) {
      const { event } = placed;
      // This computer's clock may be behind the server's.
      if (kinds.has(event.kind) && overlaps(event, { start, end: end ?? Math.max(now, event.recorded_at) }))
        all.push(placed);
    }
    this.all = unlessSame(this.all, all.sort(worstFirst));
    const shown = all.filter((placed) => isInBox(placed, this.box));
    this.shown = unlessSame(this.shown, shown);
    for (const listener of this.#listeners) listener();
  }
}

/** An unchanged list keeps its identity, so that it is not drawn again. */
function unlessSame<Item>(last: readonly Item[], next: readonly Item[]): readonly Item[] {
  return last.length === next.length && last.every((item, index) => item === next[index]) ? last : next;
}
