import { MarketServiceRoutes } from "../../../gen/worldmon/market/v1/market_routes.js";
import { whyNotConfigured } from "../../feeds/load.js";
import { sessionDays } from "../../models/price-series.js";
import { coingecko } from "../../providers/coingecko/index.js";
import { coinpaprika } from "../../providers/coinpaprika/index.js";
import { finnhub, finnhubQuote } from "../../providers/finnhub/index.js";
import { yahooDaily, yahooFinance } from "../../providers/yahoo-finance/index.js";
import { DEFAULT_COIN_IDS, STABLECOIN_IDS } from "../../reference/coins.js";
import { countryByCode } from "../../reference/countries.js";
import { BITCOIN_FUNDS, COMMODITIES, DEFAULT_INSTRUMENTS, SECTORS } from "../../reference/instruments.js";
import { STOCK_INDICES } from "../../reference/stock-indices.js";
import { defineDomain } from "../../request/domain.js";
import { needCoins, toStablecoin } from "./coins.js";
import { estimateFlow, lacksPreviousSession } from "./etf-flows.js";
import { identifiers } from "./identifiers.js";
import { marketJobs } from "./jobs.js";
import { needBuiltInQuotes, readBuiltInQuotes, readQuotes } from "./quotes.js";

/** Those with no size come last. */
function largestFirst<Item>(records: Item[], sizeOf: (record: Item) => number | undefined): Item[] {
  const size = (record: Item): number => sizeOf(record) ?? -Number.MAX_VALUE;
  return records.sort((a, b) => size(b) - size(a));
}

export const market = defineDomain(MarketServiceRoutes, {
  providers: {
    listMarketQuotes: [yahooFinance, finnhub],
    listCryptoQuotes: [coingecko, coinpaprika],
    listCommodityQuotes: [yahooFinance],
    getSectorSummary: [yahooFinance, finnhub],
    listStablecoinMarkets: [coingecko, coinpaprika],
    listEtfFlows: [yahooFinance],
    getCountryStockIndex: [yahooFinance],
  },
  identifiers,
  jobs: marketJobs,
  create: ({ settings }) => ({
    async listMarketQuotes({ symbols }, context) {
      const defaults = DEFAULT_INSTRUMENTS.map(({ symbol }) => symbol);
      const { quotes, rateLimited, failed } = await (symbols.length > 0
        ? readQuotes(context, symbols)
        : readBuiltInQuotes(context, defaults));
      if (failed && !rateLimited) throw context.toUnavailableError();
      const skipped = whyNotConfigured(finnhubQuote, settings);
      return {
        quotes,
        rateLimited,
        stockProviderSkipped: !!skipped,
        skipReason: skipped && `Finnhub was not asked: ${skipped}.`,
      };
    },

    async listCryptoQuotes({ ids }, context) {
      const coins = await needCoins(context, ids.length > 0 ? ids : DEFAULT_COIN_IDS);
      return { quotes: coins.map(({ quote }) => quote) };
    },

    async listCommodityQuotes(_, context) {
      const symbols = COMMODITIES.map(({ symbol }) => symbol);
      return { quotes: await needBuiltInQuotes(context, symbols) };
    },

    async getSectorSummary(_, context) {
      const quotes = await needBuiltInQuotes(context, [...SECTORS.keys()]);
      const sectors = quotes.map(({ symbol, change, quotedAt }) => ({
        symbol,
        name: SECTORS.get(symbol),
        change,
        quotedAt,
      }));
      return { sectors: largestFirst(sectors, ({ change }) => change) };
    },

    async listStablecoinMarkets(_, context) {
      const coins = await needCoins(context, STABLECOIN_IDS);
      return { markets: largestFirst(coins.map(toStablecoin), ({ marketCap }) => marketCap) };
    },

    async listEtfFlows(_, context) {
      const funds = [...BITCOIN_FUNDS];
      const keys = funds.map(([symbol]) => ({ symbol, range: "1mo" as const }));
      const charts = await context.needSome(yahooDaily, keys);
      context.note(
        yahooFinance,
        "Flows are estimates from price and volume, not the funds' reported creations and redemptions",
      );
      const sessions = sessionDays(charts);
      const flows = funds.flatMap(([ticker, issuer], index) => {
        const chart = charts[index];
        if (!chart) return [];
        if (!lacksPreviousSession(chart, sessions)) return estimateFlow(ticker, issuer, chart);
        context.note(
          yahooFinance,
          `${ticker}: the previous session has no close, so the change and flow were left out`,
        );
        return estimateFlow(ticker, issuer, { ...chart, previousClose: undefined });
      });
      return { flows: largestFirst(flows, ({ price, volume }) => volume && price * volume) };
    },

    async getCountryStockIndex({ countryCode }, context) {
      const country = { countryCode, countryName: countryByCode(countryCode)?.name };
      const index = STOCK_INDICES.get(countryCode);
      if (!index) {
        context.note(yahooFinance, `No stock index is known for ${country.countryName}`);
        return country;
      }
      const { quotes, failed } = await readQuotes(context, [index.symbol]);
      if (failed) throw context.toUnavailableError();
      return { ...country, quote: quotes[0] };
    },
  }),
});
