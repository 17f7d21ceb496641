import type { MessageInitShape as Init } from "@bufbuild/protobuf";
import {
  type FlowStructureSignalSchema,
  type LiquiditySignalSchema,
  type MacroRegimeSignalSchema,
  SignalStatus,
  type TechnicalTrendSignalSchema,
} from "../../../gen/worldmon/economic/v1/economic_pb.js";
import { mean, round, roundedChange, sum } from "../../base/numbers.js";
import type { Bar } from "../../models/price-series.js";
import type { Chart } from "../../providers/yahoo-finance/chart.js";
import { type DatedStatus, datedStatus, statusByThresholds } from "./signal-status.js";

const YEN_SQUEEZE_PERCENT = -2;
/** A weekend with a holiday on either side. */
const MAX_GAP_DAYS = 4;

export function sparklineOf(chart: Chart | undefined): number[] {
  return chart?.bars.slice(-30).map(({ close }) => close) ?? [];
}

export function liquidity(yen: Chart | undefined, nowMs: number): Init<typeof LiquiditySignalSchema> {
  const last = yen?.bars.at(-1);
  const fromDay = (last?.day ?? 0) - 30;
  const first = yen?.bars.findLast(({ day }) => day <= fromDay && day >= fromDay - MAX_GAP_DAYS);
  const value = roundedChange(first?.close, last?.close);
  const knownStatus = (value ?? 0) < YEN_SQUEEZE_PERCENT ? SignalStatus.BEARISH : SignalStatus.BULLISH;
  const status = value === undefined ? SignalStatus.UNKNOWN : knownStatus;
  return { ...datedStatus(status, nowMs, [yen?.quotedAtMs]), value, sparkline: sparklineOf(yen) };
}

/**
 * The percent changes of QQQ over a number of its sessions, and of another asset between the same two dates. Bitcoin
 * trades every day, so as many of its own bars would be a shorter span.
 */
function changesOver(
  count: number,
  sessions: readonly number[],
  qqq: Chart | undefined,
  other: Chart | undefined,
): [qqq?: number, other?: number] {
  // One copy may have been fetched before the day's first trade, and the other after it.
  const lastDay = Math.min(...[qqq, other].map((chart) => chart?.bars.at(-1)?.day ?? Infinity));
  const days = qqq ? sessions.filter((day) => day <= lastDay) : [];
  const changeOf = (chart: Chart | undefined): number | undefined => {
    const closeOn = (day: number | undefined): number | undefined => chart?.bars.find((bar) => bar.day === day)?.close;
    return roundedChange(closeOn(days.at(-1 - count)), closeOn(days.at(-1)));
  };
  return [changeOf(qqq), changeOf(other)];
}

function outperformance(
  leader: number | undefined,
  rival: number | undefined,
  nowMs: number,
  charts: (Chart | undefined)[],
): DatedStatus {
  const gap = leader === undefined || rival === undefined ? undefined : leader - rival;
  const quotedAtMs = charts.map((chart) => chart?.quotedAtMs);
  return datedStatus(statusByThresholds(gap, 0), nowMs, quotedAtMs);
}

export function flowStructure(
  btc: Chart | undefined,
  qqq: Chart | undefined,
  sessions: readonly number[],
  nowMs: number,
): Init<typeof FlowStructureSignalSchema> {
  const [qqqReturn5, btcReturn5] = changesOver(5, sessions, qqq, btc);
  return { ...outperformance(btcReturn5, qqqReturn5, nowMs, [btc, qqq]), btcReturn5, qqqReturn5 };
}

export function macroRegime(
  qqq: Chart | undefined,
  xlp: Chart | undefined,
  sessions: readonly number[],
  nowMs: number,
): Init<typeof MacroRegimeSignalSchema> {
  const [qqqRoc20, xlpRoc20] = changesOver(20, sessions, qqq, xlp);
  return { ...outperformance(qqqRoc20, xlpRoc20, nowMs, [qqq, xlp]), qqqRoc20, xlpRoc20 };
}

/** Bitcoin's last `days` closes. Earlier closes replace up to 10 % of missing days; with more missing, it is empty. */
function lastCloses({ bars, day }: Chart, days: number): Bar[] {
  const recent = bars.slice(-days).filter((bar) => day - bar.day < days + days / 10);
  return recent.length === days ? recent : [];
}

function movingAverage(btc: Chart, days: number): number | undefined {
  const average = mean(lastCloses(btc, days).map(({ close }) => close));
  return average && round(average, 2);
}

/** Yahoo gives bitcoin's volume in dollars, so the coins traded are volume over price. */
function volumeWeightedPrice(btc: Chart, days: number): number | undefined {
  const recent = lastCloses(btc, days);
  const coins = sum(recent.map(({ volume = 0, close }) => volume / close));
  return coins > 0 ? round(sum(recent.map(({ volume = 0 }) => volume)) / coins, 2) : undefined;
}

export function technicalTrend(btc: Chart | undefined, nowMs: number): Init<typeof TechnicalTrendSignalSchema> {
  if (!btc) return { status: SignalStatus.UNKNOWN };
  const [sma50, sma200, vwap30d] = [movingAverage(btc, 50), movingAverage(btc, 200), volumeWeightedPrice(btc, 30)];
  const status =
    sma50 && vwap30d
      ? statusByThresholds(btc.price, Math.min(sma50, vwap30d), Math.max(sma50, vwap30d))
      : SignalStatus.UNKNOWN;
  const mayerMultiple = sma200 && round(btc.price / sma200, 4);
  return {
    ...datedStatus(status, nowMs, [btc.quotedAtMs]),
    btcPrice: btc.price,
    sma50,
    sma200,
    vwap30d,
    mayerMultiple,
  };
}
