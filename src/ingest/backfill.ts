import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE_MS } from "../base/time.js";
import type { Period } from "../store/history.js";
import type { EventKind, EventSource } from "./event-source.js";
import type { Ingester } from "./ingester.js";
import type { Reply } from "./reply.js";

/** The reads that one source needs. */
export interface SourcePlan {
  kind: EventKind;
  source: EventSource;
  steps: readonly Period[];
}

export interface SourceOutcome {
  revisions: number;
  /** Steps that are still not covered. */
  missing: number;
  /** Why the last of them is missing. */
  cause?: string;
  isNotConfigured?: boolean;
}

const LONGEST_WAIT_MS = 15 * MINUTE_MS;
const MAX_WAITS_FOR_A_STEP = 3;
const MAX_FAILURES_IN_A_ROW = 3;

/** Reads the steps in order. It waits out a short limit, and gives up on a provider that is down or has a long one. */
export async function backfillSource(
  ingester: Ingester,
  { kind, source, steps }: SourcePlan,
  progress: { onStep(): void; onWait(ms: number): void },
): Promise<SourceOutcome> {
  const outcome: SourceOutcome = { revisions: 0, missing: steps.length };
  const read = async (step: Period, waits = 0): Promise<Reply> => {
    const { reply, revisions } = await ingester.readPast(kind, source, step, { backfilled: true });
    outcome.revisions += revisions;
    const waitMs = limitWaitMs(reply);
    if (waitMs === 0 || waitMs > LONGEST_WAIT_MS || waits === MAX_WAITS_FOR_A_STEP) return reply;
    progress.onWait(waitMs);
    await sleep(waitMs);
    return read(step, waits + 1);
  };
  let failuresInARow = 0;
  for (const step of steps) {
    const reply = await read(step);
    const { isWhole, report } = reply;
    if (isWhole) outcome.missing--;
    else outcome.cause = report.sources(false).find(({ note }) => note)?.note;
    if (!isWhole && !report.degraded) return { ...outcome, isNotConfigured: true };
    failuresInARow = report.empty ? failuresInARow + 1 : 0;
    if (failuresInARow === MAX_FAILURES_IN_A_ROW || limitWaitMs(reply) > 0) break;
    progress.onStep();
  }
  return outcome;
}

/** How long a quota, or the provider, asks us to wait. */
function limitWaitMs({ report }: Reply): number {
  const failures = report.entries().flatMap(([, all]) => all.flatMap(({ failure }) => failure ?? []));
  const limits = failures.filter(({ kind }) => kind === "rate_limited" || kind === "not_attempted");
  return Math.max(0, ...limits.map(({ details }) => details.retryAfterMs ?? 0));
}
