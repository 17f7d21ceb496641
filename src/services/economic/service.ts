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
import { type CountryFilter, countriesOf, inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { defineDomain } from "../../request/domain.js";
import { pageSorted } from "../../request/pages.js";
import { energyCapacity, energyPrices } from "./energy.js";
import { identifiers } from "./identifiers.js";
import { macroSeries } from "./macro-series.js";
import { macroSignals } from "./macro-signals.js";

/** The BIS's rows for the countries asked for, with a note on those that have none. */
function selected<Row extends { countryCode: string }>(
  rows: readonly Row[],
  filter: CountryFilter,
  context: RequestContext,
): Row[] {
  const missing = countriesOf(filter).filter((code) => !rows.some(({ countryCode }) => countryCode === code));
  if (missing.length > 0)
    context.note(
      bisCredit.provider,
      `It has none for ${missing.join(", ")}. The euro area is XM, in the unfiltered list`,
    );
  return rows.filter(({ countryCode }) => inCountries(filter, countryCode));
}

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

      async listDevelopmentIndicators(request, context) {
        const { indicatorCode, countryCode, year } = request;
        const countries = countriesOf({ country: countryCode, countries: countriesOf(request) });
        const values = await context.need(worldBankLookup, { indicator: indicatorCode, year: year || undefined });
        const { items, pagination } = pageSorted(context, values ?? [], economyPosition, (value) =>
          inCountries({ countries }, value.countryCode),
        );
        const missing = countries.filter((code) => !values?.some((value) => value.countryCode === code)).join(", ");
        if (!values) context.note(worldBank, `No indicator is known by the code ${indicatorCode}`);
        else if (items.length === 0 || missing) {
          context.note(
            worldBank,
            `It has no value of ${indicatorCode}${missing && ` for ${missing}`}${year ? ` in ${year}` : ""}`,
          );
        }
        if (countries.some((code) => CHANNEL_ISLANDS.members.includes(code)))
          context.note(worldBank, "It counts Jersey and Guernsey together, as JG: leave out country_code to list them");
        return { data: items, pagination };
      },

      getEnergyPrices: async ({ commodities }, context) => ({ prices: await energyPrices(context, commodities) }),
      getMacroSignals: ({ asOf }, context) => signals.answer(asOf, context),
      getEnergyCapacity: ({ energySources, years }, context) => energyCapacity(context, energySources, years),
      getBankPolicyRates: async (request, context) => ({
        rates: selected(await context.need(bisPolicyRates, null), request, context),
      }),
      getBankExchangeRates: async (request, context) => ({
        rates: selected(await context.need(bisExchangeRates, null), request, context),
      }),
      getBankCredit: async (request, context) => ({
        entries: selected(await context.need(bisCredit, null), request, context),
      }),
    };
  },
});
