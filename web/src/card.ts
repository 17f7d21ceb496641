// The selected record in full. It is drawn from the same state as its layer's row, and closes with its layer.
import type { Geometry } from "geojson";
import type { events } from "../../client/src/index.js";
import { api } from "./api.js";
import { stateOf } from "./coverage.js";
import { type Child, el, fill, outsideLink } from "./dom.js";
import { factsOf } from "./event-facts.js";
import type { EventsInView } from "./events-in-view.js";
import type { Point } from "./geometry.js";
import { KINDS, type Kind, layerOf } from "./kinds.js";
import type { LayerRow } from "./layer-row.js";
import { isOn } from "./layer-switch.js";
import { place } from "./placed-event.js";
import { Poller } from "./poller.js";
import { badge, trouble } from "./status.js";
import { changeView, view, watchView } from "./view.js";
import type { World } from "./world.js";

interface Content {
  title: string;
  body: Child[];
  point?: Point | undefined;
  shape?: Geometry | undefined;
}

const EVERY_MS = 60_000;

export const closeCard = (): void => changeView({ selected: "" });

function selection(): { layer: string; id: string } {
  const [layer = "", ...id] = view().selected.split("/");
  return { layer, id: id.join("/") };
}

export class Card {
  readonly #title = el("h2", { id: "card-title", tabIndex: -1 });
  readonly #body = el("div", { className: "card-body", tabIndex: 0, role: "group", ariaLabel: "Details" });
  readonly #poller = new Poller<events.GetEventResponse>(
    EVERY_MS,
    (signal) => api.events.getEvent({ id: selection().id, as_of: view().asOf }, { signal }),
    () => this.refresh(),
  );
  /** The copy's revision of the event when it was last asked for. */
  #revision: number | undefined;
  /** Whether the map need not move to show the record. */
  #isRevealed = false;
  #isOpeningAt = false;
  #highlighted = "";

  constructor(
    private readonly element: HTMLElement,
    private readonly inView: EventsInView,
    private readonly rows: readonly LayerRow[],
    private readonly world: World | undefined,
    private readonly countryPoints: ReadonlyMap<string, Point>,
  ) {
    const close = el("button", { type: "button", ariaLabel: "Close the card", onclick: closeCard }, "✕");
    fill(element, el("div", "card-head", this.#title, close), this.#body);
    let last: string | undefined;
    watchView(["selected", "asOf"], ({ selected, camera }) => {
      const hadFocus = element.contains(document.activeElement);
      // An address that names its own camera keeps it.
      this.#isRevealed = this.#isOpeningAt || (last === undefined && camera !== undefined);
      this.#read();
      if (selected && selected !== last) this.#title.focus();
      // The list has been drawn again since, so the button that opened the card is found by its value.
      if (!selected && hadFocus)
        document.querySelector<HTMLElement>(`button[value="${CSS.escape(last ?? "")}"]`)?.focus();
      last = selected;
    });
    inView.listen(() => (this.#copiedRevision() === this.#revision ? this.refresh() : this.#read()));
  }

  /** Keeps the clicked point in sight, where a large area's own point may be far away. */
  openAt(key: string, point: Point): void {
    this.#isOpeningAt = true;
    changeView({ selected: key });
    this.#isOpeningAt = false;
    this.world?.reveal(point, this.element);
  }

  refresh(): void {
    const { layer, id } = selection();
    const content = layer === "event" ? this.#event() : this.#item(layer, id);
    this.element.hidden = !content;
    const highlighted = JSON.stringify([view().selected, content?.point, this.#poller.state.data?.event?.revision]);
    if (highlighted !== this.#highlighted) this.world?.drawing.showSelected(content?.point, content?.shape);
    this.#highlighted = highlighted;
    if (!content) return void changeView({ selected: "" }, "replace");
    fill(this.#title, content.title);
    fill(this.#body, ...content.body);
    if (!content.point || this.#isRevealed) return;
    this.#isRevealed = true;
    this.world?.reveal(content.point, this.element);
  }

  #copiedRevision(): number | undefined {
    return this.inView.copy.events.get(selection().id)?.event.revision;
  }

  #read(): void {
    this.#revision = this.#copiedRevision();
    if (selection().layer === "event") return void this.#poller.restart();
    this.#poller.stop();
    this.refresh();
  }

  /** The copy gives a card at once, and the reply then adds the provider's own record. */
  #event(): Content | undefined {
    const { data, error } = this.#poller.state;
    const placed = data?.event ? place(data.event, this.countryPoints) : this.inView.copy.events.get(selection().id);
    const kind = placed?.event.kind as Kind | undefined;
    if (!placed || !kind) return { title: "Event", body: [data ? el("p", "caution", data.note) : trouble({ error })] };
    if (!isOn(layerOf(kind))) return undefined;
    const { event, point, shape } = placed;
    const { tone, label } = stateOf(this.inView, kind);
    const source = data?.sources.find(({ provider }) => provider === event.provider);
    const credit = outsideLink(source?.url, source?.attribution) ?? event.provider;
    const body = [facts(factsOf(event)), outsideLink(event.url), error && trouble({ error })];
    return { title: event.title, point, shape, body: [...body, footer(KINDS[kind].name, badge(tone, label), credit)] };
  }

  #item(layer: string, id: string): Content | undefined {
    const row = this.rows.find((candidate) => candidate.layer.id === layer);
    if (!row?.isShown) return undefined;
    const item = row.items.find((candidate) => candidate.id === id);
    if (!item) return row.state.data ? undefined : { title: row.layer.name, body: [trouble(row.state)] };
    const used = row.state.data?.sources.filter(({ fetched_at }) => fetched_at !== undefined) ?? [];
    const credits = used.map(({ url, attribution }) => outsideLink(url, attribution) ?? attribution);
    return {
      title: item.title,
      point: item.location && [item.location.longitude, item.location.latitude],
      body: [facts(item.facts), outsideLink(item.link), footer(row.layer.name, row.badge(), ...credits)],
    };
  }
}

function facts(all: Record<string, string | undefined>): HTMLElement {
  const known = Object.entries(all).filter(([, value]) => value);
  return el("dl", {}, ...known.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

function footer(layer: string, state: HTMLElement, ...credits: Child[]): HTMLElement {
  return el("div", "card-foot quiet", el("p", {}, `${layer} `, state), ...credits.map((credit) => el("p", {}, credit)));
}
