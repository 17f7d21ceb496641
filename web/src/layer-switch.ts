import { el } from "./dom.js";
import { changeView, view, watchView } from "./view.js";

export const isOn = (layer: string): boolean => !view().off.includes(layer);

/** A layer's checkbox, with its symbol and name. */
export function layerSwitch(layer: string, symbol: Node, name: string): HTMLElement {
  const input = el("input", { type: "checkbox" });
  input.onchange = () => {
    const others = view().off.filter((id) => id !== layer);
    changeView({ off: input.checked ? others : [...others, layer] });
  };
  watchView(["off"], () => {
    input.checked = isOn(layer);
  });
  return el("label", {}, input, symbol, name);
}
