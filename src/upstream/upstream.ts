import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Counter } from "prom-client";
import type { Clock } from "../base/clock.js";
import type { Settings } from "../base/settings.js";
import { isoSecond, MINUTE_MS } from "../base/time.js";
import type { Timing } from "../base/timing.js";
import type { Store } from "../store/store.js";
import { Breaker } from "./breaker.js";
import { EndpointQueue } from "./endpoint-queue.js";
import { exchange } from "./exchange.js";
import { asFailure, Failure, publicKind } from "./failure.js";
import { withHint } from "./hints.js";
import { type QuotaOwner, quotaCounters, spendQuota } from "./quota.js";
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
  /** Other threads or nodes call the same endpoints, so the intervals between calls are kept through the store. */
  isPaceShared?: boolean;
  isBackfill?: boolean;
}

interface EndpointState {
  name: string;
  breaker: Breaker;
  queue: EndpointQueue;
}

const WAIT_AFTER_BARE_429_MS = MINUTE_MS;

/** Calls providers politely: queue, breaker, Retry-After, quota, pacing, then one retry. */
export class Upstream {
  readonly calls = new Counter({
    name: "worldmon_provider_calls_total",
    help: "HTTP calls to a provider, by how they ended.",
    labelNames: ["provider", "outcome"],
    registers: [],
  });
  readonly #endpoints = new Map<string, EndpointState>();
  readonly #closing = new AbortController();
  readonly #tokens: Tokens;

  constructor(private readonly parts: UpstreamParts) {
    this.#tokens = new Tokens(parts.clock, parts.secrets);
    setMaxListeners(0, this.#closing.signal);
  }

  async fetch<Result>(owner: QuotaOwner, request: UpstreamRequest, read: ReadReply<Result>): Promise<Result> {
    const { bearer } = request;
    if (!bearer) return this.#enqueue(owner, request, read);
    for (let renewed = false; ; renewed = true) {
      const token = await this.#tokens.get(owner.provider.id, (readGrant) =>
        this.#enqueue(owner, { cost: 0, ...bearer }, readGrant),
      );
      try {
        const headers = { ...request.headers, authorization: `Bearer ${token}` };
        return await this.#enqueue(owner, { ...request, headers }, read);
      } catch (error) {
        if (renewed || asFailure(error).details.status !== 401) throw error;
        this.#tokens.refused(owner.provider.id, token);
      }
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.parts.transport.close();
  }

  #enqueue<Result>(owner: QuotaOwner, request: UpstreamRequest, read: ReadReply<Result>): Promise<Result> {
    const { clock, store } = this.parts;
    const name = `${owner.provider.id}/${request.endpoint.id}`;
    const state = this.#endpoints.get(name) ?? {
      name,
      breaker: new Breaker(),
      queue: new EndpointQueue(request.endpoint),
    };
    this.#endpoints.set(name, state);
    return state.queue.take(owner.account, async () => {
      state.breaker.admit(clock.now());
      // A failing store must not stop a call that needs nothing else from it.
      const heldUntilMs = await store.counters.heldUntil(name).catch(() => undefined);
      if (heldUntilMs) {
        const retryAfterMs = heldUntilMs - clock.now();
        throw new Failure("rate_limited", `asked us to wait until ${isoSecond(heldUntilMs)}`, { retryAfterMs });
      }
      try {
        const result = await this.#withRetry(state, owner, request, read);
        state.breaker.succeeded();
        return result;
      } catch (error) {
        throw await this.#recordFailure(state, asFailure(error));
      }
    });
  }

  async #withRetry<Result>(
    state: EndpointState,
    owner: QuotaOwner,
    request: UpstreamRequest,
    read: ReadReply<Result>,
  ): Promise<Result> {
    try {
      return await this.#attempt(state, owner, request, read);
    } catch (error) {
      const { kind, details } = asFailure(error);
      if (kind !== "unreachable" || details.retryAfterMs || request.endpoint.retry === false) throw error;
      await sleep(this.parts.timing.retryDelayMs, undefined, { signal: this.#closing.signal });
      return this.#attempt(state, owner, request, read);
    }
  }

  async #attempt<Result>(
    state: EndpointState,
    owner: QuotaOwner,
    request: UpstreamRequest,
    read: ReadReply<Result>,
  ): Promise<Result> {
    const { clock, settings, store, timing, transport, secrets } = this.parts;
    const closing = this.#closing.signal;
    closing.throwIfAborted();
    if (!settings.sandbox) {
      if (timing.paced) await this.#pace(state, request.endpoint.minIntervalMs);
      const counters = quotaCounters(owner.provider, settings, clock.now());
      const payer = { ...owner, isBackfill: this.parts.isBackfill };
      await spendQuota(store.counters, counters, payer, request.cost ?? 1, clock.now());
    }
    const { maxDeadlineMs } = timing;
    const options = {
      transport,
      redact: (text: string) => secrets.redact(text, owner.provider.id),
      closing,
      maxDeadlineMs,
      userAgent: userAgentOf(settings),
      nowMs: clock.now(),
    };
    try {
      const result = await exchange(request, read, options);
      this.calls.inc({ provider: owner.provider.id, outcome: "ok" });
      return result;
    } catch (error) {
      const failure = asFailure(error);
      this.calls.inc({ provider: owner.provider.id, outcome: publicKind(failure.kind) });
      throw withHint(failure, owner.provider, request.endpoint, settings);
    }
  }

  async #pace(state: EndpointState, intervalMs: number | undefined): Promise<void> {
    const { store } = this.parts;
    const { signal } = this.#closing;
    await state.queue.pace(signal);
    if (!intervalMs || !(this.parts.isPaceShared ?? store.isShared)) return;
    // A lease that is never released keeps the other nodes' calls the same distance away.
    while (!(await store.leases.take(`pace:${state.name}`, randomUUID(), intervalMs).catch(() => true)))
      await sleep(intervalMs / 5, undefined, { signal });
  }

  /** Tells the breaker or the store of a failure, and returns it with any wait that it brought. */
  async #recordFailure(state: EndpointState, failure: Failure): Promise<Failure> {
    const { clock, store } = this.parts;
    const { kind, details } = failure;
    if (kind === "not_attempted" || this.#closing.signal.aborted) return failure;
    const retryAfterMs = details.retryAfterMs ?? (kind === "rate_limited" ? WAIT_AFTER_BARE_429_MS : undefined);
    // If the store fails, the provider's failure is still the one to report, and the feed's own back-off applies.
    if (retryAfterMs) await store.counters.holdUntil(state.name, clock.now() + retryAfterMs).catch(() => undefined);
    // A 400 or 404 is about one request, and shows that the endpoint is alive. A 401 or 403 is about all of them.
    const aboutOneRequest =
      kind === "bad_query" || (kind === "refused" && details.status !== 401 && details.status !== 403);
    if (aboutOneRequest) state.breaker.succeeded();
    else if (!retryAfterMs) state.breaker.failed(failure, clock.now());
    return new Failure(kind, failure.message, { ...details, retryAfterMs });
  }
}
