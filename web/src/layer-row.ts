import { el, fill, svg } from "./dom.js";
import { amount } from "./format.js";
import type { Box } from "./geometry.js";
import type { Item, Layer, LayerData, Question } from "./layer.js";
import { isOn, layerSwitch } from "./layer-switch.js";
import { openPanel } from "./panel-host.js";
import { type Polled, Poller } from "./poller.js";
import { requestLinks } from "./request-links.js";
import { badge, sourceLines, toneOf, trouble } from "./status.js";
import { changeView, isLive, spanOf, view, watchView } from "./view.js";

const LISTED = 8;
const NONE: readonly Item[] = [];
// While the range stands still, so does the address, and an unchanged reply costs a 304.
const RANGE_STEP_MS = 10 * 60_000;

/** A polled layer's switch and state, with its first records as buttons, so that the keyboard reaches them. */
export class LayerRow {
  readonly element: HTMLElement;
  /** What is drawn. After a pan, the last records stay until the next have come. */
  items = NONE;
  readonly #status = el("span", "status");
  readonly #trouble = el("div", "layer-trouble");
  readonly #body = el("div", "layer-body");
  readonly #poller: Poller<LayerData>;
  #asked = "";

  constructor(
    readonly layer: Layer,
    private readonly box: () => Box | undefined,
    private readonly changed: (row: LayerRow) => void,
  ) {
    this.#poller = new Poller(
      layer.everyMs,
      (signal, last) => layer.load(this.#question(), signal, last),
      (state) => this.#show(state),
    );
    this.element = el(
      "div",
      { className: "layer", id: `layer-${layer.id}` },
      layerSwitch(layer.id, svg("0 0 24 24", layer.mark, `mark ${layer.id}`), layer.name),
      this.#status,
      this.#trouble,
      el("details", {}, el("summary", {}, layer.about), this.#body),
    );
    watchView(["off", "range", "asOf"], () => this.#ask(NONE));
  }

  get state(): Polled<LayerData> {
    return this.#poller.state;
  }

  /** False when it is switched off, or has nothing for a time in the past. */
  get isShown(): boolean {
    return isOn(this.layer.id) && this.layer.canShow(this.#question());
  }

  badge(): HTMLElement {
    if (!this.isShown) return badge("off", isOn(this.layer.id) ? "no history" : "off");
    const tone = toneOf(this.state, this.items.length === 0);
    const isSample = tone === "fresh" && this.state.data?.sources.some(({ state }) => state === "SAMPLE");
    return badge(tone, isSample ? "sample" : tone);
  }

  moved(): void {
    this.#ask(this.items);
  }

  #question(): Question {
    const { start, end } = spanOf(view());
    const { asOf } = view();
    if (!isLive(view())) return { range: { start, end }, box: this.box(), asOf, isLive: false };
    const overMs = end % RANGE_STEP_MS;
    return { range: { start: start - overMs, end: end - overMs + RANGE_STEP_MS }, box: this.box(), asOf, isLive: true };
  }

  #ask(meanwhile: readonly Item[]): void {
    const asked = this.isShown ? this.layer.urlOf(this.#question())() : `none ${isOn(this.layer.id)}`;
    if (asked === this.#asked) return;
    this.#asked = asked;
    // One address can move the map and hide the layer, and the move is heard of first.
    this.items = this.isShown ? meanwhile : NONE;
    if (this.isShown) return void this.#poller.restart();
    this.#poller.stop();
    fill(this.#status, this.badge());
    fill(this.#trouble);
    fill(this.#body);
    this.changed(this);
  }

  #show(state: Polled<LayerData>): void {
    const { layer } = this;
    const { items = NONE, isWhole = true, sources = [] } = state.data ?? {};
    if (state.data || state.error) this.items = items;
    const unplaced = items.filter(({ location, shade }) => !location && !shade).length;
    const hasCount = items.some(({ shade }) => !shade);
    fill(this.#status, hasCount && el("span", "count", `${amount(items.length)}${isWhole ? "" : "+"}`), this.badge());
    const button = ({ id, title, shade }: Item): HTMLElement => {
      const value = `${layer.id}/${id}`;
      const onclick = (): void => (shade ? openPanel("place", `country:${id}`) : changeView({ selected: value }));
      return el("button", { type: "button", value, onclick }, title);
    };
    fill(this.#trouble, state.error && trouble(state));
    fill(
      this.#body,
      toneOf(state, items.length === 0) === "empty" && el("p", "quiet", "The sources answered, and nothing matches."),
      !isWhole &&
        el("p", "caution", `Only the newest ${amount(items.length)} are drawn. Zoom in or shorten the range.`),
      unplaced > 0 && el("p", "quiet", `${unplaced} with no position are not drawn.`),
      el("ul", "items", ...items.slice(0, LISTED).map((item) => el("li", {}, button(item)))),
      sourceLines(sources),
      requestLinks(layer.urlOf(this.#question()), layer.formats),
    );
    this.changed(this);
  }
}
