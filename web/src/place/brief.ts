import type { intelligence } from "../../../client/src/index.js";
import { api } from "../api.js";
import { type Child, el, fill, outsideLink } from "../dom.js";
import { ago } from "../format.js";
import { actionButton, outcomeArea, section } from "../forms.js";
import { markdown } from "../markdown.js";
import { sourceLines } from "../status.js";

/** It is written only on request, as it may cost a model call. */
export function countryBrief(code: string, closed: AbortSignal): HTMLElement {
  const outcome = outcomeArea();
  const write = actionButton("Write today's brief", outcome, async () => {
    fill(outcome, el("p", "quiet waiting", "Writing…"));
    fill(outcome, ...briefOf(await api.intelligence.getCountryIntelBrief({ country_code: code }, { signal: closed })));
  });
  return section("Brief", el("div", "actions", write), outcome);
}

function briefOf(reply: intelligence.GetCountryIntelBriefResponse): Child[] {
  const { brief, model, generated_at, facts, unsupported_figures, sources } = reply;
  const listed = facts.map(({ number, text, providers, url }) =>
    el("li", { value: number }, text, el("span", "quiet", ` ${providers.join(", ")} `), outsideLink(url)),
  );
  return [
    markdown(brief),
    unsupported_figures.length > 0 &&
      el("p", "caution", `These figures are in none of the facts: ${unsupported_figures.join(", ")}`),
    el("p", "quiet", `Written by ${model}, ${ago(generated_at)}`),
    el(
      "details",
      {},
      el("summary", {}, `The ${facts.length} facts behind it`),
      el("ol", "facts", ...listed),
      sourceLines(sources),
    ),
  ];
}
