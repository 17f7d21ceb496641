import type { IncomingMessage, ServerResponse } from "node:http";
import { type Caller, localCaller } from "../api/caller.js";
import type { Operation } from "../api/operation.js";
import { ApiError, quoted } from "../base/errors.js";
import { nearest } from "../base/nearest.js";
import { SECOND_MS } from "../base/time.js";
import { andThen, type Eventually } from "../base/waiting.js";
import { answerPreflight, isPreflight } from "./access/cors.js";
import { JsonOperations } from "./http/operations.js";
import { requestIdFor } from "./http/request-id.js";
import { applyHeaders, sendError } from "./http/respond.js";
import type { Exchange, Resource, Serve, ServerParts } from "./parts.js";
import * as registered from "./resources/index.js";
import type { ServeRpc } from "./rpc/connect.js";

const resources: readonly Resource[] = Object.values(registered);
const READS = ["GET", "HEAD"];
// What nginx logs for a client that left before any answer.
const CLIENT_LEFT = 499;

/** An exchange, and what the log and the metrics say of it. */
interface Visit extends Exchange {
  readonly startedAt: number;
  /** One of a fixed set of names, never the caller's own text. */
  route: string;
  caller: Caller | undefined;
}

/** Sends each request to its operation, its RPC protocol or its resource. */
export class Router {
  readonly #operations = new Map<string, Operation>();
  readonly #rpcPaths = new Set<string>();
  readonly #created = new Map<Resource, Serve | Promise<Serve>>();
  readonly #json: JsonOperations;
  readonly #logsRequests: boolean;
  #rpc: Promise<ServeRpc> | undefined;

  constructor(private readonly parts: ServerParts) {
    this.#json = new JsonOperations(parts);
    this.#logsRequests = parts.log.isLevelEnabled("debug");
    for (const operation of parts.operations) {
      for (const path of [operation.route.path, ...operation.route.aliases]) this.#operations.set(path, operation);
      this.#rpcPaths.add(`/${operation.method.parent.typeName}/${operation.method.name}`);
    }
  }

  readonly handle = (request: IncomingMessage, response: ServerResponse): void => {
    const url = request.url ?? "";
    const mark = url.indexOf("?");
    const requestId = requestIdFor(request.headers["x-request-id"]);
    this.#serve({
      request,
      response,
      path: mark < 0 ? url : url.slice(0, mark),
      query: mark < 0 ? "" : url.slice(mark + 1),
      requestId,
      headers: ["x-request-id", requestId],
      startedAt: performance.now(),
      route: "unknown",
      caller: undefined,
    });
  };

  #serve(visit: Visit): void {
    let serving: Eventually<void> | undefined;
    try {
      serving = this.#route(visit);
    } catch (error) {
      this.#refuse(visit, error);
    }
    if (!serving) this.#finish(visit);
    else void serving.catch((error: unknown) => this.#refuse(visit, error)).then(() => this.#finish(visit));
  }

  #refuse(visit: Visit, error: unknown): void {
    sendError(visit, this.parts.pipeline.refusalFor(error, visit.requestId));
  }

  #finish(visit: Visit): void {
    const { response, request } = visit;
    // Node takes the socket from a request whose body was left half read.
    if (response.writableEnded || request.socket?.destroyed) this.#record(visit);
    else response.once("close", () => this.#record(visit));
  }

  #route(visit: Visit): Eventually<void> {
    if (isPreflight(visit)) {
      visit.route = "preflight";
      return this.parts.gate.checkOrigin(visit).then(() => answerPreflight(visit));
    }
    const operation = this.#operations.get(visit.path);
    if (operation) return this.#serveJson(visit, operation);
    return /^\/(worldmon|grpc)\./.test(visit.path) ? this.#serveRpc(visit) : this.#serveResource(visit);
  }

  #serveJson(visit: Visit, operation: Operation): Eventually<void> {
    visit.route = operation.route.path;
    return andThen(this.parts.gate.admit(visit), (caller) => {
      visit.caller = caller;
      allowMethods(visit, operation.route.verb === "GET" ? READS : [operation.route.verb]);
      return andThen(caller.authorize(operation), () => this.#json.serve(operation, visit, caller));
    });
  }

  async #serveRpc(visit: Visit): Promise<void> {
    if (this.#rpcPaths.has(visit.path)) visit.route = visit.path;
    // Like /healthz and /openapi.json, gRPC's health check and reflection hold no data.
    const isProbe = visit.path.startsWith("/grpc.");
    const admitted = (async () => (isProbe ? localCaller : this.parts.gate.admit(visit)))();
    visit.caller = await admitted.catch(() => undefined);
    this.#rpc ??= import("./rpc/connect.js").then(({ createRpc }) => createRpc(this.parts));
    const serve = await this.#rpc;
    applyHeaders(visit);
    return serve(visit, admitted);
  }

  async #serveResource(visit: Visit): Promise<void> {
    const { gate } = this.parts;
    const { path } = visit;
    const takes = (own: string): boolean => (own.endsWith("*") ? path.startsWith(own.slice(0, -1)) : path === own);
    const resource = resources.find(({ paths }) => paths.some(takes));
    visit.route = resource?.paths.find(takes) ?? visit.route;
    if (resource?.open) gate.shareWithOrigin(visit);
    const caller = resource?.open ? localCaller : await gate.admit(visit);
    visit.caller = caller;
    applyHeaders(visit);
    if (!resource) {
      const closest = nearest(path, [...this.#operations.keys()]);
      throw new ApiError("not_found", `There is no route ${quoted(path, 120)}. The nearest is ${closest}.`);
    }
    allowMethods(visit, resource.methods ?? READS);
    if (!this.#created.has(resource)) this.#created.set(resource, resource.create(this.parts));
    return (await this.#created.get(resource))?.(visit, caller);
  }

  #record({ request, response, path, route, requestId, startedAt, caller }: Visit): void {
    const ms = performance.now() - startedAt;
    const status = response.headersSent || response.writableEnded ? response.statusCode : CLIENT_LEFT;
    this.parts.traffic.record(route, status, ms / SECOND_MS);
    if (!this.#logsRequests) return;
    const facts = { request_id: requestId, method: request.method, path, status, key: caller?.keyId };
    this.parts.log.debug({ ...facts, ms: Math.round(ms) }, "request");
  }
}

function allowMethods({ request, response }: Exchange, methods: readonly string[]): void {
  if (methods.includes(request.method ?? "")) return;
  response.setHeader("allow", methods.join(", "));
  throw new ApiError("method_not_allowed", `This route takes ${methods[0]}, not ${request.method}.`);
}
