import type { MessageInitShape as Init } from "@bufbuild/protobuf";
import {
  type FearGreedSignalSchema,
  type GetMacroSignalsResponseSchema,
  SignalStatus,
  GetMacroSignalsResponse_Verdict as Verdict,
} from "../../../gen/worldmon/economic/v1/economic_pb.js";
import { isoDate, isoSecond } from "../../base/time.js";
import { newest } from "../../feeds/records.js";
import { sessionDays } from "../../models/price-series.js";
import { fearAndGreed, type Sentiment } from "../../providers/alternative-me/index.js";
import { mempoolMining } from "../../providers/mempool/index.js";
import type { Chart } from "../../providers/yahoo-finance/chart.js";
import { yahooDaily } from "../../providers/yahoo-finance/index.js";
import type { Reading, RequestContext } from "../../request/context.js";
import { hashRate, miningCost } from "./mining-signals.js";
import { flowStructure, liquidity, macroRegime, sparklineOf, technicalTrend } from "./price-signals.js";
import { datedStatus, isTooOld, statusByThresholds } from "./signal-status.js";

const MIN_KNOWN_SIGNALS = 4;
const BUY_FROM_PERCENT = 57;
const TOO_OLD = "Its latest figure is more than seven days old, and is not counted";

function fearGreed(readings: readonly Sentiment[] | undefined, nowMs: number): Init<typeof FearGreedSignalSchema> {
  const latest = readings?.at(-1);
  const history = readings?.map(({ atMs, value }) => ({ date: isoDate(atMs), value }));
  return {
    ...datedStatus(statusByThresholds(latest?.value, 50), nowMs, [latest?.atMs]),
    value: latest?.value,
    label: latest?.label,
    history,
  };
}

export function verdictOf(bullishCount: number, totalCount: number): Verdict {
  if (totalCount < MIN_KNOWN_SIGNALS) return Verdict.UNKNOWN;
  return bullishCount * 100 >= totalCount * BUY_FROM_PERCENT ? Verdict.BUY : Verdict.CASH;
}

export async function macroSignals(context: RequestContext): Promise<Init<typeof GetMacroSignalsResponseSchema>> {
  const { nowMs } = context;
  const chart = (symbol: string): Promise<Reading<Chart>> => context.read(yahooDaily, { symbol, range: "1y" });
  const readings = await Promise.all([
    chart("JPY=X"),
    chart("BTC-USD"),
    chart("QQQ"),
    chart("XLP"),
    context.read(mempoolMining, null),
    context.read(fearAndGreed, null),
  ]);
  const [{ value: yen }, { value: btc }, { value: qqq }, { value: xlp }, { value: mining }, { value: sentiment }] =
    readings;
  if (isTooOld(mining?.hashRates.at(-1)?.atMs, nowMs)) context.note(mempoolMining.provider, TOO_OLD);
  if (isTooOld(sentiment?.at(-1)?.atMs, nowMs)) context.note(fearAndGreed.provider, TOO_OLD);
  const sessions = sessionDays([qqq, xlp]);
  const signals = {
    liquidity: liquidity(yen, nowMs),
    flowStructure: flowStructure(btc, qqq, sessions, nowMs),
    macroRegime: macroRegime(qqq, xlp, sessions, nowMs),
    technicalTrend: technicalTrend(btc, nowMs),
    hashRate: hashRate(mining, nowMs),
    miningCost: miningCost(btc, mining, nowMs),
    fearGreed: fearGreed(sentiment, nowMs),
  };
  const known = Object.values(signals).filter(({ status }) => status !== SignalStatus.UNKNOWN);
  const bullishCount = known.filter(({ status }) => status === SignalStatus.BULLISH).length;
  const verdict = verdictOf(bullishCount, known.length);
  return {
    timestamp: isoSecond(newest<Reading<unknown>>(readings, ({ fetchedAtMs }) => fetchedAtMs) ?? nowMs),
    verdict,
    bullishCount,
    totalCount: known.length,
    signals,
    meta: { qqqSparkline: sparklineOf(qqq) },
    unavailable: verdict === Verdict.UNKNOWN,
  };
}
