import { create } from "@bufbuild/protobuf";
import { type TariffDataPoint, TariffDataPointSchema } from "../../../gen/worldmon/trade/v1/trade_pb.js";
import { round } from "../../base/numbers.js";
import type { YearValue } from "../../models/annual-series.js";
import { wits, witsKey, witsSeries } from "../../providers/wits/index.js";
import { worldBank, worldBankHistory } from "../../providers/world-bank/index.js";
import { wto, wtoBoundRate, wtoSeries } from "../../providers/wto/index.js";
import { EUROPEAN_UNION, hasWtoCode, isEuState, WORLD } from "../../reference/economies.js";
import type { Attempt } from "../../request/context.js";
import { type Question, sectorOf } from "./query.js";
import { byYear, isInWits, witsIndicator, witsSector } from "./series.js";

type Tariffs = Attempt<TariffDataPoint[]>;

interface Rates {
  indicatorCode: string;
  productSector: string;
  applied: readonly YearValue[];
  boundIn(year: number): number | undefined;
  effective?: ReadonlyMap<number, number>;
}

function pointsOf({ reporter, partner }: Question, rates: Rates): TariffDataPoint[] {
  const rounded = (rate: number | undefined): number | undefined => rate && round(rate, 2);
  return rates.applied.map(({ year, value }) =>
    create(TariffDataPointSchema, {
      reportingCountry: reporter.code,
      partnerCountry: partner.code,
      productSector: rates.productSector,
      indicatorCode: rates.indicatorCode,
      year,
      tariffRate: rounded(value),
      boundRate: rounded(rates.boundIn(year)),
      effectiveRate: rounded(rates.effective?.get(year)),
    }),
  );
}

const fromWto = (question: Question): Tariffs => ({
  provider: wto,
  async answer(context) {
    const { reporter, chapter } = question;
    const indicator = chapter ? "HS_A_0010" : "TP_A_0010";
    const [applied, bound] = await Promise.all([
      context.need(wtoSeries, { indicator, reporter: reporter.code, chapter: chapter || undefined }),
      chapter ? undefined : context.read(wtoBoundRate, reporter.code),
    ]);
    if (bound?.value !== undefined) context.note(wto, "The bound rate is today's, repeated for every year");
    const names = { indicatorCode: indicator, productSector: sectorOf(chapter) };
    return pointsOf(question, { ...names, applied, boundIn: () => bound?.value });
  },
});

const fromWits = (question: Question): Tariffs => ({
  provider: wits,
  async answer(context) {
    const key = witsKey("tariffs", question.reporter, question.partner, question.chapter);
    const [rates, bound] = await Promise.all([
      context.need(witsSeries, key),
      context.read(witsSeries, { ...key, topic: "bound rates" }),
    ]);
    const boundRates = byYear(witsIndicator(bound.value, "BND-SMPL-AVRG"));
    return pointsOf(question, {
      indicatorCode: "MFN-SMPL-AVRG",
      productSector: witsSector(context, question, key),
      applied: witsIndicator(rates, "MFN-SMPL-AVRG"),
      effective: byYear(witsIndicator(rates, "AHS-SMPL-AVRG")),
      boundIn: (year) => boundRates.get(year),
    });
  },
});

const fromWorldBank = (question: Question): Tariffs => ({
  provider: worldBank,
  async answer(context) {
    const country = question.reporter.alpha2;
    const indicator = "TM.TAX.MRCH.SM.FN.ZS";
    const [applied, bound] = await Promise.all([
      context.need(worldBankHistory, { indicator, country }),
      context.read(worldBankHistory, { indicator: "TM.TAX.MRCH.BR.ZS", country }),
    ]);
    const boundRates = byYear(bound.value);
    const names = { indicatorCode: indicator, productSector: sectorOf("") };
    return pointsOf(question, { ...names, applied: applied ?? [], boundIn: (year) => boundRates.get(year) });
  },
});

/** A member state of the European Union may have no series of its own, as the Union sets its tariff. */
function orUnions(question: Question, from: (question: Question) => Tariffs): Tariffs {
  const own = from(question);
  if (!isEuState(question.reporter) || question.partner === EUROPEAN_UNION || isEuState(question.partner)) return own;
  return {
    provider: own.provider,
    async answer(context) {
      const points = await own.answer(context);
      if (points.length > 0) return points;
      context.note(
        own.provider,
        `These are the tariffs of the European Union, which ${question.reporter.name} applies`,
      );
      return from({ ...question, reporter: EUROPEAN_UNION }).answer(context);
    },
  };
}

/** The providers that can answer the query, best first. Only WITS has tariffs by partner. */
export function tariffSources(question: Question): Tariffs[] {
  const isWorld = question.partner === WORLD;
  return [
    ...(isWorld && hasWtoCode(question.reporter) ? [orUnions(question, fromWto)] : []),
    ...(isInWits(question) ? [orUnions(question, fromWits)] : []),
    ...(isWorld && !question.chapter ? [fromWorldBank(question)] : []),
  ];
}
