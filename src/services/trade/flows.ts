import { create } from "@bufbuild/protobuf";
import { type TradeFlowRecord, TradeFlowRecordSchema } from "../../../gen/worldmon/trade/v1/trade_pb.js";
import { round, roundedChange } from "../../base/numbers.js";
import { yearOf } from "../../base/time.js";
import { comtradeCode, comtradeYear, unComtrade } from "../../providers/un-comtrade/index.js";
import { wits, witsKey, witsSeries } from "../../providers/wits/index.js";
import { worldBank, worldBankHistory } from "../../providers/world-bank/index.js";
import { wto, wtoSeries } from "../../providers/wto/index.js";
import { hasWtoCode, WORLD } from "../../reference/economies.js";
import { type SeriesQuery, sectorOf } from "./query.js";
import { byYear, isInWits, type SeriesSource, witsIndicator, witsSector } from "./series.js";

type Flows = SeriesSource<TradeFlowRecord>;
type MillionsByYear = ReadonlyMap<number, number>;

function recordsOf(
  { reporter, partner, chapter }: SeriesQuery,
  exports: MillionsByYear,
  imports: MillionsByYear,
  productSector = sectorOf(chapter),
): TradeFlowRecord[] {
  const toDollar = (millions: number | undefined): number | undefined => millions && round(millions, 6);
  const changeIn = (values: MillionsByYear, year: number): number | undefined =>
    roundedChange(values.get(year - 1), values.get(year), 2);
  return [...new Set([...exports.keys(), ...imports.keys()])].map((year) =>
    create(TradeFlowRecordSchema, {
      reportingCountry: reporter.code,
      partnerCountry: partner.code,
      productSector,
      year,
      exportValueUsd: toDollar(exports.get(year)),
      importValueUsd: toDollar(imports.get(year)),
      yoyExportChange: changeIn(exports, year),
      yoyImportChange: changeIn(imports, year),
    }),
  );
}

const fromWto = (query: SeriesQuery): Flows => ({
  provider: wto,
  async answer(context) {
    const indicators = ["ITS_MTV_AX", "ITS_MTV_AM"] as const;
    const keys = indicators.map((indicator) => ({ indicator, reporter: query.reporter.code }));
    const [exports, imports] = await context.needSome(wtoSeries, keys);
    return recordsOf(query, byYear(exports), byYear(imports));
  },
});

const fromWits = (query: SeriesQuery): Flows => ({
  provider: wits,
  async answer(context) {
    const key = witsKey("trade", query.reporter, query.partner, query.chapter);
    const thousands = await context.need(witsSeries, key);
    const millions = (indicator: string): MillionsByYear => byYear(witsIndicator(thousands, indicator), 1000);
    return recordsOf(query, millions("XPRT-TRD-VL"), millions("MPRT-TRD-VL"), witsSector(context, query, key));
  },
});

/** Two more than were asked for: last year is often not filed yet, and the first change needs the year before. */
const comtradeYears = ({ years }: SeriesQuery): number => years + 2;

const fromComtrade = (query: SeriesQuery): Flows => ({
  provider: unComtrade,
  firstYearRead: (nowMs) => yearOf(nowMs) - comtradeYears(query),
  async answer(context) {
    const { reporter, partner, chapter } = query;
    const pair = { reporter: comtradeCode(reporter), partner: comtradeCode(partner), product: chapter || "TOTAL" };
    const keys = Array.from({ length: comtradeYears(query) }, (_, back) => ({
      ...pair,
      year: yearOf(context.nowMs) - 1 - back,
    }));
    const dollars = (await context.needSome(comtradeYear, keys)).flatMap((values) => values ?? []);
    const millions = (wanted: string): MillionsByYear =>
      byYear(
        dollars.filter(({ flow }) => flow === wanted),
        1e6,
      );
    if ([reporter, partner].some(({ alpha2 }) => alpha2 === "TW"))
      context.note(unComtrade, 'Taiwan is read from its heading "Other Asia, not elsewhere specified"');
    return recordsOf(query, millions("X"), millions("M"));
  },
});

const fromWorldBank = (query: SeriesQuery): Flows => ({
  provider: worldBank,
  async answer(context) {
    const indicators = ["TX.VAL.MRCH.CD.WT", "TM.VAL.MRCH.CD.WT"];
    const keys = indicators.map((indicator) => ({ indicator, country: query.reporter.alpha2 }));
    const [exports, imports] = await context.needSome(worldBankHistory, keys);
    return recordsOf(query, byYear(exports, 1e6), byYear(imports, 1e6));
  },
});

/** The providers that can answer the query, best first. The WTO and the World Bank have only world totals. */
export function flowSources(query: SeriesQuery): Flows[] {
  const { reporter, partner, chapter } = query;
  const isTotal = partner === WORLD && !chapter;
  const groups = isInWits(query) && partner.alpha2 !== "TW" ? [fromWits(query)] : [];
  const chapters = hasWtoCode(reporter) && hasWtoCode(partner) ? [fromComtrade(query)] : [];
  return [
    ...(isTotal && hasWtoCode(reporter) ? [fromWto(query)] : []),
    // WITS takes one call where Comtrade takes one a year, but only Comtrade has single chapters.
    ...(chapter ? [...chapters, ...groups] : [...groups, ...chapters]),
    ...(isTotal ? [fromWorldBank(query)] : []),
  ];
}
