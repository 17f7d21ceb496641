import type { Clock } from "../base/clock.js";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../base/time.js";
import { isFutureDated } from "../feeds/entry.js";
import type { Contribution } from "../request/source-report.js";
import { type Store, sharedCacheOf } from "../store/store.js";
import type { Failure } from "../upstream/failure.js";
import type { Reply } from "./reply.js";

/** How the last run of a source or a job went. */
export interface LastRun {
  atMs: number;
  dueAtMs: number;
  isWhole: boolean;
  /** When the last whole, fresh reply was fetched. */
  wholeAtMs?: number | undefined;
  /** What the run's source report held. */
  contributions: (Omit<Contribution, "failure"> & { provider: string; failure?: PlainFailure | undefined })[];
}

type PlainFailure = Pick<Failure, "kind" | "message">;

const KEPT_MS = 90 * DAY_MS;
/** A read that gives nothing is cheap to repeat, since the feed has its own back-off. */
export const RETRY_MS = 10 * SECOND_MS;

/** The last runs, shared by all processes through the cache. Losing one only brings the next run forward. */
export class LastRuns {
  readonly #known = new Map<string, LastRun>();

  constructor(private readonly parts: { store: Store; clock: Clock }) {}

  /** No process runs it before it is due, so until then the copy in memory is the latest. */
  async of(id: string): Promise<LastRun | undefined> {
    const known = this.#known.get(id);
    if (!this.isDue(known)) return known;
    const [latest] = [await this.#read(id), known]
      .filter((run) => run !== undefined)
      .filter(({ atMs }) => !isFutureDated(atMs, this.parts.clock.now()))
      .sort((a, b) => b.atMs - a.atMs);
    if (latest) this.#known.set(id, latest);
    return latest;
  }

  isDue(run: LastRun | undefined): boolean {
    const nowMs = this.parts.clock.now();
    return !run || nowMs >= run.dueAtMs || isFutureDated(run.atMs, nowMs);
  }

  async save(id: string, run: LastRun): Promise<void> {
    this.#known.set(id, run);
    const bytes = Buffer.from(JSON.stringify(run));
    // This process goes on from memory, and a store that fails here fails for feeds too, which is logged.
    await sharedCacheOf(this.parts.store)
      .write(keyOf(id), bytes, "shared", run.atMs + KEPT_MS)
      .catch(() => undefined);
  }

  async #read(id: string): Promise<LastRun | undefined> {
    try {
      const bytes = await sharedCacheOf(this.parts.store).read(keyOf(id));
      return bytes && (JSON.parse(Buffer.from(bytes).toString()) as LastRun);
    } catch {
      return undefined;
    }
  }
}

export function runOf(reply: Reply, before: LastRun | undefined, atMs: number): LastRun {
  const { source, report, isWhole } = reply;
  const contributions = report.entries().flatMap(([{ id }, all]) =>
    all.map(({ failure, ...rest }) => {
      return { ...rest, provider: id, failure: failure && { kind: failure.kind, message: failure.message } };
    }),
  );
  // A reply that stays partial is asked for less and less often, as each try downloads the parts that work.
  const lastRetryMs = before && !before.isWhole ? before.dueAtMs - before.atMs : 0;
  const retryMs = report.empty ? RETRY_MS : Math.max(MINUTE_MS, source.everyMs / 6, 2 * lastRetryMs);
  return {
    atMs,
    dueAtMs: atMs + (isWhole ? source.everyMs : Math.min(source.everyMs, retryMs)),
    isWhole,
    wholeAtMs: isWhole ? reply.newestFetchMs : before?.wholeAtMs,
    contributions,
  };
}

export function failedRun(provider: string, failure: PlainFailure, before: LastRun | undefined, atMs: number): LastRun {
  const dueAtMs = atMs + RETRY_MS;
  return { atMs, dueAtMs, isWhole: false, wholeAtMs: before?.wholeAtMs, contributions: [{ provider, failure }] };
}

function keyOf(id: string): string {
  return `ingest:1:${id}`;
}
