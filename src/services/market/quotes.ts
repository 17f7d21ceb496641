import type { MarketQuote } from "../../../gen/worldmon/market/v1/market_pb.js";
import { finnhub, finnhubCovers, finnhubQuote } from "../../providers/finnhub/index.js";
import { yahooFeedOf, yahooFinance } from "../../providers/yahoo-finance/index.js";
import type { Reading, RequestContext } from "../../request/context.js";
import { Failure } from "../../upstream/failure.js";

type QuoteReading = Reading<MarketQuote | null>;

export interface Quotes {
  /** In the order asked. */
  quotes: MarketQuote[];
  rateLimited: boolean;
  /** There is no quote, and not just because the symbols are unknown. */
  failed: boolean;
}

/** Finnhub lists no splits. One that it missed shows as the same price as Yahoo's with a very different change. */
function disagreeOnChange(a: MarketQuote, b: MarketQuote): boolean {
  if (a.change === undefined || b.change === undefined) return false;
  const gap = (x: number, y: number): number => Math.max(x / y, y / x);
  return gap(a.price, b.price) < 1.05 && gap(100 + a.change, 100 + b.change) > 1.15;
}

/**
 * Finnhub's price with Yahoo's name and sparkline. If Finnhub's quote is stale, Yahoo's wins when it is fresh or later.
 */
function bestOf(
  context: RequestContext,
  yahoo: QuoteReading,
  fromFinnhub: QuoteReading | undefined,
): MarketQuote | undefined {
  if (!yahoo.value || !fromFinnhub?.value) return yahoo.value ?? fromFinnhub?.value ?? undefined;
  if (fromFinnhub.failure && (!yahoo.failure || yahoo.value.quotedAt > fromFinnhub.value.quotedAt)) return yahoo.value;
  // A stale sparkline beside a fresh price would show another day's session.
  const sparkline = yahoo.failure && !fromFinnhub.failure ? [] : yahoo.value.sparkline;
  const quote = { ...fromFinnhub.value, name: yahoo.value.name, sparkline };
  if (yahoo.failure || !disagreeOnChange(quote, yahoo.value)) return quote;
  context.note(
    finnhub,
    `${quote.symbol}: the change was left out, as Yahoo Finance has a very different previous close`,
  );
  return { ...quote, change: undefined };
}

async function readQuote(
  context: RequestContext,
  symbol: string,
): Promise<{ quote: MarketQuote | undefined; readings: QuoteReading[] }> {
  const [yahoo, fromFinnhub] = await Promise.all([
    context.read(yahooFeedOf(symbol), symbol),
    finnhubCovers(symbol) ? context.read(finnhubQuote, symbol) : undefined,
  ]);
  return { quote: bestOf(context, yahoo, fromFinnhub), readings: fromFinnhub ? [yahoo, fromFinnhub] : [yahoo] };
}

/** Reads each symbol once, and names in `sources` those that have no quote. */
export async function readQuotes(context: RequestContext, asked: readonly string[]): Promise<Quotes> {
  const symbols = [...new Set(asked)];
  const results = await Promise.all(symbols.map(async (symbol) => ({ symbol, ...(await readQuote(context, symbol)) })));
  const missing = results.filter(({ quote }) => !quote);
  for (const [index, provider] of [yahooFinance, finnhub].entries()) {
    const unknown = missing.filter(({ readings }) => readings[index]?.value === null).map(({ symbol }) => symbol);
    if (unknown.length > 0) context.note(provider, `No quote is known for ${unknown.join(", ")}`);
  }
  // A symbol is unknown only when every provider that is switched on says so.
  const isUnknown = (readings: QuoteReading[]): boolean =>
    readings.some(({ value }) => value === null) &&
    readings.every(({ value, failure }) => value === null || failure?.kind === "not_configured");
  const quotes = results.flatMap(({ quote }) => quote ?? []);
  return {
    quotes,
    rateLimited: results.some(({ readings }) => readings.some(({ failure }) => failure?.kind === "rate_limited")),
    failed: quotes.length === 0 && !missing.every(({ readings }) => isUnknown(readings)),
  };
}

/** For built-in symbols, which are known to exist, so a missing quote is a provider failure. */
export async function readBuiltInQuotes(context: RequestContext, symbols: readonly string[]): Promise<Quotes> {
  const result = await readQuotes(context, symbols);
  const missing = symbols.length - result.quotes.length;
  if (missing < symbols.length) {
    if (missing > 0) context.report(yahooFinance, { partial: `${missing} of ${symbols.length} quotes are missing` });
    return result;
  }
  if (!result.failed)
    context.report(yahooFinance, { failure: new Failure("unreadable", "knew none of the usual symbols") });
  return { ...result, failed: true };
}

export async function needBuiltInQuotes(context: RequestContext, symbols: readonly string[]): Promise<MarketQuote[]> {
  const { quotes, failed } = await readBuiltInQuotes(context, symbols);
  if (failed) throw context.toUnavailableError();
  return quotes;
}
