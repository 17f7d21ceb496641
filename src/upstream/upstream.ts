import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../base/clock.js";
import type { Settings } from "../base/settings.js";
import { Tally } from "../base/tally.js";
import { isoSecond, MINUTE_MS } from "../base/time.js";
import type { Timing } from "../base/timing.js";
import type { Store } from "../store/store.js";
import { Breaker } from "./breaker.js";
import { Turns } from "./endpoint-queue.js";
import { exchange } from "./exchange.js";
import { asFailure, Failure } from "./failure.js";
import { withHint } from "./hints.js";
import { quotaCounters, type Spender, spendQuota } from "./quota.js";
import type { ReadReply, UpstreamRequest } from "./request.js";
import type { Secrets } from "./secrets.js";
import { Tokens } from "./tokens.js";
import type { Transport } from "./transport.js";
import { userAgentOf } from "./user-agent.js";

export interface UpstreamParts {
  clock: Clock;
  settings: Settings;
  store: Store;
  secrets: Secrets;
  timing: Timing;
  transport: Transport;
}

interface Lane {
  name: string;
  breaker: Breaker;
  turns: Turns;
}

const WAIT_AFTER_BARE_429_MS = MINUTE_MS;

/** Calls providers politely: queue, breaker, Retry-After, quota, pacing, then one retry. */
export class Upstream {
  /** By provider, and `ok` or the kind of failure. */
  readonly calls = new Tally();
  readonly #lanes = new Map<string, Lane>();
  readonly #closing = new AbortController();
  readonly #tokens: Tokens;

  constructor(private readonly parts: UpstreamParts) {
    this.#tokens = new Tokens(parts.clock, parts.secrets);
    setMaxListeners(0, this.#closing.signal);
  }

  async fetch<Result>(spender: Spender, request: UpstreamRequest, read: ReadReply<Result>): Promise<Result> {
    const { bearer } = request;
    if (!bearer) return this.#inTurn(spender, request, read);
    for (let renewed = false; ; renewed = true) {
      const token = await this.#tokens.get(spender.provider.id, (readGrant) =>
        this.#inTurn(spender, { cost: 0, ...bearer }, readGrant),
      );
      try {
        const headers = { ...request.headers, authorization: `Bearer ${token}` };
        return await this.#inTurn(spender, { ...request, headers }, read);
      } catch (error) {
        if (renewed || asFailure(error).details.status !== 401) throw error;
        this.#tokens.refused(spender.provider.id, token);
      }
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.parts.transport.close();
  }

  #inTurn<Result>(spender: Spender, request: UpstreamRequest, read: ReadReply<Result>): Promise<Result> {
    const { clock, store } = this.parts;
    const name = `${spender.provider.id}/${request.endpoint.id}`;
    const lane = this.#lanes.get(name) ?? { name, breaker: new Breaker(), turns: new Turns(request.endpoint) };
    this.#lanes.set(name, lane);
    return lane.turns.take(async () => {
      lane.breaker.admit(clock.now());
      const heldUntilMs = await store.heldUntil(name);
      if (heldUntilMs) {
        const retryAfterMs = heldUntilMs - clock.now();
        throw new Failure("rate_limited", `asked us to wait until ${isoSecond(heldUntilMs)}`, { retryAfterMs });
      }
      try {
        const result = await this.#withRetry(lane, spender, request, read);
        lane.breaker.succeeded();
        return result;
      } catch (error) {
        throw await this.#noted(lane, asFailure(error));
      }
    });
  }

  async #withRetry<Result>(
    lane: Lane,
    spender: Spender,
    request: UpstreamRequest,
    read: ReadReply<Result>,
  ): Promise<Result> {
    try {
      return await this.#once(lane, spender, request, read);
    } catch (error) {
      const { kind, details } = asFailure(error);
      if (kind !== "unreachable" || details.retryAfterMs || request.endpoint.retry === false) throw error;
      await sleep(this.parts.timing.retryDelayMs, undefined, { signal: this.#closing.signal });
      return this.#once(lane, spender, request, read);
    }
  }

  async #once<Result>(
    lane: Lane,
    spender: Spender,
    request: UpstreamRequest,
    read: ReadReply<Result>,
  ): Promise<Result> {
    const { clock, settings, store, timing, transport, secrets } = this.parts;
    const closing = this.#closing.signal;
    closing.throwIfAborted();
    if (!settings.sandbox) {
      if (timing.paced) await this.#pace(lane, request.endpoint.minIntervalMs);
      const counters = quotaCounters(spender.provider, settings, clock.now());
      await spendQuota(store, counters, spender, request.cost ?? 1, clock.now());
    }
    const { maxDeadlineMs } = timing;
    const options = {
      transport,
      redact: (text: string) => secrets.redact(text, spender.provider.id),
      closing,
      maxDeadlineMs,
      userAgent: userAgentOf(settings),
      nowMs: clock.now(),
    };
    try {
      const result = await exchange(request, read, options);
      this.calls.add(spender.provider.id, "ok");
      return result;
    } catch (error) {
      const failure = asFailure(error);
      this.calls.add(spender.provider.id, failure.kind);
      throw withHint(failure, spender.provider, request.endpoint, settings);
    }
  }

  async #pace(lane: Lane, intervalMs: number | undefined): Promise<void> {
    const { store } = this.parts;
    const { signal } = this.#closing;
    await lane.turns.pace(signal);
    if (!intervalMs || !store.isShared) return;
    // A lease that is never given back keeps the other nodes' calls the same distance away.
    while (!(await store.takeLease(`pace:${lane.name}`, randomUUID(), intervalMs).catch(() => true)))
      await sleep(intervalMs / 5, undefined, { signal });
  }

  /** Tells the breaker or the store of a failure, and returns it with any wait that it brought. */
  async #noted(lane: Lane, failure: Failure): Promise<Failure> {
    const { clock, store } = this.parts;
    const { kind, details } = failure;
    if (kind === "withheld" || this.#closing.signal.aborted) return failure;
    const retryAfterMs = details.retryAfterMs ?? (kind === "rate_limited" ? WAIT_AFTER_BARE_429_MS : undefined);
    if (retryAfterMs) await store.holdUntil(lane.name, clock.now() + retryAfterMs);
    // A 400 or 404 is about one request, and shows that the endpoint is alive. A 401 or 403 is about all of them.
    const aboutOneRequest =
      kind === "bad_query" || (kind === "refused" && details.status !== 401 && details.status !== 403);
    if (aboutOneRequest) lane.breaker.succeeded();
    else if (!retryAfterMs) lane.breaker.failed(failure, clock.now());
    return new Failure(kind, failure.message, { ...details, retryAfterMs });
  }
}
