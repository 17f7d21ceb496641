import { byId } from "./dom.js";
import { hostPanels, openPanel } from "./panel-host.js";
import { goToPlace, placePanel } from "./place/panel.js";
import { placeSearch } from "./place/search.js";
import { sourcesPanel } from "./sources-panel.js";
import { watchlistsPanel } from "./watchlists/panel.js";

/** Names every panel, and wires the header's controls that open them. A click on land opens `place`. */
export function startPanels(): void {
  hostPanels({ place: placePanel, watchlists: watchlistsPanel, sources: sourcesPanel });
  byId("open-sources").onclick = () => openPanel("sources");
  byId("open-watchlists").onclick = () => openPanel("watchlists");
  byId("find").append(placeSearch("Search for a place", ({ id }) => goToPlace(id)));
}
