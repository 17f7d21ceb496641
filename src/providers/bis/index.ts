import { create } from "@bufbuild/protobuf";
import {
  type BankCreditToGdp,
  BankCreditToGdpSchema,
  type BankExchangeRate,
  BankExchangeRateSchema,
  type BankPolicyRate,
  BankPolicyRateSchema,
} from "../../../gen/worldmon/economic/v1/economic_pb.js";
import { roundedChange } from "../../base/numbers.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { defineProvider } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { type Dataset, loadAreas } from "./series.js";

export const bis = defineProvider({
  id: "bis",
  name: "Bank for International Settlements",
  url: "https://data.bis.org",
  attribution: "Bank for International Settlements",
  licence: "free to reuse with credit, and with no extra charge for the data itself",
  commercialUse: "allowed",
});

const common = { provider: bis, keepForMs: 90 * DAY_MS, freshForMs: () => 6 * HOUR_MS, probe: () => null };

const POLICY_RATES: Dataset = { flow: "WS_CBPOL", area: "REF_AREA", key: { FREQ: "M", REF_AREA: "" }, monthsBack: 12 };

export const bisPolicyRates = defineFeed<null, BankPolicyRate[]>({
  id: "bis/policy-rates",
  maxContentAgeMs: () => 150 * DAY_MS,
  plausible: {
    read: [10, 2000],
    figure: {
      name: "the US policy rate in percent",
      within: [-1, 25],
      of: (banks) => banks.find(({ countryCode }) => countryCode === "US")?.rate,
    },
  },
  ...common,
  load: (_, io) =>
    loadAreas(io, POLICY_RATES, (area, points) => {
      const [latest] = points;
      return create(BankPolicyRateSchema, {
        ...area,
        rate: latest.value,
        previousRate: points.find(({ month }) => month === latest.month - 1)?.value,
        date: latest.period,
        centralBank: latest.cells.SOURCE_REF?.trim(),
      });
    }),
});

const EXCHANGE_RATES: Dataset = {
  flow: "WS_EER",
  area: "REF_AREA",
  key: { FREQ: "M", EER_TYPE: "N+R", EER_BASKET: "B", REF_AREA: "" },
  monthsBack: 12,
};

export const bisExchangeRates = defineFeed<null, BankExchangeRate[]>({
  id: "bis/exchange-rates",
  maxContentAgeMs: () => 150 * DAY_MS,
  plausible: {
    read: [20, 5000],
    figure: {
      name: "the real dollar index",
      within: [50, 200],
      of: (banks) => banks.find(({ countryCode }) => countryCode === "US")?.realEer,
    },
  },
  ...common,
  load: (_, io) =>
    loadAreas(io, EXCHANGE_RATES, (area, points) => {
      // The real index waits for consumer prices, so it can be a month behind the nominal one.
      const { month, period } = points.find(({ cells }) => cells.EER_TYPE === "R") ?? points[0];
      const indexOf = (type: string, at: number): number | undefined =>
        points.find((point) => point.cells.EER_TYPE === type && point.month === at)?.value;
      return create(BankExchangeRateSchema, {
        ...area,
        realEer: indexOf("R", month),
        nominalEer: indexOf("N", month),
        realChange: roundedChange(indexOf("R", month - 1), indexOf("R", month)),
        date: period,
      });
    }),
});

// The whole non-financial sector, from all lenders, at market value, in percent of GDP, adjusted for breaks.
const CREDIT: Dataset = {
  flow: "WS_TC",
  area: "BORROWERS_CTY",
  key: {
    FREQ: "Q",
    BORROWERS_CTY: "",
    TC_BORROWERS: "C",
    TC_LENDERS: "A",
    VALUATION: "M",
    UNIT_TYPE: "770",
    TC_ADJUST: "A",
  },
  monthsBack: 36,
};

export const bisCredit = defineFeed<null, BankCreditToGdp[]>({
  id: "bis/credit",
  // A quarter is published about six months after it ends.
  maxContentAgeMs: () => 460 * DAY_MS,
  plausible: {
    read: [10, 2000],
    figure: {
      name: "US credit in percent of GDP",
      within: [80, 400],
      of: (banks) => banks.find(({ countryCode }) => countryCode === "US")?.creditGdpRatio,
    },
  },
  ...common,
  load: (_, io) =>
    loadAreas(io, CREDIT, (area, points) => {
      const [latest] = points;
      return create(BankCreditToGdpSchema, {
        ...area,
        creditGdpRatio: latest.value,
        previousRatio: points.find(({ month }) => month === latest.month - 3)?.value,
        date: latest.period,
      });
    }),
});

export default {
  provider: bis,
  feeds: [bisCredit, bisExchangeRates, bisPolicyRates],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
