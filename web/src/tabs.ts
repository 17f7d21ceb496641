import { el } from "./dom.js";

/** Buttons that each show one pane, and hide the others. */
export function tabs(panes: Readonly<Record<string, HTMLElement>>): HTMLElement {
  const entries = Object.entries(panes).map(([name, pane]) => ({
    pane,
    button: el("button", { type: "button", onclick: () => show(pane) }, name),
  }));
  const show = (chosen: HTMLElement | undefined): void => {
    for (const { pane, button } of entries) {
      pane.hidden = pane !== chosen;
      button.ariaPressed = String(pane === chosen);
    }
  };
  show(entries[0]?.pane);
  return el(
    "div",
    { className: "side-tabs", role: "group", ariaLabel: "Lists" },
    ...entries.map(({ button }) => button),
  );
}
