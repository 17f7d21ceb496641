import { SignalStatus } from "../../../gen/worldmon/economic/v1/economic_pb.js";
import { DAY_MS } from "../../base/time.js";

const MAX_INPUT_AGE_MS = 7 * DAY_MS;

export function isTooOld(inputMs: number | undefined, nowMs: number): boolean {
  return inputMs !== undefined && nowMs - inputMs > MAX_INPUT_AGE_MS;
}

export interface DatedStatus {
  status: SignalStatus;
  asOf?: bigint;
}

/** BULLISH above `high`, BEARISH below `low`, otherwise NEUTRAL. */
export function statusByThresholds(value: number | undefined, low: number, high = low): SignalStatus {
  if (value === undefined) return SignalStatus.UNKNOWN;
  return value > high ? SignalStatus.BULLISH : value < low ? SignalStatus.BEARISH : SignalStatus.NEUTRAL;
}

/** A signal is as old as its oldest input. One that is too old keeps its figures but becomes UNKNOWN. */
export function datedStatus(status: SignalStatus, nowMs: number, inputTimesMs: (number | undefined)[]): DatedStatus {
  const known = inputTimesMs.filter((ms) => ms !== undefined);
  if (known.length < inputTimesMs.length) return { status: SignalStatus.UNKNOWN };
  const asOfMs = Math.min(...known);
  return { status: isTooOld(asOfMs, nowMs) ? SignalStatus.UNKNOWN : status, asOf: BigInt(asOfMs) };
}
