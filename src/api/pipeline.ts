import type { Message } from "@bufbuild/protobuf";
import { Role } from "../../gen/worldmon/core/v1/options_pb.js";
import type { Clock } from "../base/clock.js";
import { ApiError } from "../base/errors.js";
import type { Log } from "../base/log.js";
import type { Settings } from "../base/settings.js";
import { Throttle } from "../base/throttle.js";
import type { Timing } from "../base/timing.js";
import type { Feeds } from "../feeds/feeds.js";
import type { Streams } from "../feeds/streams.js";
import { isUnavailable, RequestContext } from "../request/context.js";
import type { Cursors } from "../request/cursor.js";
import { FetchAllowance } from "../request/fetch-allowance.js";
import type { Inputs } from "../request/inputs.js";
import type { Store } from "../store/store.js";
import type { Secrets } from "../upstream/secrets.js";
import type { Caller } from "./caller.js";
import { type Fields, valueInRole } from "./fields.js";
import { isPerCaller, isWithoutModel, type Operation } from "./operation.js";
import { holdRelativeTimes, pagingOf } from "./paging.js";
import { applyRules } from "./rules.js";
import { settleTimes } from "./written-times.js";

export interface Answer {
  /** The operation's reply message, perhaps partial. */
  readonly reply: Fields;
  /** `degraded`: some data is old or missing. `empty`: there is none, and the reply's own flag says so. */
  readonly health: "whole" | "degraded" | "empty";
  /** False when it is per caller, the caller was refused a fetch or forced one, or there is no data. */
  readonly isCacheable: boolean;
  /** The request has a time such as `now-24h`, so its URL asks something else each time. */
  readonly hasRelativeTime?: boolean;
  /** The 429 for a fetch that the caller's allowance or share did not cover, when the reply was made without it. */
  readonly refusal?: unknown;
}

interface PipelineDeps {
  readonly clock: Clock;
  readonly cursors: Cursors;
  readonly feeds: Feeds;
  readonly log: Log;
  readonly secrets: Secrets;
  readonly settings: Pick<Settings, "sandbox">;
  readonly store: Store;
  readonly streams: Streams;
  readonly timing: Pick<Timing, "coldWaitMs">;
}

/** What every protocol does between reading a request and writing a reply. */
export class Pipeline {
  /** With SQLite, a write holds the event loop until it is on disk. */
  readonly #writes = new Throttle();

  constructor(private readonly deps: PipelineDeps) {}

  /** `bind` builds the request. It runs in here, as its errors may belong in the body. The caller is authorized already. */
  answer(operation: Operation, bind: () => Fields, caller: Caller, inputs?: Inputs): Promise<Answer> {
    return this.#answer(operation, bind, caller, { inputs, isExport: false });
  }

  answerForExport(operation: Operation, bind: () => Fields, caller: Caller): Promise<Answer> {
    return this.#answer(operation, bind, caller, { inputs: undefined, isExport: true });
  }

  async #answer(
    operation: Operation,
    bind: () => Fields,
    caller: Caller,
    { inputs, isExport }: { inputs: Inputs | undefined; isExport: boolean },
  ): Promise<Answer> {
    const { feeds, streams, store, clock, timing, settings, cursors } = this.deps;
    if (operation.route.scope !== "read" && operation.route.verb !== "GET") await this.#writes.wait(caller.account);
    try {
      const request = bind();
      const { input } = operation.method;
      const nowMs = clock.now();
      const relative = settleTimes(input, request, nowMs);
      const walkStart = holdRelativeTimes(operation, request, relative, nowMs);
      const itemErrors = applyRules(input, request);
      const identity = isPerCaller(operation, request, caller.identity) ? caller.identity : undefined;
      const allowance = new FetchAllowance(() => caller.authorizeFetch?.());
      const parts = {
        feeds,
        streams,
        store,
        nowMs,
        paging: pagingOf(cursors, operation, request, identity, walkStart, isExport),
        caller: identity,
        isWithoutModel: isWithoutModel(operation, caller.identity),
        itemErrors,
        header: caller.header,
        account: caller.account,
        allowance,
        inputs,
        hasFallback: false,
      };
      const context = new RequestContext(parts, performance.now() + timing.coldWaitMs);
      const { sourceReport } = context;
      const refusalOf = (): unknown =>
        allowance.refusal ?? (sourceReport.isShareSpent ? sourceReport.toShareRefusal() : undefined);
      // With nothing to serve, the caller's own limit must not pass for a provider's outage.
      const reply = await operation.handler(request as Message, context).catch((error: unknown) => {
        throw (isUnavailable(error) && refusalOf()) || error;
      });
      const refusal = refusalOf();
      if (allowance.refusal && sourceReport.empty) throw allowance.refusal;
      return {
        // On Node 20, adding a field after a spread makes a new hidden class each time.
        reply: Object.assign({}, reply, { sources: sourceReport.sources(settings.sandbox, operation.providers) }),
        health: sourceReport.empty ? "empty" : sourceReport.degraded ? "degraded" : "whole",
        isCacheable: !(identity || refusal || sourceReport.empty || valueInRole(input, request, Role.FORCE_REFRESH)),
        hasRelativeTime: relative.length > 0,
        refusal,
      };
    } catch (error) {
      return this.refuse(operation, error);
    }
  }

  /** Throws the error, unless the operation answers an invalid request in its reply. */
  refuse({ route }: Operation, error: unknown): Answer {
    if (!(route.errorsInBody && error instanceof ApiError && error.code === "invalid_argument")) throw error;
    return { reply: { error: error.message }, health: "empty", isCacheable: false };
  }

  /** What a caller may see of an error. An unexpected one is logged, and its detail is hidden. */
  toPublicError(error: unknown, requestId?: string): ApiError {
    if (error instanceof ApiError) return error;
    const { log, secrets } = this.deps;
    log.error(
      { request_id: requestId, cause: secrets.redact(error instanceof Error ? String(error.stack) : String(error)) },
      "request failed",
    );
    return new ApiError("internal", "The server failed to answer. Its log has the cause.");
  }
}
