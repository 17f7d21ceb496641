import { api } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { HOUR_MS } from "./format.js";
import type { Item, Layer, View } from "./layer.js";
import { LayerRow } from "./layer-row.js";
import { LAYERS } from "./layers.js";
import { startMarkets } from "./markets.js";
import { closePanel, openPanel } from "./panel-host.js";
import { startPanels } from "./panels.js";
import { world as drawn } from "./shared-map.js";
import { changeView, watchView } from "./view.js";
import type { World } from "./world.js";

const RANGE_HOURS = { "6 h": 6, "24 h": 24, "3 days": 72, "7 days": 168 };
// While the range stands still, so does the address, and an unchanged reply costs a 304.
const RANGE_STEP_MS = 10 * 60_000;

const rows = LAYERS.map(
  (layer) => new LayerRow(layer, { view, pick, draw: (own, items) => void world?.show(own, items) }),
);
let hours = 24;
let popupOpener: Element | null = null;
let lastBox = "";

function view(): View {
  const stepMs = Math.floor(Date.now() / RANGE_STEP_MS) * RANGE_STEP_MS;
  return { range: { start: stepMs - hours * HOUR_MS, end: stepMs + RANGE_STEP_MS }, box: world?.box };
}

function reloadFor(change: keyof View): void {
  for (const row of rows) if (row.layer.follows.includes(change)) row.reload();
}

function pick(layer: Layer, item: Item): void {
  if (item.shade) return void pickCountry(item.shade.country);
  const card = rows.find((row) => row.layer === layer)?.card(item);
  popupOpener = document.activeElement;
  if (card) world?.openPopup(item, card);
}

function pickCountry(code: string): void {
  openPanel("place", `country:${code}`);
}

function move(): void {
  const box = JSON.stringify(world?.box) ?? "";
  if (box !== lastBox) reloadFor("box");
  lastBox = box;
}

async function showSandbox(): Promise<void> {
  const catalog = await api.system.getCatalog().catch(() => undefined);
  if (catalog) byId("sandbox").hidden = !catalog.sandbox;
  else setTimeout(showSandbox, 30_000);
}

for (const [label, own] of Object.entries(RANGE_HOURS)) {
  const input = el("input", { type: "radio", name: "range", onchange: () => changeView({ range: { hours: own } }) });
  watchView(["range"], ({ range }) => {
    input.checked = "hours" in range && range.hours === own;
  });
  byId("range").append(el("label", {}, input, label));
}
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  if (!world?.closePopup()) closePanel();
  else if (popupOpener instanceof HTMLElement) popupOpener.focus();
});
fill(
  byId("layers"),
  ...rows.map(({ element }) => element),
  el("p", "quiet credit", "Shapes from Natural Earth, drawn with MapLibre. Borders are generalised."),
);

let world: World | undefined;
void showSandbox();
startPanels();
world = await drawn;
world?.listen({ pickItem: pick, pickCountry, move });
watchView(["subject"], ({ subject }) => void world?.outline(/^country:(..)$/.exec(subject)?.[1] ?? ""));
watchView(["range"], ({ range }) => {
  if ("hours" in range) hours = range.hours;
  reloadFor("range");
});
for (const row of rows) if (!row.layer.follows.includes("range")) row.reload();
startMarkets();
