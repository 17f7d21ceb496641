import { api } from "./api.js";
import { doubtfulKinds } from "./coverage.js";
import { type Child, el, fill } from "./dom.js";
import { keyOf } from "./drawing.js";
import { MOST_EVENTS } from "./event-copy.js";
import type { EventsInView } from "./events-in-view.js";
import { ago, amount, day } from "./format.js";
import { button } from "./forms.js";
import { type Kind, kindsOn, severityOf } from "./kinds.js";
import { openPanel } from "./panel-host.js";
import type { PlacedEvent } from "./placed-event.js";
import { requestLinks } from "./request-links.js";
import { trouble } from "./status.js";
import { kindSymbol } from "./symbols.js";
import { changeView, isLive, view, watchView } from "./view.js";

const PAGE = 50;

/** The request and downloads for some kinds in view. The function that it gives brings them up to date. */
export function eventDownloads(inView: EventsInView, host: HTMLElement): (kinds: Kind[]) => void {
  let last = "";
  return (kinds) => {
    const filters = inView.filters(kinds);
    const vague = inView.box
      ? inView.shown.filter(({ isVague, event }) => isVague && kinds.includes(event.kind as Kind))
      : [];
    const state = JSON.stringify([filters, vague.length]);
    if (state === last) return;
    last = state;
    fill(
      host,
      kinds.length > 0 &&
        requestLinks((options) => api.events.listEvents.url(filters, options), ["csv", "ndjson", "geojson"]),
      vague.length > 0 &&
        el(
          "p",
          "quiet",
          `A download of an area leaves out the ${amount(vague.length)} that are known only by country.`,
        ),
    );
  };
}

/** What is in view, worst first. */
export function eventList(inView: EventsInView): HTMLElement {
  const [total, notes, list, links] = [el("h2", { id: "total" }), el("div", "notes"), el("ol", "events"), el("div")];
  const more = el("button", { type: "button", className: "more" }, "Show more");
  const order = el("span", "quiet");
  const showDownloads = eventDownloads(inView, links);
  let listed = PAGE;
  let lastBox = inView.box;
  const show = (): void => {
    const { shown, copy, box } = inView;
    if (box !== lastBox) listed = PAGE;
    lastBox = box;
    const isKnown = shown.length > 0 || !(copy.isLoading || copy.error || doubtfulKinds(inView).length > 0);
    const count = `${amount(shown.length)}${copy.isLoading || copy.isCut ? "+" : ""} event${shown.length === 1 ? "" : "s"}`;
    fill(total, isKnown ? `${count} ${box ? "in view" : "worldwide"}` : "Events");
    fill(order, shown.length > 1 && "Worst first");
    fill(notes, ...notesOn(inView));
    fill(list, ...shown.slice(0, listed).map(row));
    more.hidden = shown.length <= listed;
    showDownloads(kindsOn(view().off));
  };
  more.onclick = () => {
    listed += PAGE;
    show();
    list.querySelectorAll("button")[listed - PAGE]?.focus();
  };
  inView.listen(show);
  watchView(["selected"], show);
  const downloads = el("details", { id: "downloads" }, el("summary", {}, "Download, or copy the request"), links);
  return el("div", {}, el("div", "list-head", total, order, notes, downloads), list, more);
}

function notesOn(inView: EventsInView): Child[] {
  const { copy, shown } = inView;
  if (inView.hasNoHistory)
    return [el("p", "caution", "This server records no events. Layers has what its providers say now.")];
  if (copy.error) return [trouble({ error: copy.error })];
  if (copy.isLoading) return [trouble({ error: inView.coverage.error })];
  if (copy.isCut)
    return [el("p", "caution", `Only the newest ${amount(MOST_EVENTS)} are shown. Zoom in or shorten the range.`)];
  if (copy.isNarrowed && inView.box)
    return [el("p", "quiet", "The range is so full that events known only by country are left out.")];
  if (shown.length > 0) return [];
  if (kindsOn(view().off).length === 0) return [el("p", "quiet", "Every kind of event is switched off in Layers.")];
  if (!inView.coverage.data) return [trouble(inView.coverage)];
  return doubtfulKinds(inView).length > 0
    ? [
        el("p", "caution", "Nothing was recorded here, but coverage has gaps, so something may have happened."),
        isLive(view()) && button("Check the sources", () => openPanel("sources"), "link"),
      ]
    : [el("p", "quiet", "All of this range was recorded, and nothing was reported here.")];
}

function row(placed: PlacedEvent): HTMLElement {
  const { kind, title, started_at, ended_at, time_precision, status } = placed.event;
  const [key, severity] = [keyOf(placed), severityOf(placed.event)];
  const began = time_precision === "DAY" || !isLive(view()) ? day(started_at) : ago(started_at);
  const about = [
    severity === "unknown" ? "severity unknown" : severity,
    began,
    status === "ACTIVE" ? "ongoing" : ended_at > started_at && "ended",
  ];
  const open = el(
    "button",
    {
      type: "button",
      value: key,
      ariaCurrent: String(view().selected === key),
      onclick: () => changeView({ selected: key }),
    },
    kindSymbol(kind as Kind, severity),
    el("span", "title", title),
    el("span", "quiet", about.filter(Boolean).join(" · ")),
  );
  return el("li", {}, open);
}
