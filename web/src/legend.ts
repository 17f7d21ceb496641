import { type Child, el, svg } from "./dom.js";
import { SEVERITIES } from "./kinds.js";
import type { Layer } from "./layer.js";
import { DEEPEST_RISK } from "./map-style.js";

const entry = (...children: Child[]): HTMLElement => el("li", {}, ...children);

export function legend(layers: readonly Layer[]): HTMLElement {
  const severities = SEVERITIES.toReversed().map((severity) => entry(el("span", `symbol ${severity}`), severity));
  const risk = [
    entry("Country risk 0", el("span", "swatch scale"), `${DEEPEST_RISK}+`),
    entry(el("span", "swatch"), "unknown"),
  ];
  const marks = layers
    .filter(({ id }) => id !== "risk")
    .map(({ id, mark, name }) => entry(svg("0 0 24 24", mark, `mark ${id}`), name));
  return el(
    "details",
    { id: "legend", className: "overlay", open: matchMedia("(min-width: 1200px) and (min-height: 760px)").matches },
    el("summary", {}, "Legend"),
    el("div", {}, ...[severities, risk, marks].map((entries) => el("ul", {}, ...entries))),
    el(
      "p",
      "quiet",
      "Grey is unknown, not calm. Hatching marks what was not recorded. A dot is an event with no room for its symbol.",
    ),
  );
}
