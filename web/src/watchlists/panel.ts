import type { alerts } from "../../../client/src/index.js";
import { api } from "../api.js";
import { type Child, el, fill } from "../dom.js";
import { actionButton, button, counted, failure, outcomeArea, section, warningList } from "../forms.js";
import { openPanel, type PanelContent, setPanelTitle } from "../panel-host.js";
import { alertLog } from "./alert-log.js";
import { channelsSection } from "./channels.js";
import { discardDraft, NEW, type Site, startDraft, unsavedDraft } from "./draft.js";
import { editor } from "./editor.js";
import { SiteLayer } from "./site-layer.js";
import { describeCondition, describeWatchlist } from "./wording.js";

/** By watchlist id. Only the reply to a save has them. */
const lastWarnings = new Map<string, readonly string[]>();

const show = (subject = ""): void => openPanel("watchlists", subject);

/** Opens the editor of a new watchlist, with one more site. */
export function watchSite(site: Site): void {
  const { terms } = unsavedDraft(NEW) ?? startDraft();
  terms.name ||= site.name ?? "";
  if (!terms.sites.some(({ place }) => place === site.place)) terms.sites = [site, ...terms.sites];
  show(NEW);
}

/** The subject is empty for the list, `new`, a watchlist's id, or its id and `/edit`. */
export function watchlistsPanel(subject: string, closed: AbortSignal): PanelContent {
  const [id = "", action] = subject.split("/");
  const body = el("div", "stack loose", el("p", "quiet waiting", "Loading…"));
  const page = !id ? listPage : id === NEW || action ? editPage : watchlistPage;
  const load = (): Promise<void> =>
    page(id, closed).then(
      (content) => fill(body, ...content),
      (error: unknown) => fill(body, failure(error), button("Try again", load, "link")),
    );
  void load();
  return {
    title: id === NEW ? "New watchlist" : "Watchlists",
    content: [id && button("‹ All watchlists", () => show(), "link"), body],
  };
}

async function listPage(_: string, signal: AbortSignal): Promise<Child[]> {
  // A key has no more watchlists than one page holds.
  const { watchlists } = await api.alerts.listWatchlists({}, { signal });
  const row = (watchlist: alerts.Watchlist): HTMLElement => {
    const channels = watchlist.channels.length > 0 ? counted(watchlist.channels.length, "channel") : "no channel";
    const open = button("", () => show(watchlist.id), "row-button");
    fill(open, el("strong", {}, watchlist.name), el("span", "quiet", `${describeWatchlist(watchlist)} · ${channels}`));
    return el("li", {}, open);
  };
  return [
    watchlists.length > 0
      ? el("ul", "rows", ...watchlists.map(row))
      : el("p", {}, "You have no watchlist yet. One tells you when something happens near your sites, lanes or areas."),
    button(unsavedDraft(NEW) ? "Go on with the new watchlist" : "New watchlist", () => show(NEW), "primary"),
    watchlists.length > 0 && alertLog("", () => watchlists, signal).element,
  ];
}

async function read(id: string, signal: AbortSignal): Promise<alerts.Watchlist> {
  const { watchlist } = await api.alerts.getWatchlist({ id }, { signal });
  signal.throwIfAborted();
  return watchlist as alerts.Watchlist;
}

async function editPage(id: string, closed: AbortSignal): Promise<Child[]> {
  // Asking first means that a key without the scope is told before any work is done.
  if (id === NEW) await api.alerts.listWatchlists({ page_size: 1 }, { signal: closed });
  const draft = unsavedDraft(id) ?? startDraft(id === NEW ? undefined : await read(id, closed));
  if (draft.saved) setPanelTitle(`Edit ${draft.saved.name}`);
  return editor(draft, closed, (saved) => {
    discardDraft(id);
    if (saved?.watchlist) lastWarnings.set(saved.watchlist.id, saved.warnings);
    if (!closed.aborted) show(saved?.watchlist?.id ?? draft.saved?.id);
  });
}

async function watchlistPage(id: string, closed: AbortSignal): Promise<Child[]> {
  const shown = { watchlist: await read(id, closed) };
  const { name, sites, conditions } = shown.watchlist;
  setPanelTitle(name);
  void new SiteLayer(closed).show(sites, "fit");
  const log = alertLog(id, () => [shown.watchlist], closed);
  const outcome = outcomeArea();
  const warnings = el("div", "outcome", warningList(lastWarnings.get(id) ?? []));
  const onSave = (latest: readonly string[]): void => {
    lastWarnings.set(id, latest);
    fill(warnings, warningList(latest));
    log.refresh();
  };
  const remove = async (): Promise<void> => {
    if (!confirm(`Delete “${name}” with its alerts? This cannot be undone.`)) return;
    await api.alerts.deleteWatchlist({ id });
    discardDraft(id);
    show();
  };
  const download = async (): Promise<void> => {
    const { text } = await api.alerts.exportSites({ watchlist_id: id });
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    el("a", { href, download: `${name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return [
    section(
      "Watching",
      el("p", {}, describeWatchlist(shown.watchlist)),
      ...conditions.map((condition) => el("p", "quiet", describeCondition(condition))),
      warnings,
      el(
        "div",
        "actions",
        button(unsavedDraft(id) ? "Go on editing" : "Edit or preview", () => show(`${id}/edit`)),
        sites.length > 0 && actionButton("Sites as CSV", outcome, download),
        actionButton("Delete", outcome, remove, "danger"),
      ),
      outcome,
    ),
    channelsSection(shown, log.refresh, onSave),
    log.element,
  ];
}
