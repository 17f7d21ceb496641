import { DAY_MS, floorTo, HOUR_MS } from "../../base/time.js";
import type { Period } from "../../store/history.js";

/** A length of time, by the UTC calendar. */
export interface Step {
  /** Every step is a whole number of these, counted from the epoch. */
  readonly unitMs: number;
  startOf(ms: number): number;
  /** The start of the step after the one that starts at this time. */
  next(startMs: number): number;
}

function fixedStep(unitMs: number, units = 1, offsetMs = 0): Step {
  return {
    unitMs,
    startOf: (ms) => floorTo(ms - offsetMs, units * unitMs) + offsetMs,
    next: (startMs) => startMs + units * unitMs,
  };
}

function monthStart(ms: number, monthsLater: number): number {
  const date = new Date(ms);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + monthsLater);
}

const FIRST_MONDAY_MS = 4 * DAY_MS;

export const STEPS = {
  HOUR: fixedStep(HOUR_MS),
  DAY: fixedStep(DAY_MS),
  WEEK: fixedStep(DAY_MS, 7, FIRST_MONDAY_MS),
  MONTH: { unitMs: DAY_MS, startOf: (ms) => monthStart(ms, 0), next: (startMs) => monthStart(startMs, 1) },
} satisfies Record<string, Step>;

/** The starts of the steps that lie wholly inside the period. */
export function* wholeSteps(step: Step, { startMs, endMs }: Period): Generator<number> {
  for (let atMs = step.next(step.startOf(startMs - 1)); step.next(atMs) - 1 <= endMs; atMs = step.next(atMs))
    yield atMs;
}
