import { accountOf, type Caller } from "../../api/caller.js";
import { bindJson, bindQuery } from "../../api/json/binding.js";
import { joinReply } from "../../api/json/wire.js";
import { isWithoutModel, type Operation } from "../../api/operation.js";
import type { Answer } from "../../api/pipeline.js";
import { maxBodyBytesOf, sizeLimitsOf } from "../../api/request-size.js";
import { ApiError, invalid } from "../../base/errors.js";
import { SECOND_MS } from "../../base/time.js";
import { endOfTurn } from "../../base/waiting.js";
import type { Route } from "../../request/domain.js";
import { holdWhileAdmitted } from "../access/long-response.js";
import { Slots } from "../access/slots.js";
import type { Exchange, ServerParts } from "../parts.js";
import { Watches, type WatchParts } from "../watch/watches.js";
import { parseJsonBody, requireJson } from "./body.js";
import { serveExport } from "./export.js";
import { ReplyMemo } from "./memo.js";
import { formatOf } from "./negotiation.js";
import { applyHeaders, Representation } from "./respond.js";

const TIER_SECONDS = { fast: 120, medium: 300, slow: 900, static: 3600 };
const DEGRADED_SECONDS = 15;
const MAX_EXPORTS = 32;

/** Serves operations as HTTP/JSON. */
export class JsonOperations {
  #memo: ReplyMemo;
  #isPrivate = false;
  readonly #watches: Watches;
  readonly #exports = new Slots(MAX_EXPORTS);

  constructor(private readonly parts: WatchParts & Pick<ServerParts, "authenticator" | "bodies" | "feeds">) {
    this.#memo = new ReplyMemo(parts.feeds, parts.clock);
    this.#watches = new Watches(parts);
  }

  serve(operation: Operation, exchange: Exchange, caller: Caller): void | Promise<void> {
    const format = formatOf(exchange);
    if (format === "json") return this.#serveJson(operation, exchange, caller);
    if (operation.route.verb !== "GET") throw invalid("Only GET operations can be exported or watched.");
    applyHeaders(exchange);
    if (format === "events") return this.#watches.serve(operation, exchange, caller);
    // A client that left while it was being admitted will never be heard closing.
    if (exchange.request.socket.destroyed) return;
    this.#holdExportSlot(exchange, caller);
    return serveExport(this.parts, operation, exchange, caller, format);
  }

  async #serveJson(operation: Operation, exchange: Exchange, caller: Caller): Promise<void> {
    // Requests that arrived together go through each step together, which is faster than one whole request at a time.
    await endOfTurn();
    const memoized = isWithoutModel(operation, caller.identity) ? undefined : this.#memoized(operation, exchange);
    const reply = memoized ?? (await this.#compute(operation, exchange, caller));
    return reply.send(exchange);
  }

  #holdExportSlot({ response }: Exchange, caller: Caller): void {
    const release = this.#exports.take(accountOf(caller));
    if (!release) {
      const message = `This server runs at most ${MAX_EXPORTS} exports at once, and your share of them is in use.`;
      throw new ApiError("rate_limited", message, 5 * SECOND_MS);
    }
    holdWhileAdmitted(response, caller, this.parts.timing, { release });
  }

  #memoized({ route }: Operation, { request }: Exchange): Representation | undefined {
    const { authenticator, feeds, clock } = this.parts;
    if (authenticator.keysAreOn !== this.#isPrivate) {
      this.#isPrivate = authenticator.keysAreOn;
      this.#memo = new ReplyMemo(feeds, clock);
    }
    return isMemoized(route) ? this.#memo.get(request.url ?? "") : undefined;
  }

  async #compute(operation: Operation, exchange: Exchange, caller: Caller): Promise<Representation> {
    const { route, method } = operation;
    const url = exchange.request.url ?? "";
    const { generation } = this.parts.feeds;
    const parameters = new URLSearchParams(exchange.query);
    const answer = await this.#answer(operation, exchange, parameters, caller);
    const tier = answer.isCacheable ? route.cacheTier : "no-store";
    const reply = new Representation(joinReply(method.output, answer.reply), {
      "cache-control": cacheControl(tier, answer, this.parts.authenticator.keysAreOn),
      ...(parameters.get("_debug") === "1" && { "x-cache-tier": tier }),
    });
    if (isMemoized(route) && tier !== "no-store") this.#memo.set(url, reply, generation);
    return reply;
  }

  async #answer(
    operation: Operation,
    { request }: Exchange,
    parameters: URLSearchParams,
    caller: Caller,
  ): Promise<Answer> {
    const { pipeline, bodies } = this.parts;
    const { route, method } = operation;
    if (route.verb === "GET" || route.verb === "DELETE")
      return pipeline.answer(operation, () => bindQuery(method.input, parameters), caller);
    if ([...parameters.keys()].some((name) => !name.startsWith("_"))) {
      throw invalid("This operation reads its fields from the JSON body, not from the query string.");
    }
    requireJson(request);
    return bodies.receive(request, caller, maxBodyBytesOf(route), ({ bytes, decode }) =>
      decode(() => bindJson(method.input, parseJsonBody(bytes, sizeLimitsOf(method.input)))).then(
        (fields) => pipeline.answer(operation, () => fields, caller),
        (error: unknown) => pipeline.refuse(operation, error),
      ),
    );
  }
}

function isMemoized({ verb, cacheTier }: Route): boolean {
  return verb === "GET" && cacheTier !== "no-store";
}

function cacheControl(tier: Route["cacheTier"], { health, hasRelativeTime }: Answer, isPrivate: boolean): string {
  if (tier === "no-store") return "no-store";
  const seconds = hasRelativeTime ? 0 : health === "degraded" ? DEGRADED_SECONDS : TIER_SECONDS[tier];
  return `${isPrivate ? "private" : "public"}, max-age=${seconds}`;
}
