import { NewsServiceRoutes } from "../../../gen/worldmon/news/v1/news_routes.js";
import { Models } from "../../datasets/language-models.js";
import { llm, type Tier } from "../../providers/llm/servers.js";
import { defineDomain } from "../../request/domain.js";
import { Failure, publicKind } from "../../upstream/failure.js";
import { MAX_HEADLINES, summaryPrompt } from "./prompt.js";

export const news = defineDomain(NewsServiceRoutes, {
  providers: { summarizeArticle: [llm] },
  create(deps) {
    const models = new Models(deps);
    return {
      async summarizeArticle(request, context) {
        const { provider, headlines } = request;
        const answer = await models.ask(context, provider as Tier, summaryPrompt(request));
        if (answer instanceof Failure) {
          const { kind, message } = answer;
          return kind === "not_configured"
            ? { provider, fallback: true, skipped: true, reason: `${provider} is not configured: ${message}.` }
            : {
                provider,
                fallback: true,
                reason: `${provider}: ${message}.`,
                error: message,
                errorType: publicKind(kind),
              };
        }
        if (headlines.length > MAX_HEADLINES)
          context.note(llm, `Only the first ${MAX_HEADLINES} of ${headlines.length} headlines were used`);
        const { value, model, cached, tokens } = answer;
        return { summary: value, model, provider: cached ? "cache" : provider, cached, tokens };
      },
    };
  },
});
