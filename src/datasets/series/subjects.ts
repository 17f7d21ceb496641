// Every answer that history keeps. The services compute them.
import { GetMacroSignalsResponseSchema } from "../../../gen/worldmon/economic/v1/economic_pb.js";
import {
  GetCableHealthResponseSchema,
  ListServiceStatusesResponseSchema,
} from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import {
  GetIndexStatusResponseSchema,
  GetRiskScoresResponseSchema,
} from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import {
  ListCryptoQuotesResponseSchema,
  ListMarketQuotesResponseSchema,
} from "../../../gen/worldmon/market/v1/market_pb.js";
import { GetTheaterPostureResponseSchema } from "../../../gen/worldmon/military/v1/military_pb.js";
import { GetChokepointStatusResponseSchema } from "../../../gen/worldmon/supply_chain/v1/supply_chain_pb.js";
import { MINUTE_MS } from "../../base/time.js";
import { COMPONENT_NAMES, FORMULA_VERSION, isScorable } from "../../models/risk-formula.js";
import { adsbLol } from "../../providers/adsb-lol/index.js";
import { alternativeMe } from "../../providers/alternative-me/index.js";
import { coingecko } from "../../providers/coingecko/index.js";
import { coinpaprika } from "../../providers/coinpaprika/index.js";
import { finnhub } from "../../providers/finnhub/index.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { imfPortwatch } from "../../providers/imf-portwatch/index.js";
import { ioda } from "../../providers/ioda/index.js";
import { mempool } from "../../providers/mempool/index.js";
import { ngaMsi } from "../../providers/nga-msi/index.js";
import { opensky } from "../../providers/opensky/index.js";
import { pizzint } from "../../providers/pizzint/index.js";
import { statusPages } from "../../providers/status-pages/index.js";
import { submarineCableMap } from "../../providers/submarine-cable-map/index.js";
import { ucdp } from "../../providers/ucdp/releases.js";
import { unhcr } from "../../providers/unhcr/index.js";
import { worldBank } from "../../providers/world-bank/index.js";
import { yahooFinance } from "../../providers/yahoo-finance/index.js";
import { chokepoints } from "../../reference/chokepoints.js";
import { DEFAULT_COIN_IDS } from "../../reference/coins.js";
import { allCountries } from "../../reference/countries.js";
import { COMMODITIES, DEFAULT_INSTRUMENTS, unitOf } from "../../reference/instruments.js";
import { THEATERS } from "../../reference/theaters.js";
import { defineSubject, isCurrent, type SeriesName, type Subject } from "./subject.js";

const SCORE = "score, 0 to 100";

export const riskSubject = defineSubject({
  name: "risk",
  schema: GetRiskScoresResponseSchema,
  formulaVersion: FORMULA_VERSION,
  everyMs: 15 * MINUTE_MS,
  providers: [gdelt, ucdp, unhcr, worldBank, ioda, adsbLol, opensky],
  series: () =>
    allCountries().flatMap(({ alpha2, name }) => [
      { id: `risk/${alpha2}`, name: `${name}: risk score`, unit: SCORE },
      { id: `risk/${alpha2}/coverage`, name: `${name}: coverage of the risk score`, unit: "share, 0 to 1" },
      ...COMPONENT_NAMES.map((component) => ({
        id: `risk/${alpha2}/${component}`,
        name: `${name}: risk component ${component}`,
        unit: SCORE,
      })),
    ]),
  values: ({ ciiScores, sources }) =>
    ciiScores.flatMap(({ region, combinedScore, coverage, components }) => {
      const current = components.filter(({ provider }) => isCurrent(sources, provider));
      const parts = current.map(({ name, score }) => [`risk/${region}/${name}`, score] as const);
      if (!isScorable(Object.fromEntries(current.map((part) => [part.name, part])))) return parts;
      return [[`risk/${region}`, combinedScore] as const, [`risk/${region}/coverage`, coverage] as const, ...parts];
    }),
});

export const postureSubject = defineSubject({
  name: "posture",
  schema: GetTheaterPostureResponseSchema,
  formulaVersion: 1,
  everyMs: 15 * MINUTE_MS,
  providers: [adsbLol, opensky],
  series: () =>
    THEATERS.flatMap(({ id, name }) => [
      { id: `posture/${id}`, name: `${name}: combat and combat-support aircraft in the air`, unit: "aircraft" },
      { id: `posture/${id}/active_flights`, name: `${name}: military aircraft in the air`, unit: "aircraft" },
    ]),
  values: ({ theaters, sources }) =>
    theaters
      // Only adsb.lol gives the aircraft types that a grade needs.
      .filter(({ postureLevel }) => postureLevel !== "unknown" && isCurrent(sources, adsbLol.id))
      .flatMap(({ theater, combatFlights, activeFlights }) => [
        [`posture/${theater}`, combatFlights] as const,
        [`posture/${theater}/active_flights`, activeFlights] as const,
      ]),
});

/** Which cables exist is known only from the provider, so their series have no fixed list. */
export function cableSeries(id: string): SeriesName {
  return { id, name: `Submarine cable ${id.slice(id.indexOf("/") + 1)}: fault score`, unit: "score, 0 to 1" };
}

export const cablesSubject = defineSubject({
  name: "cables",
  schema: GetCableHealthResponseSchema,
  formulaVersion: 1,
  everyMs: 30 * MINUTE_MS,
  providers: [ngaMsi, submarineCableMap],
  values: ({ cables, sources }) =>
    isCurrent(sources, ngaMsi.id) ? Object.entries(cables).map(([id, { score }]) => [`cable/${id}`, score]) : [],
});

export const chokepointsSubject = defineSubject({
  name: "chokepoints",
  schema: GetChokepointStatusResponseSchema,
  formulaVersion: 1,
  everyMs: 30 * MINUTE_MS,
  providers: [imfPortwatch, ngaMsi],
  series: () =>
    chokepoints.flatMap(({ id, name }) => [
      { id: `chokepoint/${id}`, name: `${name}: transits in the latest week counted`, unit: "ships a day" },
      { id: `chokepoint/${id}/change_percent`, name: `${name}: transits against the past year`, unit: "percent" },
      { id: `chokepoint/${id}/active_warnings`, name: `${name}: navigational warnings in force`, unit: "warnings" },
    ]),
  values({ chokepoints: statuses, sources }) {
    const [hasTransits, hasWarnings] = [imfPortwatch, ngaMsi].map(({ id }) => isCurrent(sources, id));
    return statuses.flatMap(({ id, transitsPerDay, changePercent, activeWarnings }) => [
      [`chokepoint/${id}`, hasTransits ? transitsPerDay : undefined] as const,
      [`chokepoint/${id}/change_percent`, hasTransits ? changePercent : undefined] as const,
      [`chokepoint/${id}/active_warnings`, hasWarnings ? activeWarnings : undefined] as const,
    ]);
  },
});

export const RECORDED_INSTRUMENTS = [...DEFAULT_INSTRUMENTS, ...COMMODITIES];

/** Its answers hold only current quotes, as one symbol's failure makes the whole source stale. */
export const quotesSubject = defineSubject({
  name: "quotes",
  schema: ListMarketQuotesResponseSchema,
  formulaVersion: 1,
  everyMs: 30 * MINUTE_MS,
  providers: [yahooFinance, finnhub],
  series: () => RECORDED_INSTRUMENTS.map(({ symbol, name }) => ({ id: `quote/${symbol}`, name, unit: unitOf(symbol) })),
  values: ({ quotes }) => quotes.map(({ symbol, price }) => [`quote/${symbol}`, price]),
});

export const coinsSubject = defineSubject({
  name: "coins",
  schema: ListCryptoQuotesResponseSchema,
  formulaVersion: 1,
  everyMs: 30 * MINUTE_MS,
  providers: [coingecko, coinpaprika],
  series: () => DEFAULT_COIN_IDS.map((id) => ({ id: `coin/${id}`, name: `Price of ${id}`, unit: "USD" })),
  values: ({ quotes, sources }) =>
    sources.some(({ provider }) => isCurrent(sources, provider))
      ? quotes.map(({ id, price }) => [`coin/${id}`, price])
      : [],
});

export const macroSubject = defineSubject({
  name: "macro-signals",
  schema: GetMacroSignalsResponseSchema,
  formulaVersion: 1,
  everyMs: 30 * MINUTE_MS,
  providers: [yahooFinance, mempool, alternativeMe],
});

export const indexSubject = defineSubject({
  name: "index",
  schema: GetIndexStatusResponseSchema,
  formulaVersion: 1,
  everyMs: 30 * MINUTE_MS,
  providers: [pizzint],
});

/** Kept apart from the index alone, whose callers neither wait for the tension pairs nor see their failures. */
export const indexWithTensionSubject = defineSubject({ ...indexSubject, name: "index-with-tension" });

export const statusesSubject = defineSubject({
  name: "service-statuses",
  schema: ListServiceStatusesResponseSchema,
  formulaVersion: 1,
  everyMs: 10 * MINUTE_MS,
  providers: [statusPages],
});

export const subjectsWithSeries: readonly Subject[] = [
  riskSubject,
  postureSubject,
  cablesSubject,
  chokepointsSubject,
  quotesSubject,
  coinsSubject,
];
