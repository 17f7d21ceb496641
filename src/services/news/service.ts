import type { Headline } from "../../../gen/worldmon/news/v1/news_pb.js";
import { NewsServiceRoutes } from "../../../gen/worldmon/news/v1/news_routes.js";
import { headlinePosition, newsFeeds, readHeadlines } from "../../datasets/headlines.js";
import { Models } from "../../datasets/language-models.js";
import { llm } from "../../providers/llm/servers.js";
import { defineDomain } from "../../request/domain.js";
import { pageSorted } from "../../request/pages.js";
import { summarize } from "./summary.js";

export const news = defineDomain(NewsServiceRoutes, {
  providers: { summarizeArticle: [llm, newsFeeds], listHeadlines: [newsFeeds] },
  create(deps) {
    const models = new Models(deps);
    return {
      summarizeArticle: (request, context) => summarize(request, context, deps.settings, models),
      async listHeadlines(request, context) {
        const stories = await readHeadlines(context, deps.settings, request);
        if (!stories) throw context.toUnavailableError();
        const { since } = request;
        const isRecent = ({ publishedAt }: Headline): boolean =>
          since === undefined || (publishedAt !== undefined && publishedAt >= since);
        const { items, pagination } = pageSorted(context, stories, headlinePosition, isRecent);
        return { headlines: items, pagination };
      },
    };
  },
});
