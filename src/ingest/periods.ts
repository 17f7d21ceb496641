import { floorTo } from "../base/time.js";
import type { CoveredPeriod, EventHistory, Period } from "../store/history.js";
import type { EventSource } from "./event-source.js";
import type { LastRun } from "./last-runs.js";
import type { Reply } from "./reply.js";

/**
 * The time that a reply accounts for. Two whole replies in a row also account for the time between them, which is all
 * that a provider with no archive can give.
 */
export function coveredBy(reply: Reply, before: LastRun | undefined): CoveredPeriod[] {
  const { source, period } = reply;
  if (!reply.isWhole) return [];
  const endMs = reply.isCurrent ? reply.newestFetchMs : Math.min(period.endMs, reply.newestFetchMs);
  const isNextInRow = !source.archive && before?.isWhole && period.endMs - before.dueAtMs <= source.everyMs;
  const startMs = Math.min(period.startMs, endMs, (isNextInRow && before.wholeAtMs) || endMs);
  return reply.isCurrent || startMs === period.startMs ? [{ source: source.id, startMs, endMs }] : [];
}

/** The reads that would cover what is missing of a period in a source's archive, oldest first. */
export async function missingSteps(
  events: EventHistory,
  { id, archive }: EventSource,
  wanted: Period,
  nowMs: number,
): Promise<Period[]> {
  if (!archive) return [];
  const period = { startMs: Math.max(wanted.startMs, archive.startsAtMs(nowMs)), endMs: Math.min(wanted.endMs, nowMs) };
  if (period.startMs > period.endMs) return [];
  const covered = (await events.coveredPeriods([id], period)).sort((a, b) => a.startMs - b.startMs);
  const steps: Period[] = [];
  let startMs = period.startMs;
  for (const next of [...covered, { startMs: period.endMs + 1, endMs: period.endMs }]) {
    while (startMs < next.startMs) {
      // Steps are aligned, so that they meet the windows that feeds cache.
      const endMs = Math.min(floorTo(startMs, archive.stepMs) + archive.stepMs, next.startMs) - 1;
      steps.push({ startMs, endMs });
      startMs = endMs + 1;
    }
    startMs = Math.max(startMs, next.endMs + 1);
  }
  return steps;
}
