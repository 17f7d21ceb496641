import { create } from "@bufbuild/protobuf";
import { type TariffDataPoint, TariffDataPointSchema } from "../../../gen/worldmon/trade/v1/trade_pb.js";
import { round } from "../../base/numbers.js";
import type { YearValue } from "../../models/annual-series.js";
import { wits, witsKey, witsSeries } from "../../providers/wits/index.js";
import { worldBank, worldBankHistory } from "../../providers/world-bank/index.js";
import { wto, wtoBoundRate, wtoSeries } from "../../providers/wto/index.js";
import { EUROPEAN_UNION, hasWtoCode, isEuState, WORLD } from "../../reference/economies.js";
import type { Attempt } from "../../request/context.js";
import { type SeriesQuery, sectorOf } from "./query.js";
import { byYear, isInWits, witsIndicator, witsSector } from "./series.js";

type Tariffs = Attempt<TariffDataPoint[]>;

interface Rates {
  indicatorCode: string;
  productSector: string;
  applied: readonly YearValue[];
  boundIn(year: number): number | undefined;
  effective?: ReadonlyMap<number, number>;
}

function pointsOf({ reporter, partner }: SeriesQuery, rates: Rates): TariffDataPoint[] {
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

const fromWto = (query: SeriesQuery): Tariffs => ({
  provider: wto,
  async answer(context) {
    const { reporter, chapter } = query;
    const indicator = chapter ? "HS_A_0010" : "TP_A_0010";
    const [applied, bound] = await Promise.all([
      context.need(wtoSeries, { indicator, reporter: reporter.code, chapter: chapter || undefined }),
      chapter ? undefined : context.read(wtoBoundRate, reporter.code),
    ]);
    if (bound?.value !== undefined) context.note(wto, "The bound rate is today's, repeated for every year");
    const names = { indicatorCode: indicator, productSector: sectorOf(chapter) };
    return pointsOf(query, { ...names, applied, boundIn: () => bound?.value });
  },
});

const fromWits = (query: SeriesQuery): Tariffs => ({
  provider: wits,
  async answer(context) {
    const key = witsKey("tariffs", query.reporter, query.partner, query.chapter);
    const [rates, bound] = await Promise.all([
      context.need(witsSeries, key),
      context.read(witsSeries, { ...key, topic: "bound rates" }),
    ]);
    const boundRates = byYear(witsIndicator(bound.value, "BND-SMPL-AVRG"));
    return pointsOf(query, {
      indicatorCode: "MFN-SMPL-AVRG",
      productSector: witsSector(context, query, key),
      applied: witsIndicator(rates, "MFN-SMPL-AVRG"),
      effective: byYear(witsIndicator(rates, "AHS-SMPL-AVRG")),
      boundIn: (year) => boundRates.get(year),
    });
  },
});

const fromWorldBank = (query: SeriesQuery): Tariffs => ({
  provider: worldBank,
  async answer(context) {
    const country = query.reporter.alpha2;
    const indicator = "TM.TAX.MRCH.SM.FN.ZS";
    const [applied, bound] = await Promise.all([
      context.need(worldBankHistory, { indicator, country }),
      context.read(worldBankHistory, { indicator: "TM.TAX.MRCH.BR.ZS", country }),
    ]);
    const boundRates = byYear(bound.value);
    const names = { indicatorCode: indicator, productSector: sectorOf("") };
    return pointsOf(query, { ...names, applied: applied ?? [], boundIn: (year) => boundRates.get(year) });
  },
});

/** A member state of the European Union may have no series of its own, as the Union sets its tariff. */
function withEuFallback(query: SeriesQuery, from: (query: SeriesQuery) => Tariffs): Tariffs {
  const own = from(query);
  if (!isEuState(query.reporter) || query.partner === EUROPEAN_UNION || isEuState(query.partner)) return own;
  return {
    provider: own.provider,
    async answer(context) {
      const points = await own.answer(context);
      if (points.length > 0) return points;
      context.note(own.provider, `These are the tariffs of the European Union, which ${query.reporter.name} applies`);
      return from({ ...query, reporter: EUROPEAN_UNION }).answer(context);
    },
  };
}

/** The providers that can answer the query, best first. Only WITS has tariffs by partner. */
export function tariffSources(query: SeriesQuery): Tariffs[] {
  const isWorld = query.partner === WORLD;
  return [
    ...(isWorld && hasWtoCode(query.reporter) ? [withEuFallback(query, fromWto)] : []),
    ...(isInWits(query) ? [withEuFallback(query, fromWits)] : []),
    ...(isWorld && !query.chapter ? [fromWorldBank(query)] : []),
  ];
}
