import type { SummarizeArticleRequest } from "../../../gen/worldmon/news/v1/news_pb.js";
import { invalid, quoted } from "../../base/errors.js";
import { HOUR_MS } from "../../base/time.js";
import type { Prompt } from "../../providers/llm/chat.js";

export const MAX_HEADLINES = 8;

const READERS_BY_VARIANT = new Map([
  ["full", "world affairs"],
  ["tech", "technology"],
]);

const TASK_BY_MODE: Readonly<Record<string, string>> = {
  "": "Summarise the headlines in one balanced paragraph.",
  brief: "Summarise the headlines in 2 or 3 sentences, the most important first.",
  analysis:
    "Analyse the headlines in three paragraphs: context, implications and your assessment. " +
    "Make clear which statements are your own inference.",
};

const FAITHFUL =
  "Add no events, names or figures that the data does not give, and do not merge unrelated stories. " +
  "If there is a geo_context, use it as background only. Answer in plain text, with no preamble.";

/** Throws a 400 for a language or variant that is not known. */
export function summaryPrompt({ headlines, mode, geoContext, variant, lang }: SummarizeArticleRequest): Prompt {
  const language = languageName(lang);
  if (!language) throw invalid(`lang must be a language code such as en or pt-BR, not ${quoted(lang)}.`);
  const readers = READERS_BY_VARIANT.get(variant.toLowerCase() || "full");
  const data = { headlines: headlines.slice(0, MAX_HEADLINES), geo_context: geoContext || undefined };
  if (mode === "translate") {
    return {
      instructions: `Translate each of the headlines into the target_language, one a line, in their order. ${FAITHFUL}`,
      data: { ...data, target_language: readers ? language : (languageName(variant) ?? variant) },
      cacheForMs: HOUR_MS,
      // A translation is as long as its text, and some scripts take a token a character.
      maxTokens: 1000 + data.headlines.join("").length,
    };
  }
  if (!readers) throw invalid(`variant must be full or tech, except in translate mode, not ${quoted(variant)}.`);
  return {
    instructions: `${TASK_BY_MODE[mode]} The readers follow ${readers}. Write in ${language}. ${FAITHFUL}`,
    data,
    cacheForMs: mode === "analysis" ? 4 * HOUR_MS : HOUR_MS,
    maxTokens: mode === "analysis" ? 2000 : 1200,
  };
}

/** The English name comes from the runtime's own tables, so it is safe to put in the instructions. */
function languageName(code: string): string | undefined {
  try {
    const { language, script, region } = new Intl.Locale(code.replaceAll("_", "-"));
    const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
    return names.of([language, script, region].filter(Boolean).join("-"));
  } catch {
    return undefined;
  }
}
