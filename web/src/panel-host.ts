// One panel is open at a time. It covers the lists, at the side on a desk and below on a phone, and never the map.
import { byId, type Child, fill } from "./dom.js";
import { changeView, view, watchView } from "./view.js";

export interface PanelContent {
  title: string;
  content: Child[];
}

/** Builds a panel from the address's `subject`, which anyone may have typed. `closed` aborts when it goes. */
export type Panel = (subject: string, closed: AbortSignal) => PanelContent;

export function openPanel(panel: string, subject = ""): void {
  changeView({ panel, subject, selected: "" });
}

export function closePanel(): void {
  changeView({ panel: "", subject: "" });
}

export function setPanelTitle(title: string): void {
  fill(byId("drawer-title"), title);
}

/** Shows whichever of these the view names, from now on. */
export function hostPanels(panels: Readonly<Record<string, Panel>>): void {
  const host = byId("drawer");
  let showing: AbortController | undefined;
  let opener: Element | null = null;
  byId("close-drawer").onclick = closePanel;
  watchView(["panel", "subject"], ({ panel, subject }) => {
    showing?.abort();
    const build = Object.hasOwn(panels, panel) ? panels[panel] : undefined;
    if (build && !host.contains(document.activeElement)) opener = document.activeElement;
    host.hidden = !build;
    byId("side").inert = Boolean(build);
    if (!build) {
      fill(byId("drawer-body"));
      if (opener instanceof HTMLElement && !view().selected) opener.focus();
      return;
    }
    showing = new AbortController();
    const { title, content } = build(subject, showing.signal);
    setPanelTitle(title);
    fill(byId("drawer-body"), ...content);
    host.scrollTop = 0;
    byId("drawer-title").focus();
  });
}
