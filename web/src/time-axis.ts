// The stretch of time that the timeline shows, and what a drag on it chooses.
import { LONGEST_RANGE_MS, type Span } from "./address.js";
import { HOUR_MS } from "./format.js";

const DAY_MS = 24 * HOUR_MS;
const FIRST_MONDAY_MS = 4 * DAY_MS;
const STEPS = { HOUR: HOUR_MS, DAY: DAY_MS, WEEK: 7 * DAY_MS } as const;
const MOST_STEPS = 240;
// Leaves room for rounding to whole weeks within what the API counts.
const LONGEST_AXIS_MS = LONGEST_RANGE_MS - 2 * STEPS.WEEK;

/** It begins and ends at the edges of the API's steps. */
export interface Axis extends Span {
  step: keyof typeof STEPS;
  stepMs: number;
}

/** What a drag holds: an end of the range, all of it, or the axis, on which it marks a new one. */
export type Grip = "start" | "end" | "whole" | "axis";

/** The last axis is kept while the range is on it and wide enough to hold, so that it does not shift under a drag. */
export function axisFor({ start, end }: Span, nowMs: number, last?: Axis): Axis {
  const length = end - start;
  if (last && start > last.start && end <= last.end && length * 25 >= last.end - last.start) return last;
  const width = Math.min(Math.max(4 * length, DAY_MS), LONGEST_AXIS_MS);
  const step = (["HOUR", "DAY"] as const).find((name) => width / STEPS[name] <= MOST_STEPS) ?? "WEEK";
  const stepMs = STEPS[step];
  const floor = (ms: number): number => Math.floor((ms - FIRST_MONDAY_MS) / stepMs) * stepMs + FIRST_MONDAY_MS;
  const until = Math.max(end, Math.min(nowMs, end + (width - length) / 2));
  return { start: floor(until - width), end: floor(until) + stepMs, step, stepMs };
}

/** The range after a drag between two times. It falls on whole steps, and never passes now. */
export function dragged(span: Span, grip: Grip, fromMs: number, toMs: number, axis: Axis, nowMs: number): Span {
  const { stepMs } = axis;
  const snap = (ms: number, round = Math.round): number =>
    Math.min(nowMs, axis.start + round((ms - axis.start) / stepMs) * stepMs);
  const length = span.end - span.start;
  switch (grip) {
    case "start":
      return { start: Math.min(snap(span.start + toMs - fromMs), span.end - stepMs), end: span.end };
    case "end":
      return { start: span.start, end: Math.min(nowMs, Math.max(snap(span.end + toMs - fromMs), span.start + stepMs)) };
    case "whole": {
      const end = snap(span.end + toMs - fromMs);
      return { start: end - length, end };
    }
    case "axis": {
      const end = snap(Math.max(fromMs, toMs) + 1, Math.ceil);
      return { start: Math.min(snap(Math.min(fromMs, toMs), Math.floor), end - stepMs), end };
    }
  }
}

/** Round times to name on the axis: at most `most` of them. */
export function ticksOf({ start, end }: Axis, most: number): { at: number; label: string }[] {
  const hours = [3, 6, 12, 24, 48, 168, 336, 720, 2160, 4320, 8760, 17_520].find(
    (own) => (end - start) / (own * HOUR_MS) <= most,
  );
  const everyMs = (hours ?? 43_800) * HOUR_MS;
  const ticks = [];
  for (let at = Math.ceil(start / everyMs) * everyMs; at < end; at += everyMs) {
    const parts: Intl.DateTimeFormatOptions =
      at % DAY_MS
        ? { timeStyle: "short" }
        : { day: "numeric", month: "short", year: everyMs > 20 * DAY_MS ? "numeric" : undefined };
    ticks.push({ at, label: new Date(at).toLocaleString("en-GB", { ...parts, timeZone: "UTC" }) });
  }
  return ticks;
}
