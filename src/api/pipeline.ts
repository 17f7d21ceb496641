import type { DescMessage, Message } from "@bufbuild/protobuf";
import { ApiError } from "../base/errors.js";
import { isUnavailable, type Paging, RequestContext } from "../request/context.js";
import type { Cursors } from "../request/cursor.js";
import type { Deps } from "../request/domain.js";
import { FetchAllowance } from "../request/fetch-allowance.js";
import type { Caller } from "./caller.js";
import type { Fields } from "./fields.js";
import type { Operation } from "./operation.js";
import { applyRules } from "./rules.js";

export interface Answer {
  /** The operation's reply message, perhaps partial. */
  readonly reply: Fields;
  /** `degraded`: some data is old or missing. `empty`: there is none, and the reply's own flag says so. */
  readonly health: "whole" | "degraded" | "empty";
  /** The caller was refused a fetch, so another could get a better answer. */
  readonly isThrottled?: boolean;
  /** The request set `force_refresh`, which a kept reply would defeat the next time. */
  readonly isForced?: boolean;
}

// A walk may change these as it goes. `end` is often "now".
const NOT_FILTERS = ["cursor", "pageSize", "end"];

/** What every protocol does between reading a request and writing a reply. */
export class Pipeline {
  constructor(
    private readonly deps: Deps,
    private readonly cursors: Cursors,
  ) {}

  /** `bind` builds the request. It runs in here, as its errors may belong in the body. The caller is authorized already. */
  async answer(operation: Operation, bind: () => Fields, caller: Caller): Promise<Answer> {
    const { feeds, store, clock, timing, settings } = this.deps;
    try {
      const request = bind();
      applyRules(operation.method.input, request);
      const allowance = new FetchAllowance(() => caller.authorizeFetch?.());
      const parts = {
        feeds,
        store,
        nowMs: clock.now(),
        paging: this.#paging(operation, request),
        header: caller.header,
        allowance,
        hasFallback: false,
      };
      const context = new RequestContext(parts, performance.now() + timing.coldWaitMs);
      // With nothing to serve, the caller's own limit must not pass for a provider's outage.
      const reply = await operation.handler(request as Message, context).catch((error: unknown) => {
        throw (isUnavailable(error) && allowance.refusal) || error;
      });
      const { sourceReport } = context;
      if (allowance.refusal && sourceReport.empty) throw allowance.refusal;
      return {
        // On Node 20, adding a field after a spread makes a new hidden class each time.
        reply: Object.assign({}, reply, { sources: sourceReport.sources(settings.sandbox, operation.providers) }),
        health: sourceReport.empty ? "empty" : sourceReport.degraded ? "degraded" : "whole",
        isThrottled: allowance.refusal !== undefined,
        isForced: request.forceRefresh === true,
      };
    } catch (error) {
      const inBody = operation.route.errorsInBody && error instanceof ApiError && error.code === "invalid_argument";
      if (!inBody) throw error;
      return { reply: { error: error.message }, health: "empty" };
    }
  }

  /** What a caller may see of an error. A fault of ours is logged, and they get none of its detail. */
  toPublicError(error: unknown, requestId?: string): ApiError {
    if (error instanceof ApiError) return error;
    const { log, secrets } = this.deps;
    log.error(
      { request_id: requestId, cause: secrets.redact(error instanceof Error ? String(error.stack) : String(error)) },
      "request failed",
    );
    return new ApiError("internal", "The server failed to answer. Its log has the cause.");
  }

  #paging({ route, method }: Operation, request: Fields): Paging {
    const query = (): string => route.path + filtersOf(method.input, request);
    return {
      size: Number(request.pageSize ?? 0),
      cursor: request.cursor ? this.cursors.read(String(request.cursor), query()) : undefined,
      write: (cursor) => this.cursors.write(cursor, query()),
    };
  }
}

/** Only fields that are set count, so that a cursor outlives a release that adds one. */
function filtersOf(message: DescMessage, request: Fields): string {
  let text = "";
  for (const { localName, number } of message.fields) {
    if (request[localName] === undefined || NOT_FILTERS.includes(localName)) continue;
    const value = String(request[localName]);
    if (value) text += ` ${number}:${value.length}:${value}`;
  }
  return text;
}
