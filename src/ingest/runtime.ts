import { messageOf } from "../base/errors.js";
import { isoSecond, SECOND_MS } from "../base/time.js";
import { waitAtMost } from "../base/waiting.js";
import { allProviders } from "../providers/registry.js";
import type { RequestContext } from "../request/context.js";
import { Failure } from "../upstream/failure.js";
import { ChangeListeners } from "./change-listeners.js";
import type { EventKind, EventSource } from "./event-source.js";
import { Ingester, type IngesterParts, type RunResult } from "./ingester.js";
import type { Ingestion } from "./ingestion.js";
import type { LastRun } from "./last-runs.js";

/** Ingestion as the request thread has it: it brings kinds up to date on demand, and reports on the background's work. */
export class IngestionRuntime implements Ingestion {
  /** Undefined when the store keeps no history. */
  readonly ingester: Ingester | undefined;
  readonly #listeners: ChangeListeners;
  readonly #updates = new Map<EventKind, Promise<void>>();
  #isClosed = false;

  constructor(
    private readonly parts: IngesterParts,
    readonly kinds: readonly EventKind[],
  ) {
    const { history } = parts.store as { history?: import("../store/history.js").History };
    this.ingester = history && new Ingester(parts, history, (result) => this.#count(result));
    this.#listeners = new ChangeListeners(history?.events, parts.timing.watchTickMs);
  }

  async prepare(kinds: readonly EventKind[], context: RequestContext): Promise<void> {
    const { ingester } = this;
    if (!ingester) return;
    await waitAtMost(Promise.all(kinds.map((kind) => this.#update(ingester, kind))), this.parts.timing.coldWaitMs);
    for (const kind of kinds)
      for (const source of kind.sources) report(context, kind, source, await ingester.lastRuns.of(source.id));
  }

  onChange(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.ingester?.close();
    this.#listeners.close();
    await Promise.all(this.#updates.values());
  }

  #update(ingester: Ingester, kind: EventKind): Promise<void> {
    const run = async (): Promise<void> => {
      await ingester.update(kind);
      while (await ingester.catchUp(kind));
    };
    const update =
      this.#updates.get(kind) ??
      run()
        .catch((error: unknown) => {
          if (!this.#isClosed) this.parts.log.warn({ cause: messageOf(error) }, "ingestion failed");
        })
        .finally(() => this.#updates.delete(kind));
    this.#updates.set(kind, update);
    return update;
  }

  #count({ revisions }: RunResult): void {
    if (revisions > 0) this.#listeners.check();
  }
}

/** Recorded events outlast a provider's failure, so they count as a stale copy. */
function report(context: RequestContext, kind: EventKind, source: EventSource, run: LastRun | undefined): void {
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
