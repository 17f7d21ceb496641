import { IntelligenceServiceRoutes } from "../../../gen/worldmon/intelligence/v1/intelligence_routes.js";
import { Models } from "../../datasets/language-models.js";
import { adsbLol } from "../../providers/adsb-lol/index.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { ioda } from "../../providers/ioda/index.js";
import { llm } from "../../providers/llm/servers.js";
import { opensky } from "../../providers/opensky/index.js";
import { pizzint } from "../../providers/pizzint/index.js";
import { ucdp } from "../../providers/ucdp/releases.js";
import { unhcr } from "../../providers/unhcr/index.js";
import { usgs } from "../../providers/usgs/index.js";
import { worldBank } from "../../providers/world-bank/index.js";
import { yahooFinance } from "../../providers/yahoo-finance/index.js";
import { defineDomain } from "../../request/domain.js";
import { countryBrief } from "./brief.js";
import { classifyEvent } from "./classify.js";
import { identifiers } from "./identifiers.js";
import { indexStatus } from "./index-status.js";
import { RiskScores } from "./risk-scores.js";
import { searchNews } from "./search.js";

const RISK_PROVIDERS = [gdelt, ucdp, unhcr, worldBank, ioda, adsbLol, opensky];

export const intelligence = defineDomain(IntelligenceServiceRoutes, {
  providers: {
    getRiskScores: RISK_PROVIDERS,
    getIndexStatus: [pizzint],
    classifyEvent: [llm],
    getCountryIntelBrief: [...RISK_PROVIDERS, usgs, yahooFinance, llm],
    searchNewsDocuments: [gdelt],
  },
  identifiers,
  create(deps) {
    const models = new Models(deps);
    const risk = new RiskScores(deps);
    return {
      getRiskScores: (request, context) => risk.answer(request, context),
      getIndexStatus: indexStatus,
      classifyEvent: (request, context) => classifyEvent(request, context, models),
      getCountryIntelBrief: ({ countryCode }, context) => countryBrief(countryCode, context, risk, models),
      searchNewsDocuments: searchNews,
    };
  },
});
