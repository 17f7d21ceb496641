// Controls change the view, and everything on the page is drawn from it, so Back restores both together.
import { readAddress, type Span, type ViewState, writeAddress } from "./address.js";
import { HOUR_MS } from "./format.js";

type Watcher = { parts: readonly (keyof ViewState)[]; act: (state: ViewState) => void };

const watchers = new Set<Watcher>();
let current = readAddress(location.hash).state;

export const view = (): ViewState => current;

/** `replace` is for changes that Back should not step through, such as panning. */
export function changeView(change: Partial<ViewState>, mode: "push" | "replace" = "push"): void {
  const next = { ...current, ...change };
  const fragment = writeAddress(next);
  if (fragment === writeAddress(current)) return;
  history[mode === "push" ? "pushState" : "replaceState"](null, "", location.pathname + fragment);
  adopt(next);
}

/** Acts now, and whenever one of the parts changes, until the signal aborts. */
export function watchView(parts: Watcher["parts"], act: Watcher["act"], signal?: AbortSignal): void {
  const watcher = { parts, act };
  watchers.add(watcher);
  signal?.addEventListener("abort", () => watchers.delete(watcher));
  act(current);
}

/** The times that a view stands for at this moment. */
export function spanOf({ range, asOf }: ViewState): Span {
  const end = asOf ?? Date.now();
  return "hours" in range ? { start: end - range.hours * HOUR_MS, end } : range;
}

/** True while the view moves on with the clock. */
export const isLive = ({ range, asOf }: ViewState): boolean => "hours" in range && asOf === undefined;

function adopt(next: ViewState): void {
  const last = current;
  current = next;
  for (const { parts, act } of watchers)
    if (parts.some((part) => JSON.stringify(last[part]) !== JSON.stringify(next[part]))) act(current);
}

addEventListener("popstate", () => adopt(readAddress(location.hash).state));
