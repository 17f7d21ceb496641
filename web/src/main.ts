import { readAddress } from "./address.js";
import { api } from "./api.js";
import { Card, closeCard } from "./card.js";
import { coverageNotice } from "./coverage.js";
import { byId, el, fill } from "./dom.js";
import { eventList } from "./event-list.js";
import { EventsInView } from "./events-in-view.js";
import { kindRow } from "./kind-row.js";
import { ALL_KINDS } from "./kinds.js";
import type { Layer } from "./layer.js";
import { LayerRow } from "./layer-row.js";
import { LAYERS, LAYERS_WITHOUT_HISTORY } from "./layers.js";
import { legend } from "./legend.js";
import { startMarkets } from "./markets.js";
import { readNames } from "./names.js";
import { closePanel, openPanel } from "./panel-host.js";
import { startPanels } from "./panels.js";
import { world as startingWorld } from "./shared-map.js";
import { tabs } from "./tabs.js";
import { Timeline } from "./timeline.js";
import { view, watchView } from "./view.js";

const CREDIT =
  "Shapes from Natural Earth, cities from GeoNames (CC BY 4.0), drawn with MapLibre. Borders are generalised.";

async function showSandbox(): Promise<void> {
  const catalog = await api.system.getCatalog().catch(() => undefined);
  if (catalog) byId("sandbox").hidden = !catalog.sandbox;
  else setTimeout(showSandbox, 30_000);
}

function addressNotice(): HTMLElement | undefined {
  const { unread } = readAddress(location.hash);
  if (unread.length === 0) return undefined;
  const text = `The address's ${unread.join(" and ")} could not be read, so the default is shown. `;
  const notice = el("p", { className: "overlay", role: "alert" }, text);
  notice.append(el("button", { type: "button", onclick: () => notice.remove() }, "Dismiss"));
  return notice;
}

function addRows(layers: readonly Layer[]): HTMLElement[] {
  const changed = ({ layer, items }: LayerRow): void => {
    world?.drawing.showItems(layer, items);
    card?.refresh();
  };
  const added = layers.map((layer) => new LayerRow(layer, () => world?.box, changed));
  rows.push(...added);
  return added.map(({ element }) => element);
}

const unreadAddress = addressNotice();
byId("side").prepend(tabs({ "In view": byId("in-view"), Layers: byId("layers"), Markets: byId("markets") }));
void showSandbox();
startPanels();

const [world, { features: names, countryPoints }] = await Promise.all([startingWorld, readNames()]);
await world?.loaded;
world?.drawing.showNames(names);

const inView = new EventsInView(world?.box, countryPoints);
const rows: LayerRow[] = [];
let card: Card | undefined;
const kindRows = el("div", {}, ...ALL_KINDS.map((kind) => kindRow(inView, kind)));
fill(byId("layers"), kindRows, ...addRows(LAYERS), el("p", "quiet credit", CREDIT));
fill(byId("in-view"), eventList(inView));
fill(byId("overlays"), unreadAddress, coverageNotice(inView, byId("map")), world && legend(LAYERS));
card = new Card(byId("card"), inView, rows, world, countryPoints);
new Timeline(byId("timeline"), inView);
startMarkets();

inView.listen(() => {
  world?.drawing.showEvents(inView.all, inView.shown);
  if (inView.hasNoHistory && kindRows.isConnected) kindRows.replaceWith(...addRows(LAYERS_WITHOUT_HISTORY));
});
function followBox(): void {
  inView.setBox(world?.box);
  for (const row of rows) row.moved();
}
world?.onMove(followBox);
// A card in the address may have moved the map already.
if (JSON.stringify(world?.box) !== JSON.stringify(inView.box)) followBox();
world?.onClick(({ at, key, country }) => {
  if (key) card?.openAt(key, at);
  else if (view().selected) closeCard();
  else if (country) openPanel("place", `country:${country}`);
});
watchView(["subject"], ({ subject }) => world?.drawing.outline(/^country:(..)$/.exec(subject)?.[1] ?? ""));
document.addEventListener("keydown", ({ key, defaultPrevented }) => {
  if (key !== "Escape" || defaultPrevented) return;
  if (view().selected) closeCard();
  else closePanel();
});
