import type { ConnectRouter, ServiceImpl } from "@connectrpc/connect";
import { Health } from "../../../gen/grpc/health/v1/health_pb.js";
import { ServerReflection } from "../../../gen/grpc/reflection/v1/reflection_pb.js";
import type { Operation } from "../../api/operation.js";
import type { Reflection } from "./reflection.js";

// Far more than a tool asks. A stream needs no key, so it must not go on for ever.
const MAX_QUESTIONS = 1000;

/** Serves reflection under its present name, and under the older one that many tools still try alone. */
export function routeReflection(router: ConnectRouter, operations: readonly Operation[]): void {
  const services = [...new Set(operations.map(({ method }) => method.parent)), Health, ServerReflection];
  let reflection: Reflection | undefined;
  const serverReflectionInfo: ServiceImpl<typeof ServerReflection>["serverReflectionInfo"] = async function* (
    requests,
  ) {
    reflection ??= new (await import("./reflection.js")).Reflection(services);
    let count = 0;
    for await (const request of requests) {
      yield { validHost: request.host, originalRequest: request, messageResponse: reflection.answer(request) };
      if (++count === MAX_QUESTIONS) return;
    }
  };
  const method = ServerReflection.method.serverReflectionInfo;
  router.rpc(method, serverReflectionInfo);
  router.rpc(
    { ...method, parent: { ...ServerReflection, typeName: "grpc.reflection.v1alpha.ServerReflection" } },
    serverReflectionInfo,
  );
}
