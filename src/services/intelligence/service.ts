import { IntelligenceServiceRoutes } from "../../../gen/worldmon/intelligence/v1/intelligence_routes.js";
import { newsFeeds } from "../../datasets/headlines.js";
import { Models } from "../../datasets/language-models.js";
import { RiskScores, riskScoresOf } from "../../datasets/risk/scores.js";
import { riskSubject } from "../../datasets/series/subjects.js";
import { travelAdvisories } from "../../datasets/travel-advisories.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { llm } from "../../providers/llm/servers.js";
import { pizzint } from "../../providers/pizzint/index.js";
import { usgs } from "../../providers/usgs/index.js";
import { yahooFinance } from "../../providers/yahoo-finance/index.js";
import { defineDomain } from "../../request/domain.js";
import { listTravelAdvisories } from "./advisories.js";
import { countryBrief } from "./brief.js";
import { hazardProviders } from "./brief-warnings.js";
import { classifyEvent } from "./classify.js";
import { identifiers } from "./identifiers.js";
import { indexRecorder } from "./index-status.js";
import { searchNews } from "./search.js";

export const intelligence = defineDomain(IntelligenceServiceRoutes, {
  providers: {
    getRiskScores: riskSubject.providers,
    getIndexStatus: [pizzint],
    classifyEvent: [llm],
    getCountryIntelBrief: [
      ...riskSubject.providers,
      usgs,
      ...hazardProviders,
      travelAdvisories,
      yahooFinance,
      newsFeeds,
      llm,
    ],
    searchNewsDocuments: [gdelt],
    listTravelAdvisories: [travelAdvisories],
  },
  identifiers,
  jobs: (deps) => [new RiskScores(deps).job(), indexRecorder(deps, false).job(), indexRecorder(deps, true).job()],
  create(deps) {
    const models = new Models(deps);
    const risk = riskScoresOf(deps);
    const [index, indexWithTension] = [indexRecorder(deps, false), indexRecorder(deps, true)];
    return {
      getRiskScores: (request, context) => risk.answer(request, context),
      getIndexStatus: ({ includeTension, asOf }, context) =>
        (includeTension ? indexWithTension : index).answer(asOf, context),
      classifyEvent: (request, context) => classifyEvent(request, context, models),
      getCountryIntelBrief: ({ countryCode }, context) =>
        countryBrief(countryCode, context, risk, models, deps.settings),
      searchNewsDocuments: searchNews,
      listTravelAdvisories,
    };
  },
});
