import { el, fill } from "../dom.js";
import { button, counted, failure, field, longList, outcomeArea, section } from "../forms.js";
import { placeSearch } from "../place/search.js";
import type { Site, Terms } from "./draft.js";
import { type Figure, startDrawing } from "./drawing.js";
import { siteFile } from "./site-file.js";
import { SiteLayer } from "./site-layer.js";
import { describeSite } from "./wording.js";

const HINTS: Readonly<Record<Figure, string>> = {
  site: "Click or tap the site on the map.",
  lane: "Click or tap each turn of the lane, then Finish.",
  area: "Click or tap each corner of the area, then Finish.",
};

/** The sites of a draft, and the three ways to add some: a file, a place's name and a drawing. */
export function sitesSection(terms: Readonly<Terms>, save: (sites: Site[]) => void, closed: AbortSignal): HTMLElement {
  const layer = new SiteLayer(closed);
  const list = el("div", "stack");
  const tools = el("div", "stack");
  const outcome = outcomeArea();
  const radius = el("input", { type: "number", value: "50", min: "0", max: "20016", step: "any", required: true });

  function showSites(mode?: "fit"): void {
    const { sites } = terms;
    const heading = el("strong", { role: "status" }, sites.length > 0 ? counted(sites.length, "site") : "No sites yet");
    fill(
      list,
      el("div", "actions apart", heading, sites.length > 1 && button("Remove all", () => change([]), "link")),
      longList(sites, 5, row),
    );
    void layer.show(sites, mode);
  }

  function change(sites: Site[], mode?: "fit"): void {
    save(sites);
    showSites(mode);
  }

  function row(site: Site): HTMLElement {
    // Sites are replaced and never altered, as the saved watchlist shares them.
    let current = site;
    const name = el("input", { type: "text", value: site.name ?? "", ariaLabel: "Site name" });
    name.placeholder = site.place || "Unnamed";
    name.oninput = () => {
      const before = current;
      current = { ...site, name: name.value.trim() };
      save(terms.sites.map((each) => (each === before ? current : each)));
    };
    const remove = button("✕", () => change(terms.sites.filter((each) => each !== current)), "plain");
    remove.ariaLabel = `Remove ${site.name || "site"}`;
    return el("li", "site", name, remove, el("span", "quiet", describeSite(site)));
  }

  function unusedName(figure: Figure): string {
    const names = new Set(terms.sites.map(({ name }) => name));
    for (let number = 1; ; number++) {
      const name = `${{ site: "Site", lane: "Lane", area: "Area" }[figure]} ${number}`;
      if (!names.has(name)) return name;
    }
  }

  async function draw(figure: Figure): Promise<void> {
    if (!radius.reportValidity()) return;
    const reach = figure === "area" ? {} : { radius_km: radius.valueAsNumber };
    fill(outcome);
    try {
      const { drawn, finish, cancel } = await startDrawing(figure, closed);
      fill(
        tools,
        el("p", { className: "hint drawing", role: "status" }, HINTS[figure]),
        el("div", "actions", figure !== "site" && button("Finish", finish, "primary"), button("Stop drawing", cancel)),
      );
      tools.scrollIntoView({ block: "nearest" });
      const shape = await drawn;
      if (shape) change([{ name: unusedName(figure), ...shape, ...reach }, ...terms.sites]);
    } catch (error) {
      fill(outcome, failure(error));
    }
    fill(tools, drawButtons);
  }

  const drawButtons = el(
    "div",
    "actions",
    button("Draw a site", () => draw("site")),
    button("Draw a lane", () => draw("lane")),
    button("Draw an area", () => draw("area")),
  );
  const search = placeSearch("Add a place by name", ({ id, name }) => {
    const isPoint = /^(city|airport):/.test(id);
    if (isPoint && !radius.reportValidity()) return;
    const site = { name, place: id, radius_km: isPoint ? radius.valueAsNumber : undefined };
    change([site, ...terms.sites.filter(({ place }) => place !== id)], "fit");
  });
  fill(tools, drawButtons);
  showSites("fit");
  return section(
    "Sites",
    siteFile(terms, (sites) => change(sites, "fit"), closed),
    search,
    tools,
    field("Kilometres round a new site, lane, city or airport", radius),
    outcome,
    list,
  );
}
