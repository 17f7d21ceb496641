import type { events } from "../../../client/src/index.js";
import { api } from "../api.js";
import { type Child, el, fill, outsideLink } from "../dom.js";
import { amount, day, minute, words } from "../format.js";
import { button, capitalised, counted, section } from "../forms.js";
import { openPanel } from "../panel-host.js";
import { Poller } from "../poller.js";
import { requestLinks } from "../request-links.js";
import { badge, sourceLines, trouble } from "../status.js";
import { changeView, isLive, spanOf, view, watchView } from "../view.js";
import { riskChart } from "./risk-chart.js";

type Situation = events.GetSituationResponse;

const EVERY_MS = 60_000;

function requestFor(place: events.Place): events.GetSituationRequest {
  const { start, end } = spanOf(view());
  return { place: place.id, start, end: isLive(view()) ? undefined : end, as_of: view().asOf };
}

/** What is going on at a place in the view's range, kept current. */
export function situation(place: events.Place, closed: AbortSignal): HTMLElement {
  const lead = el("div", "stack");
  const scores = el("div", "stack");
  const chartHost = el("div");
  const risk = section("Risk", scores, chartHost);
  const rest = el("div", "stack loose");
  let chart: { country: string; shown: AbortController } | undefined;

  // The chart stays through a refresh, with the length that was chosen for it.
  const showChart = (country: string | undefined): void => {
    if (chart?.country === country) return;
    chart?.shown.abort();
    chart = country ? { country, shown: new AbortController() } : undefined;
    fill(chartHost, chart && riskChart(chart.country, AbortSignal.any([closed, chart.shown.signal])));
  };
  const poller = new Poller(
    EVERY_MS,
    (signal) => api.events.getSituation(requestFor(place), { signal }),
    (state) => {
      const { data } = state;
      fill(lead, trouble(state), ...(data ? leadOf(data) : []));
      fill(scores, ...(data?.risks.map((each, index) => riskOf(each, index === 0, place)) ?? []));
      risk.hidden = !data?.risks.length;
      showChart(data?.risks[0]?.country);
      fill(rest, ...(data ? [eventsOf(data), adviceOf(data), provenanceOf(data, place)] : []));
    },
  );
  closed.addEventListener("abort", () => poller.stop());
  watchView(["range", "asOf"], () => poller.restart(), closed);
  return el("div", "stack loose", lead, risk, rest);
}

const bullets = (texts: readonly string[]): HTMLElement =>
  el("ul", "stack", ...texts.map((text) => el("li", {}, text)));

function leadOf({ summary, area, start, end, not_covered }: Situation): Child[] {
  const { asOf } = view();
  return [
    asOf !== undefined && el("p", {}, badge("stale", `as known at ${minute(asOf)} UTC`)),
    el("p", "lead", summary),
    el("p", "quiet", `${area} · ${minute(start)} to ${minute(end)} UTC`),
    el("details", "caution", el("summary", {}, "What this does not cover"), bullets(not_covered)),
  ];
}

function riskOf(risk: events.SituationRisk, isFirst: boolean, place: events.Place): HTMLElement {
  const { country, country_name, score, trend, summary, evidence } = risk;
  const isOther = place.id !== `country:${country}`;
  const name = isOther && button(country_name, () => openPanel("place", `country:${country}`), "link");
  if (!isFirst) return el("p", "quiet", name, ` ${summary}`);
  const figure = score !== undefined && [
    el("strong", {}, score.toFixed(0)),
    el("span", "quiet", ["of 100", words(trend, "TREND_")].filter(Boolean).join(" · ")),
  ];
  return el(
    "div",
    "stack",
    name,
    figure && el("p", "score", ...figure),
    el("p", figure ? "quiet" : "lead", summary),
    evidence.length > 0 && el("details", "quiet", el("summary", {}, "The evidence"), bullets(evidence)),
  );
}

function eventsOf({ events, counts, left_out }: Situation): Child {
  const seen = counts.filter(({ count }) => count > 0);
  if (events.length === 0 && seen.length === 0) return undefined;
  const cells = (tag: "th" | "td", ...texts: string[]): HTMLElement =>
    el("tr", {}, ...texts.map((text) => el(tag, {}, text)));
  const rows = seen.map(({ kind, count, started, usual, complete }) =>
    cells(
      "td",
      capitalised(words(kind)),
      `${amount(count)}${complete ? "" : "+"}`,
      `${amount(started)}`,
      amount(usual, "", 1) ?? "unknown",
    ),
  );
  return section(
    "Events, worst first",
    el("ul", "rows", ...events.map(eventRow)),
    el("table", "counts", cells("th", "Kind", "Events", "New", "Usually new"), ...rows),
    seen.some(({ complete }) => !complete) && el("p", "quiet", "+ There may be more, as not all was recorded."),
    el("details", "quiet", el("summary", {}, "What is left out"), bullets(left_out)),
  );
}

function eventRow({ id, title, kind, severity, started_at, distance_km }: events.SituationEvent): HTMLElement {
  const facts = [
    capitalised(`${words(severity) ?? "ungraded"} ${words(kind)}`),
    distance_km ? `${amount(distance_km, "km")} away` : "",
    day(started_at),
  ];
  const open = button("", () => changeView({ selected: `event/${id}` }), "row-button");
  fill(open, title, el("span", "quiet", facts.filter(Boolean).join(" · ")));
  return el("li", {}, open);
}

function adviceOf({ advisories }: Situation): Child {
  const rows = advisories.map(({ issuer, destination, advice, updated_at, url }) =>
    el(
      "li",
      {},
      el("p", {}, `${destination}: ${advice}`),
      el("p", "quiet", outsideLink(url, issuer) ?? issuer, updated_at ? ` · ${day(updated_at)}` : ""),
    ),
  );
  return rows.length > 0 && section("Travel advice", el("ul", "rows", ...rows));
}

function provenanceOf({ people, sources }: Situation, place: events.Place): HTMLElement {
  return el(
    "div",
    "stack",
    people &&
      el("p", "quiet", `An estimated ${counted(people.count, "person lives", "people live")} here. ${people.method}`),
    el(
      "details",
      {},
      el("summary", {}, "Sources and request"),
      sourceLines(sources),
      requestLinks((options) => api.events.getSituation.url(requestFor(place), options), []),
    ),
  );
}
