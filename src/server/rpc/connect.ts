import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError, createConnectRouter, createContextKey, createContextValues } from "@connectrpc/connect";
import type { UniversalHandler, UniversalServerRequest, UniversalServerResponse } from "@connectrpc/connect/protocol";
import {
  compressionBrotli,
  compressionGzip,
  connectNodeAdapter,
  universalRequestFromNodeRequest,
  universalResponseToNodeResponse,
} from "@connectrpc/connect-node";
import type { Caller } from "../../api/caller.js";
import type { Fields } from "../../api/fields.js";
import { type Operation, rpcPathOf } from "../../api/operation.js";
import type { Answer } from "../../api/pipeline.js";
import { maxBodyBytesOf } from "../../api/request-size.js";
import type { ApiError } from "../../base/errors.js";
import { lazy } from "../../base/lazy.js";
import { MINUTE_MS } from "../../base/time.js";
import { turnToRefuse } from "../access/refusals.js";
import type { Exchange, ServerParts } from "../parts.js";
import { routeHealth } from "./health.js";
import { ENVELOPE_BYTES, RpcMessage } from "./message.js";
import { routeReflection } from "./route-reflection.js";

const CODE_OF_STATUS: Readonly<Record<number, Code>> = {
  400: Code.InvalidArgument,
  401: Code.Unauthenticated,
  403: Code.PermissionDenied,
  404: Code.NotFound,
  408: Code.DeadlineExceeded,
  409: Code.Aborted,
  413: Code.ResourceExhausted,
  429: Code.ResourceExhausted,
  503: Code.Unavailable,
};

// Probes need no key, and ask for a name at most.
const MAX_PROBE_BYTES = 4096;

type RpcParts = Pick<ServerParts, "operations" | "pipeline" | "timing" | "store" | "bodies">;
type AnswerRequest = (request: Fields) => Promise<Answer>;

const answerKey = createContextKey<AnswerRequest | undefined>(undefined);

/** Serves a request whose admission is still to be awaited, so that a refusal goes out in the caller's own protocol. */
export type ServeRpc = (exchange: Exchange, admitted: Promise<Caller>) => void | Promise<void>;

/** The same operations over Connect, gRPC and gRPC-Web. */
export function createRpc(parts: RpcParts): ServeRpc {
  const served = new Map(
    parts.operations.map((operation) => [
      rpcPathOf(operation),
      { operation, handler: lazy(() => handlerOf(operation)) },
    ]),
  );
  const probes = lazy(() => createProbes(parts));
  return async (exchange, admitted) => {
    const { request, response, path } = exchange;
    response.setHeader("cache-control", "no-store");
    const rpc = served.get(path);
    if (!rpc) return probes()(exchange);
    const reply = await call(parts, rpc.operation, rpc.handler(), exchange, admitted);
    if (reply.status === 504 && request.httpVersionMajor === 1) response.setHeader("connection", "close");
    // It fails only when the client has left, and its promise need not settle.
    universalResponseToNodeResponse(reply, response).catch(() => response.destroy());
  };
}

function handlerOf({ method }: Operation): UniversalHandler {
  const { handlers } = createConnectRouter({ acceptCompression: [compressionGzip, compressionBrotli] }).rpc(
    { ...method, methodKind: "unary" },
    async (request, { values }) => {
      const { reply } = await (values.get(answerKey) as AnswerRequest)(request as Fields);
      return reply as MessageInitShape<typeof method.output>;
    },
  );
  return handlers[0] as UniversalHandler;
}

/** Admits and authorizes the caller, and only then reads the body. */
async function call(
  { pipeline, bodies }: RpcParts,
  operation: Operation,
  handler: UniversalHandler,
  { request, response, requestId }: Exchange,
  admitted: Promise<Caller>,
): Promise<UniversalServerResponse> {
  const values = createContextValues();
  const message = lazy(() => new RpcMessage(universalRequestFromNodeRequest(request, response, undefined, values)));
  const respond = (to: UniversalServerRequest, answer: AnswerRequest): Promise<UniversalServerResponse> => {
    values.set(answerKey, (fields) =>
      answer(fields).catch((error: unknown) => {
        throw toConnectError(pipeline.toPublicError(error, requestId));
      }),
    );
    return handler(to);
  };
  try {
    const caller = await admitted;
    await caller.authorize(operation);
    const maxBytes = maxBodyBytesOf(operation.route);
    return await bodies.receive(request, caller, maxBytes + ENVELOPE_BYTES, (body) =>
      message()
        .checked(body, operation.method.input, maxBytes)
        .then(
          (checked) => respond(checked, (fields) => pipeline.answer(operation, () => fields, caller)),
          (error: unknown) => respond(message().emptied(), async () => pipeline.refuse(operation, error)),
        ),
    );
  } catch (error) {
    await turnToRefuse({ request, response });
    return respond(message().emptied(), () => Promise.reject(error));
  }
}

/** gRPC's health check and reflection. Any other path is a 404. */
function createProbes(parts: RpcParts): (exchange: Exchange) => void {
  const adapter = connectNodeAdapter({
    routes(router) {
      routeHealth(router, parts);
      routeReflection(router, parts.operations);
    },
    readMaxBytes: MAX_PROBE_BYTES,
    // Brotli can fill a window of 16 MiB before it gives a byte.
    acceptCompression: [compressionGzip],
  });
  return ({ request, response, path }) => {
    // Node's own time limit on a request covers HTTP/1.1 alone. Tools keep their reflection stream open while they call.
    const withinMs = path.startsWith("/grpc.reflection.") ? MINUTE_MS : parts.timing.slowClientMs;
    const timer = setTimeout(() => request.complete || request.destroy(), withinMs);
    response.once("close", () => clearTimeout(timer));
    adapter(request, response);
  };
}

function toConnectError({ status, code, message, retryAfterMs, headers }: ApiError): ConnectError {
  const metadata = new Headers({ "worldmon-error": code });
  for (let at = 0; at < headers.length; at += 2) metadata.set(headers[at] as string, headers[at + 1] as string);
  if (retryAfterMs) metadata.set("retry-after", String(Math.ceil(retryAfterMs / 1000)));
  return new ConnectError(message, CODE_OF_STATUS[status] ?? Code.Internal, metadata);
}
