import { type Child, el, svg } from "./dom.js";
import { SEVERITIES } from "./kinds.js";
import type { Layer } from "./layer.js";
import { DEEPEST_RISK } from "./map-style.js";

const entry = (...children: Child[]): HTMLElement => el("li", {}, ...children);

export function legend(layers: readonly Layer[]): HTMLElement {
  const marks = layers.filter(({ id }) => id !== "risk");
  return el(
    "details",
    { id: "legend", className: "overlay", open: matchMedia("(min-width: 821px) and (min-height: 760px)").matches },
    el("summary", {}, "Legend"),
    el("ul", {}, ...SEVERITIES.toReversed().map((severity) => entry(el("span", `symbol ${severity}`), severity))),
    el(
      "ul",
      {},
      entry("Country risk 0", el("span", "swatch scale"), `${DEEPEST_RISK}+`),
      entry(el("span", "swatch"), "unknown"),
    ),
    el("ul", {}, ...marks.map(({ id, mark, name }) => entry(svg("0 0 24 24", mark, `mark ${id}`), name))),
    el(
      "p",
      "quiet",
      "Grey is unknown, not calm. Hatching is not recorded. A dot is an event with no room for its symbol.",
    ),
  );
}
