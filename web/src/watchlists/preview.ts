import type { alerts } from "../../../client/src/index.js";
import { api } from "../api.js";
import { coverageNotes } from "../coverage-notes.js";
import { type Child, el, fill } from "../dom.js";
import { actionButton, counted, longList, outcomeArea, section, warningList } from "../forms.js";
import { alertRow } from "./alert-log.js";
import type { Draft } from "./draft.js";

const DAYS = [1, 7, 30, 90];

/** `clear` is for when the terms change, as the preview is then of something else. */
export function previewSection(draft: Draft, closed: AbortSignal): { element: HTMLElement; clear(): void } {
  const outcome = outcomeArea();
  let running: AbortController | undefined;
  const clear = (): void => {
    running?.abort();
    fill(outcome);
  };
  const options = DAYS.map(
    (count) => new Option(`The last ${counted(count, "day")}`, String(count), false, count === 7),
  );
  const range = el("select", { ariaLabel: "Days to preview", onchange: clear }, ...options);
  const preview = async (): Promise<void> => {
    running = new AbortController();
    const signal = AbortSignal.any([closed, running.signal]);
    const { name: _, ...terms } = draft.terms;
    // Naming the saved watchlist would bring back the sites or kinds that the draft has emptied.
    const request = { ...terms, days: Number(range.value) } as alerts.PreviewWatchlistRequest;
    try {
      fill(outcome, ...resultOf(await api.alerts.previewWatchlist(request, { signal })));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  };
  const controls = el("div", "actions", range, actionButton("Preview", outcome, preview));
  return { element: section("What it would have sent", controls, outcome), clear };
}

function resultOf({ alerts, total, truncated, warnings, coverage }: alerts.PreviewWatchlistResponse): Child[] {
  const isComplete = coverage.every(({ complete }) => complete);
  const found = total > 0 ? counted(total, "alert") : "No alerts";
  return [
    el(
      "p",
      {},
      el("strong", {}, isComplete ? `${found}.` : `${found} in what was recorded.`),
      truncated && ` The newest ${alerts.length} are listed.`,
      " Nothing was sent.",
    ),
    coverageNotes(coverage),
    warningList(warnings),
    longList(alerts, 5, (alert) => alertRow(alert)),
  ];
}
