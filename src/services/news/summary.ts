import type { MessageInitShape } from "@bufbuild/protobuf";
import type {
  Headline,
  SummarizeArticleRequest,
  SummarizeArticleResponseSchema,
} from "../../../gen/worldmon/news/v1/news_pb.js";
import { invalid } from "../../base/errors.js";
import type { Settings } from "../../base/settings.js";
import { DAY_MS } from "../../base/time.js";
import { leadingStories, readHeadlines } from "../../datasets/headlines.js";
import type { Models } from "../../datasets/language-models.js";
import { llm, type Tier } from "../../providers/llm/servers.js";
import type { RequestContext } from "../../request/context.js";
import { Failure, publicKind } from "../../upstream/failure.js";
import { MAX_HEADLINES, summaryPrompt } from "./prompt.js";

type Summary = MessageInitShape<typeof SummarizeArticleResponseSchema>;

/** Today's headlines fill the room that the caller's own leave. */
async function storiesToAdd(
  { headlines, todaysHeadlines }: SummarizeArticleRequest,
  context: RequestContext,
  settings: Settings,
): Promise<Headline[]> {
  if (!todaysHeadlines || headlines.length >= MAX_HEADLINES) return [];
  const stories = await readHeadlines(context, settings, todaysHeadlines);
  if (!stories && headlines.length === 0) throw context.toUnavailableError();
  return leadingStories(stories ?? [], context.nowMs - DAY_MS).slice(0, MAX_HEADLINES - headlines.length);
}

function whyNoSummary(provider: string, { kind, message }: Failure): Summary {
  return kind === "not_configured"
    ? { provider, fallback: true, skipped: true, reason: `${provider} is not configured: ${message}.` }
    : { provider, fallback: true, reason: `${provider}: ${message}.`, error: message, errorType: publicKind(kind) };
}

export async function summarize(
  request: SummarizeArticleRequest,
  context: RequestContext,
  settings: Settings,
  models: Models,
): Promise<Summary> {
  const { provider } = request;
  if (request.headlines.length === 0 && !request.todaysHeadlines)
    throw invalid("headlines is required, with at least one item, unless todays_headlines is set.");
  const stories = await storiesToAdd(request, context, settings);
  const headlines = [...request.headlines, ...stories.map(({ title }) => title)];
  const prompt = summaryPrompt({ ...request, headlines });
  if (headlines.length === 0)
    return { provider, fallback: true, reason: "No headline of the last 24 hours matches todays_headlines." };
  const answer = await models.ask(context, provider as Tier, prompt);
  if (answer instanceof Failure) return whyNoSummary(provider, answer);
  if (headlines.length > MAX_HEADLINES)
    context.note(llm, `Only the first ${MAX_HEADLINES} of ${headlines.length} headlines were used`);
  const { value, model, cached, tokens } = answer;
  return { summary: value, model, provider: cached ? "cache" : provider, cached, tokens, todaysHeadlines: stories };
}
