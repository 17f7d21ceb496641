import { type events, WorldmonError } from "../../client/src/index.js";
import type { Span } from "./address.js";
import { api } from "./api.js";
import { el, fill } from "./dom.js";
import type { EventsInView } from "./events-in-view.js";
import { amount, minute } from "./format.js";
import { kindsOn } from "./kinds.js";
import { type Polled, Poller } from "./poller.js";
import { badge } from "./status.js";
import { type Axis, axisFor, dragged, type Grip, ticksOf } from "./time-axis.js";
import { bars } from "./time-chart.js";
import { chooseSpan, datesButton, describe, knownThen, presets } from "./time-controls.js";
import { isLive, spanOf, view, watchView } from "./view.js";

type Counts = events.GetEventCountsResponse & { isWorldwide: boolean };

const EVERY_MS = 30_000;
const TICK_PIXELS = 90;
const KEY_STEPS: Readonly<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1, PageDown: -10, PageUp: 10 };

/** A phone has room only for the first words. The dates' dialog has the time too. */
function knownAt(asOf: number): HTMLElement {
  const known = badge("stale", "as known");
  known.append(el("span", "wide", ` at ${minute(asOf).slice(5)}`));
  return known;
}

/** Counts over time, with the range on them as something to drag. */
export class Timeline {
  readonly #dates = datesButton();
  readonly #mode = el("span", { id: "mode", role: "status" });
  readonly #bars = el("div", "bars");
  readonly #ticks = el("div", { className: "ticks", ariaHidden: "true" });
  readonly #caption = el("span", "caption");
  readonly #handles = {
    start: this.#handle("start", "Start of the range"),
    end: this.#handle("end", "End of the range"),
  };
  readonly #range = el("div", "chosen", this.#handles.start, this.#handles.end);
  readonly #track = el("div", "track", this.#bars, this.#caption, this.#range);
  readonly #poller = new Poller<Counts>(
    EVERY_MS,
    (signal) => this.#count(signal),
    (state) => this.#showCounts(state),
  );
  #axis: Axis = axisFor(spanOf(view()), Date.now());
  #asked = "";
  #counted: EventsInView["shown"] | undefined;
  #isDragging = false;

  constructor(
    host: HTMLElement,
    private readonly inView: EventsInView,
  ) {
    const shift = (sign: number, ariaLabel: string, text: string): HTMLElement => {
      const onclick = (): void => this.#nudge("whole", sign * (spanOf(view()).end - spanOf(view()).start));
      return el("button", { type: "button", ariaLabel, title: ariaLabel, onclick }, text);
    };
    const dates = el("div", "dates", shift(-1, "Earlier", "‹"), this.#dates, shift(1, "Later", "›"));
    fill(host, el("div", "time-controls", presets(), dates, knownThen(), this.#mode), this.#track, this.#ticks);
    this.#track.onpointerdown = (event) => this.#drag(event);
    watchView(["range", "asOf"], () => this.#refresh());
    inView.listen(() => this.#refresh());
  }

  #refresh(): void {
    if (this.#isDragging) return;
    const { asOf, off } = view();
    const { copy, box, shown } = this.inView;
    const span = spanOf(view());
    this.#axis = axisFor(span, Date.now(), this.#axis);
    this.#showSpan(span);
    const past = asOf === undefined ? badge("off", "past") : knownAt(asOf);
    const live = copy.error ? badge("failed", "not live") : copy.isLoading ? badge("loading") : badge("fresh", "live");
    const mode = isLive(view()) ? live : past;
    if (mode.textContent !== this.#mode.textContent) fill(this.#mode, mode);
    const asked = JSON.stringify([this.#axis, box, kindsOn(off), asOf === undefined]);
    if (!copy.isLoading && shown !== this.#counted) this.#poller.hurry();
    this.#counted = shown;
    if (asked === this.#asked) return;
    this.#asked = asked;
    this.#poller.restart();
    const ticks = ticksOf(this.#axis, this.#track.clientWidth / TICK_PIXELS).map(({ at, label }) => {
      const tick = el("span", {}, label);
      tick.style.left = this.#percent(at - this.#axis.start);
      return tick;
    });
    fill(this.#ticks, ...ticks);
  }

  async #count(signal: AbortSignal): Promise<Counts> {
    const { start, end, step, stepMs } = this.#axis;
    const kinds = kindsOn(view().off);
    if (kinds.length === 0) return { counts: [], coverage: [], sources: [], isWorldwide: false };
    // The first step also holds all that began earlier and went on, so one more is asked for than is drawn.
    const request = {
      start: start - stepMs,
      end: Math.min(end - 1, Date.now()),
      step,
      kinds,
      group_by: "SEVERITY" as const,
    };
    const { box } = this.inView;
    try {
      return { ...(await api.events.getEventCounts({ ...request, ...box }, { signal })), isWorldwide: !box };
    } catch (error) {
      // The API refuses to count a very full area, but counts the world at any size.
      if (!(box && error instanceof WorldmonError && error.status === 400)) throw error;
      return { ...(await api.events.getEventCounts(request, { signal })), isWorldwide: true };
    }
  }

  #showCounts({ data, error }: Polled<Counts>): void {
    const { steps = [], most = 0 } = data ? bars(this.#axis, data) : {};
    const where = data?.isWorldwide ? "worldwide" : "in view";
    const known = view().asOf === undefined ? "" : " as known now";
    const scale = `New events ${where}${known}, up to ${amount(most)} per ${this.#axis.step.toLowerCase()}`;
    fill(this.#bars, ...steps);
    fill(this.#caption, error ? "The counts could not be read" : data && (most > 0 ? scale : "No new events recorded"));
  }

  #showSpan(span: Span): void {
    const { start, end } = this.#axis;
    this.#range.style.left = this.#percent(Math.max(0, span.start - start));
    this.#range.style.right = this.#percent(end - span.end);
    fill(this.#dates, `${describe(span)} UTC`);
    for (const side of ["start", "end"] as const)
      Object.assign(this.#handles[side], {
        ariaValueMin: String(start),
        ariaValueMax: String(end),
        ariaValueNow: String(span[side]),
        ariaValueText: `${minute(span[side])} UTC`,
      });
  }

  #percent(ms: number): string {
    return `${(100 * ms) / (this.#axis.end - this.#axis.start)}%`;
  }

  #handle(side: "start" | "end", ariaLabel: string): HTMLElement {
    const onkeydown = (event: KeyboardEvent): void => {
      const steps = KEY_STEPS[event.key];
      if (!steps || event.altKey) return;
      event.preventDefault();
      this.#nudge(side, steps * this.#axis.stepMs);
    };
    return el("div", { className: `handle ${side}`, role: "slider", tabIndex: 0, ariaLabel, onkeydown });
  }

  #nudge(grip: Grip, byMs: number): void {
    chooseSpan(dragged(spanOf(view()), grip, 0, byMs, this.#axis, Date.now()));
  }

  #drag(down: PointerEvent): void {
    if (down.button !== 0) return;
    const track = this.#track;
    const [axis, span, { left, width }] = [this.#axis, spanOf(view()), track.getBoundingClientRect()];
    const grips = { start: this.#handles.start, end: this.#handles.end, whole: this.#range };
    const grip = (["start", "end", "whole"] as const).find((name) => grips[name] === down.target) ?? "axis";
    const timeAt = ({ clientX }: PointerEvent): number =>
      axis.start + ((clientX - left) / width) * (axis.end - axis.start);
    const spanAt = (event: PointerEvent): Span => dragged(span, grip, timeAt(down), timeAt(event), axis, Date.now());
    this.#isDragging = true;
    track.setPointerCapture(down.pointerId);
    track.onpointermove = (event) => this.#showSpan(spanAt(event));
    track.onpointerup = track.onpointercancel = (event) => {
      track.onpointermove = track.onpointerup = track.onpointercancel = null;
      this.#isDragging = false;
      if (event.type === "pointerup" && (grip === "axis" || event.clientX !== down.clientX)) chooseSpan(spanAt(event));
      this.#refresh();
    };
  }
}
