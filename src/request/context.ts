import { ApiError } from "../base/errors.js";
import { whyOutdated } from "../feeds/content-age.js";
import type { Feed } from "../feeds/feed.js";
import type { Feeds, Outcome, ReadOptions } from "../feeds/feeds.js";
import type { Stream } from "../feeds/stream.js";
import type { Streams } from "../feeds/streams.js";
import { StoreError } from "../store/error.js";
import type { Store } from "../store/store.js";
import type { Failure } from "../upstream/failure.js";
import type { Provider } from "../upstream/provider.js";
import type { Cursor } from "./cursor.js";
import type { FetchAllowance } from "./fetch-allowance.js";
import type { Identity } from "./identity.js";
import type { Inputs, Version } from "./inputs.js";
import { type Contribution, SourceReport } from "./source-report.js";

export interface Paging {
  readonly size: number;
  /** Every page will be read, once. A list whose records are cheap may then give more than `size`. */
  readonly isExport?: boolean;
  /** Checked against the request's filters before the service sees it. */
  readonly cursor: Cursor | undefined;
  write(cursor: Cursor): string;
}

export interface RequestContextParts {
  readonly feeds: Feeds;
  readonly streams: Streams;
  readonly store: Store;
  readonly nowMs: number;
  readonly paging: Paging;
  header(name: string): string | undefined;
  /** Set only when the answer is declared to depend on the caller. */
  readonly caller?: Identity | undefined;
  /** The caller lacks the `ai` scope, on a route with `model_is_optional`. */
  readonly isWithoutModel?: boolean;
  /** Why items of a `lenient_items` list are invalid, by path, such as `updates[2]`. Such an item arrives empty. */
  readonly itemErrors: ReadonlyMap<string, string>;
  /** Whose shares of the budgets this request takes from. Unset for the operator's commands and background work. */
  readonly account?: string | undefined;
  readonly allowance?: FetchAllowance;
  /** Set when the answer is watched. */
  readonly inputs?: Inputs | undefined;
  /** An earlier attempt gave a stale or partial answer, which this one can only improve on. */
  readonly hasFallback?: boolean;
  /** No caller waits for this work. See `ReadOptions`. */
  readonly isBackground?: boolean;
}

export interface Reading<Value> {
  /** Undefined when there is nothing to serve. */
  value: Value | undefined;
  /** Why the value is missing or stale. */
  failure: Failure | undefined;
  fetchedAtMs: number | undefined;
  /** False when the value was fetched while this call waited. */
  cached: boolean;
}

/** One way to answer, resting on one provider. */
export interface Attempt<Result> {
  provider: Provider;
  answer(context: RequestContext): Promise<Result>;
}

const PROVIDER_ERRORS = ["upstream_unavailable", "not_configured", "warming_up", "store_unavailable"];

/** True for the errors that mean "providers gave nothing", which an operation with a flag for that turns into a reply. */
export function isUnavailable(error: unknown): error is ApiError {
  return error instanceof ApiError && !(error instanceof StoreError) && PROVIDER_ERRORS.includes(error.code);
}

/** What a service method gets beside its request. Whatever it reads through here ends up in the reply's `sources`. */
export class RequestContext {
  readonly sourceReport = new SourceReport();
  readonly nowMs: number;
  readonly paging: Paging;

  /** `waitEndsAt` is on the `performance.now()` scale: all of a call's reads share one wait. */
  constructor(
    readonly parts: RequestContextParts,
    private readonly waitEndsAt: number,
  ) {
    this.nowMs = parts.nowMs;
    this.paging = parts.paging;
  }

  /** Throws unless the proto says `per_caller`, because the answer would otherwise be shared with other callers. */
  get caller(): Identity {
    if (!this.parts.caller) throw new Error("context.caller needs per_caller on the route, or on a field that is set");
    return this.parts.caller;
  }

  /** A request header, by its lower-case name. */
  header(name: string): string | undefined {
    return this.parts.header(name);
  }

  /** Tells a watch of an input that is no feed or stream, such as a stored record. Call it before reading the input. */
  dependsOn(version: Version): void {
    this.parts.inputs?.add(version);
  }

  /** Never throws for a provider's failure. */
  async read<Key, Value>(feed: Feed<Key, Value>, key: Key, options?: ReadOptions): Promise<Reading<Value>> {
    const { snapshot, failure, fetchedNow } = await this.readUnreported(feed, key, options);
    const unreadable = snapshot?.dropped
      ? `${snapshot.dropped} unreadable ${snapshot.dropped === 1 ? "record was" : "records were"} left out`
      : undefined;
    this.sourceReport.add(feed.provider, {
      fetchedAtMs: snapshot?.fetchedAtMs,
      dataAtMs: snapshot?.dataAtMs,
      outdated: snapshot && whyOutdated(feed, key, snapshot),
      partial: snapshot?.partial,
      note: snapshot?.note,
      failure,
      label: failure && failure.kind !== "not_configured" ? feed.label?.(key) : undefined,
    });
    if (unreadable) this.report(feed.provider, { note: unreadable, hasUnreadableRecords: true });
    return { value: snapshot?.value, failure, fetchedAtMs: snapshot?.fetchedAtMs, cached: !fetchedNow };
  }

  /** For a read whose failure is no failure of the reply. The caller must `report` whatever it uses. */
  readUnreported<Key, Value>(feed: Feed<Key, Value>, key: Key, options?: ReadOptions): Promise<Outcome<Value>> {
    const turn = options?.cacheOnly ? undefined : this.parts.feeds.turnToLookUp(feed, key, this.parts.account);
    return turn ? turn.then(() => this.#readNow(feed, key, options)) : this.#readNow(feed, key, options);
  }

  #readNow<Key, Value>(feed: Feed<Key, Value>, key: Key, options?: ReadOptions): Promise<Outcome<Value>> {
    const waitMs = feed.waitMs ?? this.waitEndsAt - performance.now();
    const { feeds, allowance, hasFallback, isBackground, account, inputs } = this.parts;
    const mayFetch = allowance?.ask;
    const outcome = feeds.read(feed, key, { waitMs, mayFetch, hasFallback, isBackground, account, ...options });
    return inputs ? outcome.finally(() => inputs.add(() => feeds.versionOf(feed, key, options))) : outcome;
  }

  /** Like `read`. A snapshot from `newerThanMs` or before is neither returned nor reported. */
  async readStream<Value>(
    stream: Stream<unknown, Value, unknown>,
    { newerThanMs = 0 } = {},
  ): Promise<{ value: Value | undefined; isTooOld: boolean }> {
    // Half of the wait, so that a fallback has a chance.
    const { snapshot, failure } = await this.parts.streams.read(stream, (this.waitEndsAt - performance.now()) / 2);
    this.dependsOn(async () => {
      const now = await this.parts.streams.read(stream, 0);
      return `${now.snapshot?.fetchedAtMs} ${now.failure?.message}`;
    });
    const isTooOld = snapshot !== undefined && snapshot.fetchedAtMs <= newerThanMs;
    const { value, fetchedAtMs, dataAtMs, partial, note } = (isTooOld ? undefined : snapshot) ?? {};
    this.sourceReport.add(stream.provider, { fetchedAtMs, dataAtMs, partial, note, failure });
    return { value, isTooOld };
  }

  /** The value, fresh or stale, or a 503 that names provider and cause. */
  async need<Key, Value>(feed: Feed<Key, Value>, key: Key): Promise<Value> {
    const { value, fetchedAtMs } = await this.read(feed, key);
    if (fetchedAtMs === undefined) throw this.toUnavailableError();
    return value as Value;
  }

  /** Reads the keys together. Those that fail are undefined, and named in `sources`; when all fail it is a 503. */
  async needSome<Key, Value>(feed: Feed<Key, Value>, keys: readonly Key[]): Promise<(Value | undefined)[]> {
    const readings = await Promise.all(keys.map((key) => this.read(feed, key)));
    if (keys.length > 0 && readings.every(({ fetchedAtMs }) => fetchedAtMs === undefined))
      throw this.toUnavailableError();
    return readings.map(({ value }) => value);
  }

  /**
   * Ordered fallback: the first whole and fresh answer, else the first stale or partial one, else a 503.
   * Page inside the attempt, and the walk stays with the provider that it began with.
   */
  async firstOf<Result>(attempts: readonly Attempt<Result>[]): Promise<Result> {
    const via = this.paging.cursor?.via;
    const pinned = attempts.filter(({ provider }) => provider.id === via);
    const candidates = pinned.length > 0 ? pinned : attempts;
    const tried: { context: RequestContext; answer?: { result: Result } }[] = [];
    for (const [index, { provider, answer }] of candidates.entries()) {
      const hasFallback =
        this.parts.hasFallback || tried.some((before) => before.answer && !before.context.sourceReport.empty);
      const context = this.#attemptVia(provider, index === candidates.length - 1 ? 1 : 0.5, hasFallback);
      try {
        tried.push({ context, answer: { result: await answer(context) } });
        if (!context.sourceReport.degraded) break;
      } catch (error) {
        if (!isUnavailable(error)) throw error;
        tried.push({ context });
      }
    }
    const answered = tried.filter(({ answer }) => answer);
    const chosen = answered.find(({ context }) => !context.sourceReport.degraded) ?? answered[0];
    for (const attempt of tried) this.sourceReport.merge(attempt.context.sourceReport, attempt === chosen);
    if (!chosen?.answer) throw this.toUnavailableError();
    return chosen.answer.result;
  }

  /** A context with the same wait and a source report of its own, for a part of the answer that is recorded by itself. */
  fork(): RequestContext {
    return new RequestContext(this.parts, this.waitEndsAt);
  }

  /** Adds to a provider's note: coverage, unknown symbols, the nature of a stand-in. */
  note(provider: Provider, note: string): void {
    this.sourceReport.add(provider, { note });
  }

  /** Reports data that did not come through a feed, or a gap that only the service can see (`partial`). */
  report(provider: Provider, contribution: Contribution): void {
    this.sourceReport.add(provider, contribution);
  }

  /** The error to throw when what was read leaves nothing to serve. */
  toUnavailableError(): ApiError {
    return this.sourceReport.toUnavailableError();
  }

  /** A hanging provider gets only a share of the wait, so that the next one has a chance. */
  #attemptVia(provider: Provider, shareOfWait: number, hasFallback: boolean): RequestContext {
    const { size, cursor, write } = this.paging;
    const paging: Paging = { size, cursor, write: (next) => write({ via: provider.id, ...next }) };
    const now = performance.now();
    return new RequestContext({ ...this.parts, paging, hasFallback }, now + (this.waitEndsAt - now) * shareOfWait);
  }
}
