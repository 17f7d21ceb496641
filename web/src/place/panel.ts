import type { events } from "../../../client/src/index.js";
import { api } from "../api.js";
import { el, fill } from "../dom.js";
import { button, failure } from "../forms.js";
import { openPanel, type PanelContent, setPanelTitle } from "../panel-host.js";
import { moveTo } from "../shared-map.js";
import { view } from "../view.js";
import { watchSite } from "../watchlists/panel.js";
import { SiteLayer } from "../watchlists/site-layer.js";
import { boundsOfPlace } from "./bounds.js";
import { countryBrief } from "./brief.js";
import { describePlace } from "./search.js";
import { situation } from "./situation.js";

async function placeById(id: string): Promise<events.Place> {
  const { places } = await api.events.listPlaces({ query: id, limit: 1 });
  const place = places.find((each) => each.id.toLowerCase() === id.toLowerCase());
  if (!place) throw new Error(`No place has the id “${id}”. Search for it by name.`);
  return place;
}

async function showOnMap(place: events.Place): Promise<void> {
  const bounds = await boundsOfPlace(place);
  if (bounds && view().subject.toLowerCase() === place.id.toLowerCase()) await moveTo(bounds, 6);
}

export function goToPlace(id: string): void {
  openPanel("place", id);
  document.getElementById("drawer-title")?.focus();
  // The panel says why a place cannot be found.
  placeById(id).then(showOnMap, () => undefined);
}

export function placePanel(id: string, closed: AbortSignal): PanelContent {
  const body = el("div", "stack loose", el("p", "quiet waiting", "Loading…"));
  // An address that names a place, and no part of the map, means to show that place.
  const mustMove = !view().camera;
  const show = (place: events.Place): void => {
    if (closed.aborted) return;
    setPanelTitle(place.name);
    if (mustMove) void showOnMap(place);
    // A country has its outline drawn instead.
    if (place.type !== "COUNTRY") void new SiteLayer(closed).show([{ place: place.id }]);
    const watch = button("Watch this place", () => watchSite({ name: place.name, place: place.id }));
    fill(
      body,
      el("div", "actions apart small", el("span", "quiet", describePlace(place)), watch),
      situation(place, closed),
      place.type === "COUNTRY" && countryBrief(place.country, closed),
    );
  };
  const load = (): Promise<void> =>
    placeById(id).then(show, (error: unknown) => fill(body, failure(error), button("Try again", load, "link")));
  void load();
  return { title: "Place", content: [body] };
}
