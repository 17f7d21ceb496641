import { api } from "./api.js";
import { coverageOf, stateOf } from "./coverage.js";
import { el, fill } from "./dom.js";
import { eventDownloads } from "./event-list.js";
import type { EventsInView } from "./events-in-view.js";
import { amount, minute } from "./format.js";
import { KINDS, type Kind, layerOf } from "./kinds.js";
import { isOn, layerSwitch } from "./layer-switch.js";
import { Poller } from "./poller.js";
import { badge, sourceLines, trouble } from "./status.js";
import { kindSymbol } from "./symbols.js";

const SOURCES_EVERY_MS = 15_000;

/** A kind's switch, count and state. Its coverage, sources and downloads are there on request. */
export function kindRow(inView: EventsInView, kind: Kind): HTMLElement {
  const layer = layerOf(kind);
  const [status, summary, coverage, sources, links] = [
    el("span", "status"),
    el("summary"),
    el("div"),
    el("div"),
    el("div"),
  ];
  const details = el("details", {}, summary, el("div", "layer-body", coverage, sources, links));
  const showDownloads = eventDownloads(inView, links);
  const poller = new Poller(
    SOURCES_EVERY_MS,
    (signal) => api.events.listEvents({ kinds: [kind], page_size: 1 }, { signal }),
    (state) => fill(sources, trouble(state), sourceLines(state.data?.sources ?? [])),
  );
  const show = (): void => {
    details.hidden = !isOn(layer);
    if (!isOn(layer)) return void fill(status, badge("off"));
    const { tone, label, warning } = stateOf(inView, kind);
    const count = inView.shown.filter(({ event }) => event.kind === kind).length;
    // A zero is shown only where it is known to be true.
    fill(status, (count > 0 || tone === "fresh") && el("span", "count", amount(count)), badge(tone, label));
    fill(summary, warning ?? "Sources and downloads");
    if (!details.open) return;
    const { note = "", gaps = [] } = coverageOf(inView, kind) ?? {};
    const missing = gaps.map(({ start, end }) => `Not recorded: ${minute(start)} to ${minute(end)} UTC`);
    fill(coverage, ...[note, ...missing].map((text) => el("p", "quiet", text)));
    showDownloads([kind]);
  };
  details.ontoggle = () => {
    show();
    if (details.open) poller.restart();
    else poller.stop();
  };
  inView.listen(show);
  const name = layerSwitch(layer, kindSymbol(kind), KINDS[kind].name);
  return el("div", { className: "layer", id: `layer-${layer}` }, name, status, details);
}
