import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError, type ConnectRouter, createContextKey, createContextValues } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import type { Caller } from "../../api/caller.js";
import type { Fields } from "../../api/fields.js";
import type { ApiError } from "../../base/errors.js";
import { MINUTE_MS } from "../../base/time.js";
import { MAX_BODY_BYTES } from "../http/body.js";
import type { Exchange, ServerParts } from "../parts.js";
import { routeHealth } from "./health.js";
import { routeReflection } from "./route-reflection.js";

const CODE_OF_STATUS: Readonly<Record<number, Code>> = {
  400: Code.InvalidArgument,
  401: Code.Unauthenticated,
  403: Code.PermissionDenied,
  429: Code.ResourceExhausted,
  503: Code.Unavailable,
};

interface Admission {
  admitted: Promise<Caller>;
  requestId: string;
}

const admission = createContextKey<Admission | undefined>(undefined);

/** Serves a request whose admission is still to be awaited, so that a refusal goes out in the caller's own protocol. */
export type ServeRpc = (exchange: Exchange, admitted: Promise<Caller>) => void;

/** The same operations over Connect, gRPC and gRPC-Web. */
export function createRpc(parts: Pick<ServerParts, "operations" | "pipeline" | "timing" | "store">): ServeRpc {
  const { operations, pipeline, timing } = parts;
  const admissions = new WeakMap<object, Admission>();

  const routes = (router: ConnectRouter): void => {
    for (const operation of operations) {
      router.rpc({ ...operation.method, methodKind: "unary" }, async (request, { values }) => {
        const { admitted, requestId } = values.get(admission) as Admission;
        try {
          const caller = await admitted;
          await caller.authorize(operation);
          const { reply } = await pipeline.answer(operation, () => request as Fields, caller);
          return reply as MessageInitShape<typeof operation.method.output>;
        } catch (error) {
          throw toConnectError(pipeline.toPublicError(error, requestId));
        }
      });
    }
    routeHealth(router, parts);
    routeReflection(router, operations);
  };

  const adapter = connectNodeAdapter({
    routes,
    readMaxBytes: MAX_BODY_BYTES,
    contextValues: (request) => createContextValues().set(admission, admissions.get(request)),
  });

  return ({ request, response, path, requestId }, admitted) => {
    admissions.set(request, { admitted, requestId });
    response.setHeader("cache-control", "no-store");
    // Node's own time limit on a request covers HTTP/1.1 alone. Tools keep their reflection stream open while they call.
    const withinMs = path.startsWith("/grpc.reflection.") ? MINUTE_MS : timing.slowClientMs;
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
