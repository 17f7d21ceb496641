import { create } from "@bufbuild/protobuf";
import {
  EtfFlow_Direction as Direction,
  type EtfFlow,
  EtfFlowSchema,
} from "../../../gen/worldmon/market/v1/market_pb.js";
import { mean, round, roundedChange } from "../../base/numbers.js";
import type { Chart } from "../../providers/yahoo-finance/chart.js";

/** An assumption: the share of the dollars traded that is taken to enter or leave the fund. */
const NET_SHARE_OF_TURNOVER = 0.1;
const FLAT_WITHIN_PERCENT = 0.1;
const AVERAGED_SESSIONS = 20;

/** True when the previous close is that of the chart's last bar, and the market has had a session since. */
export function lacksPreviousSession(chart: Chart, sessions: readonly number[]): boolean {
  const last = chart.bars.findLast(({ day }) => day < chart.day);
  if (!last || last.close !== chart.previousClose) return false;
  return sessions.some((day) => day > last.day && day < chart.day);
}

export function estimateFlow(ticker: string, issuer: string, chart: Chart): EtfFlow {
  const { price, volume } = chart;
  const priceChange = roundedChange(chart.previousClose, price);
  const earlier = chart.bars.filter(({ day }) => day < chart.day).flatMap((bar) => bar.volume ?? []);
  const avgVolume = mean(earlier.slice(-AVERAGED_SESSIONS));
  const flow = create(EtfFlowSchema, {
    ticker,
    issuer,
    price,
    priceChange,
    volume,
    avgVolume: avgVolume && round(avgVolume, 0),
    volumeRatio: avgVolume && volume !== undefined ? round(volume / avgVolume, 4) : undefined,
    quotedAt: BigInt(chart.quotedAtMs),
  });
  if (priceChange === undefined) return flow;
  const sign = Math.abs(priceChange) > FLAT_WITHIN_PERCENT ? Math.sign(priceChange) : 0;
  flow.direction = sign > 0 ? Direction.INFLOW : sign < 0 ? Direction.OUTFLOW : Direction.NEUTRAL;
  if (volume !== undefined) flow.estFlow = round(sign * price * volume * NET_SHARE_OF_TURNOVER, 0);
  return flow;
}
