import type { IncomingMessage, ServerResponse } from "node:http";
import { type Caller, localCaller } from "../api/caller.js";
import { type Operation, rpcPathOf } from "../api/operation.js";
import { ApiError, quoted } from "../base/errors.js";
import { nearest } from "../base/nearest.js";
import { SECOND_MS } from "../base/time.js";
import { answerPreflight, isPreflight } from "./access/cors.js";
import { turnToRefuse } from "./access/refusals.js";
import { metrics } from "./http/metrics.js";
import { JsonOperations } from "./http/operations.js";
import { health, readiness } from "./http/probes.js";
import { requestIdFor } from "./http/request-id.js";
import { applyHeaders, sendError } from "./http/respond.js";
import { mcp } from "./mcp/resource.js";
import { map } from "./pages/map.js";
import { docs, openApi } from "./pages/reference.js";
import type { Exchange, Resource, Serve, ServerParts } from "./parts.js";
import type { ServeRpc } from "./rpc/connect.js";

const probes: readonly Resource[] = [health, readiness, metrics];
const resources: readonly Resource[] = [...probes, mcp, map, docs, openApi];
const READS = ["GET", "HEAD"];
// What nginx logs for a client that left before any answer.
const CLIENT_LEFT = 499;

/** An exchange, and what the log and the metrics say of it. */
interface RequestRecord extends Exchange {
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
      this.#rpcPaths.add(rpcPathOf(operation));
    }
  }

  readonly handle = (request: IncomingMessage, response: ServerResponse): void => {
    const url = request.url ?? "";
    const mark = url.indexOf("?");
    const requestId = requestIdFor(request.headers["x-request-id"]);
    void this.#serve({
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

  async #serve(record: RequestRecord): Promise<void> {
    try {
      await this.#route(record);
    } catch (error) {
      await turnToRefuse(record);
      sendError(record, this.parts.pipeline.toPublicError(error, record.requestId));
    }
    const { response, request } = record;
    // Node takes the socket from a request whose body was left half read.
    if (response.writableEnded || request.socket?.destroyed) this.#record(record);
    else response.once("close", () => this.#record(record));
  }

  #route(record: RequestRecord): Promise<void> {
    if (this.parts.role === "ingest" && !isProbe(record.path))
      throw new ApiError("not_found", "This node has the role ingest. Ask one whose role is api or all.");
    if (isPreflight(record)) {
      record.route = "preflight";
      return this.parts.authenticator.checkOrigin(record).then(() => answerPreflight(record));
    }
    const operation = this.#operations.get(record.path);
    if (operation) return this.#serveJson(record, operation);
    return /^\/(worldmon|grpc)\./.test(record.path) ? this.#serveRpc(record) : this.#serveResource(record);
  }

  async #serveJson(record: RequestRecord, operation: Operation): Promise<void> {
    record.route = operation.route.path;
    const caller = await this.parts.authenticator.admit(record);
    record.caller = caller;
    allowMethods(record, operation.route.verb === "GET" ? READS : [operation.route.verb]);
    await caller.authorize(operation);
    return this.#json.serve(operation, record, caller);
  }

  async #serveRpc(record: RequestRecord): Promise<void> {
    if (this.#rpcPaths.has(record.path)) record.route = record.path;
    // Like /healthz and /openapi.json, gRPC's health check and reflection hold no data.
    const isOpen = record.path.startsWith("/grpc.");
    const admitted = isOpen ? Promise.resolve(localCaller) : this.parts.authenticator.admit(record);
    record.caller = await admitted.catch(() => undefined);
    this.#rpc ??= import("./rpc/connect.js").then(({ createRpc }) => createRpc(this.parts));
    const serve = await this.#rpc;
    applyHeaders(record);
    return serve(record, admitted);
  }

  async #serveResource(record: RequestRecord): Promise<void> {
    const { authenticator } = this.parts;
    const { path } = record;
    const takes = (own: string): boolean => (own.endsWith("*") ? path.startsWith(own.slice(0, -1)) : path === own);
    const resource = resources.find(({ paths }) => paths.some(takes));
    record.route = resource?.paths.find(takes) ?? record.route;
    if (resource?.open) authenticator.shareWithOrigin(record);
    const caller = resource?.open ? localCaller : await authenticator.admit(record);
    record.caller = caller;
    applyHeaders(record);
    if (!resource) {
      const closest = nearest(path, [...this.#operations.keys()]);
      throw new ApiError("not_found", `There is no route ${quoted(path, 120)}. The nearest is ${closest}.`);
    }
    allowMethods(record, resource.methods ?? READS);
    if (!this.#created.has(resource)) this.#created.set(resource, resource.create(this.parts));
    return (await this.#created.get(resource))?.(record, caller);
  }

  #record({ request, response, path, route, requestId, startedAt, caller }: RequestRecord): void {
    const ms = performance.now() - startedAt;
    const status = response.headersSent || response.writableEnded ? response.statusCode : CLIENT_LEFT;
    this.parts.requestMetrics.record(route, status, ms / SECOND_MS);
    if (!this.#logsRequests) return;
    const facts = { request_id: requestId, method: request.method, path, status, key: caller?.keyId };
    this.parts.log.debug({ ...facts, ms: Math.round(ms) }, "request");
  }
}

function isProbe(path: string): boolean {
  return path.startsWith("/grpc.health.") || probes.some(({ paths }) => paths.includes(path));
}

function allowMethods({ request, response }: Exchange, methods: readonly string[]): void {
  if (methods.includes(request.method ?? "")) return;
  response.setHeader("allow", methods.join(", "));
  throw new ApiError("method_not_allowed", `This route takes ${methods[0]}, not ${request.method}.`);
}
