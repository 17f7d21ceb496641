import { HistoryServiceRoutes } from "../../../gen/worldmon/history/v1/history_routes.js";
import { dailyScoreCopier } from "../../datasets/series/daily-scores.js";
import { subjectsWithSeries } from "../../datasets/series/subjects.js";
import { allKinds } from "../../ingest/kinds/index.js";
import { defineDomain } from "../../request/domain.js";
import { getSeries } from "./get-series.js";
import { listSeries } from "./list-series.js";

const providers = new Set([
  ...subjectsWithSeries.flatMap((subject) => subject.providers),
  ...allKinds.flatMap(({ sources }) => sources.map(({ provider }) => provider)),
]);

export const history = defineDomain(HistoryServiceRoutes, {
  providers: { listSeries: [], getSeries: [...providers] },
  create(deps) {
    const copyDailyScores = dailyScoreCopier(deps);
    return {
      async listSeries(request, context) {
        await copyDailyScores(context.nowMs);
        return listSeries(request, context, deps);
      },
      async getSeries(request, context) {
        await copyDailyScores(context.nowMs);
        return getSeries(request, context, deps);
      },
    };
  },
});
