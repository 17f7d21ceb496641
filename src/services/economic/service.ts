import { EconomicServiceRoutes } from "../../../gen/worldmon/economic/v1/economic_routes.js";
import { Recorder } from "../../datasets/series/recorder.js";
import { macroSubject } from "../../datasets/series/subjects.js";
import { alternativeMe } from "../../providers/alternative-me/index.js";
import { bis, bisCredit, bisExchangeRates, bisPolicyRates } from "../../providers/bis/index.js";
import { eia } from "../../providers/eia/index.js";
import { fred } from "../../providers/fred/index.js";
import { mempool } from "../../providers/mempool/index.js";
import { CHANNEL_ISLANDS, economyPosition, worldBank, worldBankLookup } from "../../providers/world-bank/index.js";
import { yahooFinance } from "../../providers/yahoo-finance/index.js";
import { defineDomain } from "../../request/domain.js";
import { pageSorted } from "../../request/pages.js";
import { energyCapacity, energyPrices } from "./energy.js";
import { identifiers } from "./identifiers.js";
import { macroSeries } from "./macro-series.js";
import { macroSignals } from "./macro-signals.js";

export const economic = defineDomain(EconomicServiceRoutes, {
  providers: {
    getMacroSeries: [fred],
    listDevelopmentIndicators: [worldBank],
    getEnergyPrices: [eia, fred, yahooFinance],
    getMacroSignals: [yahooFinance, mempool, alternativeMe],
    getEnergyCapacity: [eia],
    getBankPolicyRates: [bis],
    getBankExchangeRates: [bis],
    getBankCredit: [bis],
  },
  identifiers,
  jobs: (deps) => [new Recorder(macroSubject, deps, macroSignals).job()],
  create(deps) {
    const signals = new Recorder(macroSubject, deps, macroSignals);
    return {
      getMacroSeries: macroSeries,

      async listDevelopmentIndicators({ indicatorCode, countryCode, year }, context) {
        const values = await context.need(worldBankLookup, { indicator: indicatorCode, year: year || undefined });
        const { items, pagination } = pageSorted(
          context,
          values ?? [],
          economyPosition,
          (value) => !countryCode || value.countryCode === countryCode,
        );
        if (!values) context.note(worldBank, `No indicator is known by the code ${indicatorCode}`);
        else if (items.length === 0) {
          context.note(
            worldBank,
            `It has no value of ${indicatorCode}${countryCode && ` for ${countryCode}`}${year ? ` in ${year}` : ""}`,
          );
        }
        if (CHANNEL_ISLANDS.members.includes(countryCode))
          context.note(worldBank, "It counts Jersey and Guernsey together, as JG: leave out country_code to list them");
        return { data: items, pagination };
      },

      getEnergyPrices: async ({ commodities }, context) => ({ prices: await energyPrices(context, commodities) }),
      getMacroSignals: ({ asOf }, context) => signals.answer(asOf, context),
      getEnergyCapacity: ({ energySources, years }, context) => energyCapacity(context, energySources, years),
      getBankPolicyRates: async (_, context) => ({ rates: await context.need(bisPolicyRates, null) }),
      getBankExchangeRates: async (_, context) => ({ rates: await context.need(bisExchangeRates, null) }),
      getBankCredit: async (_, context) => ({ entries: await context.need(bisCredit, null) }),
    };
  },
});
