import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type MarketQuote, MarketQuoteSchema } from "../../../gen/worldmon/market/v1/market_pb.js";
import { quoted } from "../../base/errors.js";
import { roundedChange } from "../../base/numbers.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeNumber } from "../../feeds/records.js";
import { unknownKey } from "../../feeds/unknown-key.js";
import { checkedChange, checkSeries } from "../../models/price-series.js";
import { DEFAULT_INSTRUMENTS } from "../../reference/instruments.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { Reply } from "../../upstream/reply.js";
import type { ProviderModule } from "../module.js";

const apiKey = credential(
  "FINNHUB_API_KEY",
  "Takes the prices of US shares and funds from Finnhub, with Yahoo Finance as a fallback.",
  "https://finnhub.io/register",
);

export const finnhub = defineProvider({
  id: "finnhub",
  name: "Finnhub",
  url: "https://finnhub.io",
  attribution: "Finnhub",
  licence: "the free plan is for personal use, with no redistribution; a key does not show its plan",
  commercialUse: "unclear",
  settings: [apiKey],
  quotas: () => [{ calls: 60, perMs: MINUTE_MS }],
});

const quotes: Endpoint = { id: "quotes", baseUrl: "https://finnhub.io/api/v1/quote", minIntervalMs: 50 };

const Quote = z.object({ c: z.number(), t: z.int(), pc: maybeNumber, dp: maybeNumber });
const Envelope = z.union([z.object({ error: z.string() }), Quote, z.strictObject({})]);

/** The free plan has US shares and funds: no indices, futures, currencies or foreign listings. */
export function finnhubCovers(symbol: string): boolean {
  return /^[A-Z]{1,5}([.-][AB])?$/.test(symbol);
}

/** Undefined when Finnhub has no price for the symbol. Errors can come with any status, 200 too. */
async function readQuote(reply: Reply): Promise<z.infer<typeof Quote> | undefined> {
  const answer = await reply.json(Envelope);
  if ("error" in answer) {
    if (/have access|subscription required/i.test(answer.error)) return undefined;
    const kind = /limit reached/i.test(answer.error) ? "rate_limited" : "refused";
    throw new Failure(kind, `answered ${quoted(answer.error, 160)}`, { status: reply.status });
  }
  // An unknown symbol comes as zeros.
  return "c" in answer && answer.c > 0 && answer.t > 0 ? (answer as z.infer<typeof Quote>) : undefined;
}

/** By upper-case symbol, with no sparkline. Null when Finnhub has no price for it. */
export const finnhubQuote = defineFeed<string, MarketQuote | null>({
  id: "finnhub/quote",
  provider: finnhub,
  needs: [apiKey],
  lookup: true,
  keepForMs: 7 * DAY_MS,
  freshForMs: () => 2 * MINUTE_MS,
  maxContentAgeMs: () => 14 * DAY_MS,
  label: (symbol) => symbol,
  plausible: { read: [1, 1], figure: { name: "Apple in USD", within: [10, 5000], of: (quote) => quote?.price } },
  probe: () => "AAPL",
  async load(symbol, io) {
    const headers = { "x-finnhub-token": io.settings.get(apiKey) };
    const quote = await io.fetch(
      { endpoint: quotes, query: { symbol: symbol.replace("-", ".") }, headers, accept: [403] },
      readQuote,
    );
    if (!quote) return unknownKey(io);
    const dataAtMs = quote.t * SECOND_MS;
    const { price, previousClose, note } = checkSeries({
      price: quote.c,
      day: 0,
      currency: "USD",
      previousClose: quote.pc,
    });
    if (price === undefined) return unknownKey(io);
    const value = create(MarketQuoteSchema, {
      symbol,
      name: DEFAULT_INSTRUMENTS.find((known) => known.symbol === symbol)?.name ?? symbol,
      display: symbol,
      price,
      // Finnhub derives `dp` from `pc`, so a bad previous close invalidates both.
      change: note ? undefined : (checkedChange(quote.dp) ?? roundedChange(previousClose, price)),
      currency: "USD",
      quotedAt: BigInt(dataAtMs),
      provider: finnhub.id,
    });
    return { value, read: 1, dataAtMs, note: note ? `${symbol}: ${note}` : undefined };
  },
});

export default {
  provider: finnhub,
  feeds: [finnhubQuote],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
