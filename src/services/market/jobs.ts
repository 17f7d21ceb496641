import type { MarketQuote } from "../../../gen/worldmon/market/v1/market_pb.js";
import { Recorder } from "../../datasets/series/recorder.js";
import { isCurrent } from "../../datasets/series/subject.js";
import { coinsSubject, quotesSubject, RECORDED_INSTRUMENTS } from "../../datasets/series/subjects.js";
import { DEFAULT_COIN_IDS } from "../../reference/coins.js";
import { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import type { Job } from "../../request/job.js";
import { isDormant, needCoins } from "./coins.js";
import { readQuotes } from "./quotes.js";

/** Reads the symbol by itself, as only then do the sources tell whether its quote is an old copy. */
async function currentQuote(context: RequestContext, symbol: string): Promise<MarketQuote[]> {
  const own = new RequestContext(context.parts, Number.POSITIVE_INFINITY);
  const { quotes } = await readQuotes(own, [symbol]);
  const current = quotes.filter(({ provider }) => isCurrent(own.sourceReport.sources(false), provider));
  context.sourceReport.merge(own.sourceReport, current.length > 0);
  return current.map((quote) => ({ ...quote, sparkline: [] }));
}

/** Records the prices of the default instruments and coins. */
export function marketJobs(deps: Deps): Job[] {
  const quotes = new Recorder(quotesSubject, deps, async (context) => {
    const found = (await Promise.all(RECORDED_INSTRUMENTS.map(({ symbol }) => currentQuote(context, symbol)))).flat();
    if (found.length === 0) throw context.toUnavailableError();
    return { quotes: found };
  });
  const coins = new Recorder(coinsSubject, deps, async (context) => {
    const traded = (await needCoins(context, DEFAULT_COIN_IDS)).filter((coin) => !isDormant(coin, context.nowMs));
    return { quotes: traded.map(({ quote }) => ({ ...quote, sparkline: [] })) };
  });
  return [quotes.job(), coins.job()];
}
