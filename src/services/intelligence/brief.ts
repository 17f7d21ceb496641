import type { MessageInitShape } from "@bufbuild/protobuf";
import type { GetCountryIntelBriefResponseSchema } from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { ApiError } from "../../base/errors.js";
import type { Settings } from "../../base/settings.js";
import { HOUR_MS } from "../../base/time.js";
import type { Models } from "../../datasets/language-models.js";
import type { RiskScores } from "../../datasets/risk/scores.js";
import { isThin, summaryOf, UNSCORED } from "../../datasets/risk/summary.js";
import { llm } from "../../providers/llm/servers.js";
import { type Country, countryByCode } from "../../reference/countries.js";
import type { RequestContext } from "../../request/context.js";
import { displacementFacts, earthquakeFacts, marketFacts, riskFacts, type Statement, TOPICS } from "./brief-facts.js";
import { headlineFacts } from "./brief-headlines.js";
import { advisoryFacts, hazardFacts } from "./brief-warnings.js";

type Fact = Statement & { number: number };

const instructions =
  "Write a situation brief on the country, in English Markdown, in at most 250 words, the gravest matters first. Use " +
  "the facts alone: add no event, name, figure or background from your own knowledge, and make no forecast. Cite each " +
  "fact that you use by its number, as [1]. Copy figures exactly. Call headlines and machine-coded counts reports, not " +
  "established events. Give travel advice with its issuer, in that issuer's words. " +
  "Say that nothing is known of the missing_topics, not that they are calm. Write no links or HTML.";

/** Many Markdown renderers turn a bare URL into a link. */
const withoutBareLinks = (text: string): string => text.replace(/:(?=\/\/)|(?<=\bwww)\./gi, "\\$&");

/** Headlines and place names are other people's text, and must not become links, images or HTML. */
const asMarkdownText = (text: string): string =>
  withoutBareLinks(text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>&|~]/g, "\\$&"));

function digestOf(
  country: Country,
  lead: readonly string[],
  facts: readonly Fact[],
  missingTopics: readonly string[],
): string {
  const sections = TOPICS.filter((topic) => !missingTopics.includes(topic)).map((topic) => {
    const lines = facts
      .filter((fact) => fact.topic === topic)
      .map(({ text, number }) => `- ${asMarkdownText(text)} [${number}]`);
    return `## ${topic.replace(/^./, (letter) => letter.toUpperCase())}\n\n${lines.join("\n")}`;
  });
  const gaps = missingTopics.length > 0 ? [`No data on: ${missingTopics.join(", ")}.`] : [];
  return [`# ${country.name}`, ...lead, ...sections, ...gaps].join("\n\n");
}

/** Without citations, list numbers and thousands separators. */
function figuresIn(text: string): string[] {
  const bare = text.replace(/\[[\d, -]+\]|^\s*\d+\.\s|(?<=\d),(?=\d{3})/gm, "");
  return (bare.match(/\d+(?:\.\d+)?/g) ?? []).map((figure) => String(Number(figure)));
}

/** A headline can talk a model into writing a link, an image or HTML. Only the words are kept. */
function withoutLinks(markdown: string): string {
  return withoutBareLinks(markdown)
    .replace(/!?\[([^\]\n]*)\]\([^)\n]*\)/g, "$1")
    .replace(/\](?=[(:])/g, "]\\")
    .replaceAll("<", "&lt;");
}

export async function countryBrief(
  countryCode: string,
  context: RequestContext,
  risk: RiskScores,
  models: Models,
  settings: Settings,
): Promise<MessageInitShape<typeof GetCountryIntelBriefResponseSchema>> {
  const country = countryByCode(countryCode) as Country;
  const assessing = risk.assess(context);
  const gathered = await Promise.all([
    assessing.then((assessment) => [...riskFacts(country, assessment), ...displacementFacts(country, assessment)]),
    earthquakeFacts(country, context),
    marketFacts(country, context),
    hazardFacts(country, context),
    advisoryFacts(country, context),
    headlineFacts(country, context, settings),
  ]);
  const byTopic = TOPICS.flatMap((topic) => gathered.flat().filter((fact) => fact.topic === topic));
  const facts = byTopic.map((fact, index) => ({ ...fact, number: index + 1 }));
  if (facts.length === 0) {
    const error = context.toUnavailableError();
    // The server wrote the search query, so its rejection is not the caller's error.
    throw error.code === "invalid_argument" ? new ApiError("upstream_unavailable", error.message) : error;
  }
  const missingTopics = TOPICS.filter((topic) => !facts.some((fact) => fact.topic === topic));
  const score = (await assessing).scores.find(({ region }) => region === country.alpha2);
  const riskSummary = score ? summaryOf(score) : UNSCORED;
  const known = { countryCode, countryName: country.name, riskSummary, facts, missingTopics };

  const data = {
    country: country.name,
    facts: facts.map(({ number, topic, text }) => ({ number, topic, text })),
    missing_topics: missingTopics,
  };
  const answer = await models.firstText(context, { instructions, data, cacheForMs: HOUR_MS, maxTokens: 1600 });
  if (!answer) {
    context.note(llm, "No model answered, so the brief is a plain digest of the facts");
    return {
      ...known,
      brief: digestOf(country, score ? [] : [UNSCORED], facts, missingTopics),
      model: "fact-digest",
      generatedAt: BigInt(context.nowMs),
    };
  }
  const supported = new Set(facts.flatMap(({ text }) => figuresIn(text)));
  const text = withoutLinks(answer.value);
  const unsupportedFigures = [...new Set(figuresIn(text))].filter((figure) => !supported.has(figure));
  // A model cannot be relied on to say this first.
  const brief = score && !isThin(score) ? text : `${riskSummary}\n\n${text}`;
  return { ...known, brief, model: answer.model, generatedAt: BigInt(answer.generatedAtMs), unsupportedFigures };
}
