import { isoSecond, SECOND_MS } from "../base/time.js";
import { allProviders } from "../providers/registry.js";
import type { RequestContext } from "../request/context.js";
import { Failure } from "../upstream/failure.js";
import type { EventKind, EventSource } from "./event-source.js";
import type { LastRun } from "./last-runs.js";

/** Adds a source's last run to a reply's `sources`. Recorded events outlast a failure, so they count as a stale copy. */
export function reportRun(
  context: RequestContext,
  kind: EventKind,
  source: EventSource,
  run: LastRun | undefined,
): void {
  if (!run) {
    const failure = new Failure("warming_up", "still loading", { retryAfterMs: 2 * SECOND_MS });
    context.report(source.provider, { failure });
    return;
  }
  for (const { provider: id, failure, ...contribution } of run.contributions) {
    const provider = id === source.provider.id ? source.provider : allProviders.find((known) => known.id === id);
    if (!provider) continue;
    if (!failure) context.report(provider, contribution);
    else {
      const recordedAtMs = failure.kind === "not_configured" ? undefined : run.wholeAtMs;
      const fetchedAtMs = contribution.fetchedAtMs ?? recordedAtMs;
      context.report(provider, { ...contribution, fetchedAtMs, failure: new Failure(failure.kind, failure.message) });
    }
  }
  if (run.isWhole && context.nowMs - run.atMs > Math.min(kind.patienceMs, 2 * source.everyMs) + source.everyMs)
    context.report(source.provider, { fetchedAtMs: run.wholeAtMs, outdated: `last read at ${isoSecond(run.atMs)}` });
}
