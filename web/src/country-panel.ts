import type { intelligence } from "../../client/src/index.js";
import { api } from "./api.js";
import { type Child, el, fill, outsideLink } from "./dom.js";
import { ago, countryName, HOUR_MS, words } from "./format.js";
import { markdown } from "./markdown.js";
import type { PanelContent } from "./panel-host.js";
import { type Loaded, Poller } from "./poller.js";
import { requestLinks, type UrlOf } from "./request-links.js";
import { sparkline } from "./sparkline.js";
import { badge, sourceLines, toneOf, trouble } from "./status.js";

const HISTORY_DAYS = 30;
// Arrow keys run through the list of countries, and each brief may cost a model call.
const SETTLE_MS = 400;

export function countryPanel(place: string, closed: AbortSignal): PanelContent {
  const code = place.replace("country:", "");
  const { getRiskScores, getCountryIntelBrief } = api.intelligence;
  const forRisk = { region: code, history_days: HISTORY_DAYS };
  const forBrief = { country_code: code };
  const parts = [
    part(
      "Risk",
      (signal) => getRiskScores(forRisk, { signal }),
      (options) => getRiskScores.url(forRisk, options),
      (reply) => riskOf(reply.cii_scores[0]),
    ),
    part(
      "Brief",
      (signal) => getCountryIntelBrief(forBrief, { signal }),
      (options) => getCountryIntelBrief.url(forBrief, options),
      briefOf,
    ),
  ];
  const settled = setTimeout(() => parts.map(({ poller }) => poller.restart()), SETTLE_MS);
  closed.addEventListener("abort", () => {
    clearTimeout(settled);
    for (const { poller } of parts) poller.stop();
  });
  return { title: countryName(code) ?? code, content: parts.map(({ element }) => element) };
}

function part<Reply extends Loaded>(
  title: string,
  load: (signal: AbortSignal) => Promise<Reply>,
  urlOf: UrlOf,
  contentOf: (reply: Reply) => Child[],
): { element: HTMLElement; poller: Poller<Reply> } {
  const element = el("section", {}, el("h3", {}, title, badge("loading")));
  const poller = new Poller(HOUR_MS / 4, load, (state) => {
    const tone = toneOf(state, false);
    fill(
      element,
      el("h3", {}, title, tone !== "fresh" && badge(tone)),
      trouble(state),
      ...(state.data ? contentOf(state.data) : []),
      el(
        "details",
        {},
        el("summary", {}, "Sources and request"),
        sourceLines(state.data?.sources ?? []),
        requestLinks(urlOf),
      ),
    );
  });
  return { element, poller };
}

function riskOf(score: intelligence.CiiScore | undefined): Child[] {
  if (!score)
    return [el("p", "quiet", "No score: there is too little data on this country, which is not the same as calm.")];
  const { combined_score, score_low, score_high, trend, coverage, components, history } = score;
  const line = sparkline(
    history.map((day) => [Date.parse(day.date), day.combined_score]),
    "history",
    [0, 100],
  );
  return [
    el(
      "p",
      "score",
      el("strong", {}, combined_score.toFixed(0)),
      el(
        "span",
        "quiet",
        ["of 100", words(trend, "TREND_"), `${Math.round(coverage * 100)}% coverage`].filter(Boolean).join(" · "),
      ),
    ),
    el(
      "p",
      "quiet",
      `With the inputs that are missing, it could lie from ${score_low.toFixed(0)} to ${score_high.toFixed(0)}.`,
    ),
    line,
    el(
      "p",
      "quiet",
      line ? `Daily scores from ${history[0]?.date} to ${history.at(-1)?.date}` : "A history grows here, day by day.",
    ),
    ...components.map(({ name, score: value, evidence }) =>
      el(
        "label",
        "component",
        el("span", {}, words(name)),
        el("progress", { max: 100, value }),
        el("span", "count", value.toFixed(0)),
        el("span", "quiet", evidence),
      ),
    ),
  ];
}

function briefOf({
  brief,
  model,
  generated_at,
  facts,
  unsupported_figures,
}: intelligence.GetCountryIntelBriefResponse): Child[] {
  const listed = facts.map(({ number, text, providers, url }) =>
    el("li", { value: number }, text, el("span", "quiet", ` ${providers.join(", ")} `), outsideLink(url)),
  );
  return [
    markdown(brief),
    unsupported_figures.length > 0 &&
      el("p", "caution", `These figures are in none of the facts: ${unsupported_figures.join(", ")}`),
    el("p", "quiet", `Written by ${model}, ${ago(generated_at)}`),
    el("details", {}, el("summary", {}, `The ${facts.length} facts behind it`), el("ol", "facts", ...listed)),
  ];
}
