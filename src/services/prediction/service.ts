import { PredictionServiceRoutes } from "../../../gen/worldmon/prediction/v1/prediction_routes.js";
import { invalid, quoted } from "../../base/errors.js";
import { type Listing, tagsOf, wordsOf } from "../../models/prediction-listing.js";
import { hasClosed, KALSHI_SELECTIONS, kalshi, kalshiMarkets } from "../../providers/kalshi/index.js";
import { polymarket, polymarketBusiest, polymarketSearch, polymarketTagged } from "../../providers/polymarket/index.js";
import { MAIN_CATEGORIES } from "../../reference/prediction-categories.js";
import type { Reading, RequestContext } from "../../request/context.js";
import { defineDomain } from "../../request/domain.js";
import { pageRanked } from "../../request/pages.js";
import { rankingOf } from "./ranking.js";

function readPolymarket(context: RequestContext, tag: string | null, query: string): Promise<Reading<Listing[]>>[] {
  return [
    ...(query ? [context.read(polymarketSearch, { text: query.toLowerCase().replace(/\s+/g, " "), tag })] : []),
    tag === null || MAIN_CATEGORIES.has(tag)
      ? context.read(polymarketBusiest, tag)
      : context.read(polymarketTagged, tag),
  ];
}

export const prediction = defineDomain(PredictionServiceRoutes, {
  providers: { listPredictionMarkets: [polymarket, kalshi] },
  identifiers: [
    {
      name: "categories",
      parameters: { listPredictionMarkets: "category" },
      isComplete: false,
      values: () => [...MAIN_CATEGORIES].map(([id, name]) => ({ id, name })),
    },
  ],
  create: () => ({
    async listPredictionMarkets({ category, query }, context) {
      const [words, tags] = [wordsOf(query), tagsOf(category)];
      if (query && words.length === 0) throw invalid("query must have a letter or a digit.");
      if (category && tags.length === 0) throw invalid("category must have a letter or a digit.");
      const readings = await Promise.all([
        ...(category ? tags : [null]).flatMap((tag) => readPolymarket(context, tag, query)),
        ...KALSHI_SELECTIONS.map((selection) => context.read(kalshiMarkets, selection)),
      ]);
      const lists = readings.flatMap(({ value }) => (value?.length ? [value] : []));
      if (context.sourceReport.empty || (lists.length === 0 && context.sourceReport.degraded))
        throw context.toUnavailableError();
      const ranked = rankingOf([tags.join(), ...lists]);
      if (ranked.length === 0 && !tags.every((tag) => MAIN_CATEGORIES.has(tag))) {
        const main = [...MAIN_CATEGORIES.values()].join(", ");
        context.note(polymarket, `No open market was found in ${quoted(category)}. The main categories are ${main}`);
      }
      const keep = (listing: Listing): boolean =>
        !hasClosed(listing, context.nowMs) && words.every((word) => listing.words.includes(` ${word}`));
      // The whole ranking is indexed once, and a filtered one on each request.
      const matching = ranked.every(keep) ? ranked : ranked.filter(keep);
      const { items, pagination } = await pageRanked(context, matching, ({ market }) => market.id);
      const name = MAIN_CATEGORIES.get(category.toLowerCase()) ?? category;
      const markets = items.map(({ market }) =>
        name && market.category !== name ? { ...market, category: name } : market,
      );
      return { markets, pagination };
    },
  }),
});
