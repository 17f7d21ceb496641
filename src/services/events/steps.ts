import { GetEventCountsRequest_Step as Step } from "../../../gen/worldmon/events/v1/events_pb.js";
import { invalid } from "../../base/errors.js";
import { DAY_MS, floorTo, HOUR_MS } from "../../base/time.js";
import type { Period } from "../../store/history.js";

const MAX_STEPS = 2000;
const MAX_DAYS = 3660;
const WEEK_MS = 7 * DAY_MS;
const FIRST_MONDAY_MS = 4 * DAY_MS;
const MAX_DATE_MS = 8.64e15;

/** Cuts a period at each step's start in the UTC calendar. Too long a period, or too many steps, is a 400. */
export function stepsOf({ startMs, endMs }: Period, step: Step): Period[] {
  if (endMs - startMs > MAX_DAYS * DAY_MS)
    throw invalid(`From start to end must be at most ${MAX_DAYS} days, not ${Math.ceil((endMs - startMs) / DAY_MS)}.`);
  if (Math.abs(startMs) > MAX_DATE_MS - 2 * MAX_DAYS * DAY_MS) throw invalid("start is outside the calendar.");
  const steps: Period[] = [];
  for (let fromMs = startMs; fromMs <= endMs; ) {
    const nextMs = Math.min(nextStart(fromMs, step), endMs + 1);
    if (steps.push({ startMs: fromMs, endMs: nextMs - 1 }) > MAX_STEPS)
      throw invalid(`The range has more than ${MAX_STEPS} steps. Shorten it, or give a longer step.`);
    fromMs = nextMs;
  }
  return steps;
}

/** A length of time, aligned to the epoch, that never straddles two steps. */
export function unitOf(step: Step): number {
  return step === Step.HOUR ? HOUR_MS : DAY_MS;
}

function nextStart(ms: number, step: Step): number {
  switch (step) {
    case Step.HOUR:
    case Step.DAY:
      return floorTo(ms, unitOf(step)) + unitOf(step);
    case Step.WEEK:
      return floorTo(ms - FIRST_MONDAY_MS, WEEK_MS) + FIRST_MONDAY_MS + WEEK_MS;
    case Step.MONTH: {
      const date = new Date(floorTo(ms, DAY_MS));
      return date.setUTCMonth(date.getUTCMonth() + 1, 1);
    }
    default:
      return Number.POSITIVE_INFINITY;
  }
}
