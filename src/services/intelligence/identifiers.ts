import { regionNames } from "../../datasets/risk/regions.js";
import { allCountries } from "../../reference/countries.js";
import type { Identifiers } from "../../request/domain.js";

export const identifiers = [
  {
    name: "regions",
    parameters: { getRiskScores: "region" },
    isComplete: true,
    values: () => regionNames().map((name) => ({ id: name, name })),
  },
  {
    name: "countries",
    parameters: { getRiskScores: "region", getCountryIntelBrief: "country_code" },
    isComplete: true,
    values: () => allCountries().map(({ alpha2, name }) => ({ id: alpha2, name })),
  },
] as const satisfies readonly Identifiers[];
