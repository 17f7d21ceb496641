import { countryPanel } from "./country-panel.js";
import { byId } from "./dom.js";
import { countryName } from "./format.js";
import { marketsPanel } from "./markets.js";
import { closePanel, hostPanels, openPanel } from "./panel-host.js";
import { countryShapes } from "./shared-map.js";
import { sourcesPanel } from "./sources-panel.js";
import { watchView } from "./view.js";

/** Names every panel, and wires the header's controls that open them. A click on land opens `place`. */
export function startPanels(): void {
  hostPanels({ place: countryPanel, sources: sourcesPanel, markets: marketsPanel });
  byId("open-sources").onclick = () => openPanel("sources");
  void listCountries(byId("country"));
}

async function listCountries(select: HTMLSelectElement): Promise<void> {
  const codes: string[] = (await countryShapes).features.flatMap(({ properties }) => properties?.code || []);
  const options = codes.map((code) => new Option(countryName(code), code));
  select.append(...options.sort((a, b) => a.text.localeCompare(b.text, "en")));
  select.onchange = () => (select.value ? openPanel("place", `country:${select.value}`) : closePanel());
  watchView(["subject"], ({ subject }) => {
    select.value = /^country:(..)$/.exec(subject)?.[1] ?? "";
  });
}
