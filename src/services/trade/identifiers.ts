import { allCountries } from "../../reference/countries.js";
import { EUROPEAN_UNION, economyByCode } from "../../reference/economies.js";
import type { Identifiers } from "../../request/domain.js";

export const identifiers = [
  {
    name: "economies",
    parameters: {
      getTradeRestrictions: "countries",
      getTariffTrends: "reporting_country",
      getTradeFlows: "reporting_country",
      getTradeBarriers: "countries",
    },
    isComplete: true,
    values: () =>
      [EUROPEAN_UNION, ...allCountries().flatMap(({ alpha2 }) => economyByCode(alpha2) ?? [])].map(
        ({ code, name }) => ({ id: code, name }),
      ),
  },
] as const satisfies readonly Identifiers[];
