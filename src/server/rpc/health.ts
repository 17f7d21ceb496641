import { Code, ConnectError, type ConnectRouter } from "@connectrpc/connect";
import { Health, HealthCheckResponse_ServingStatus as Status } from "../../../gen/grpc/health/v1/health_pb.js";
import { quoted } from "../../base/errors.js";
import { isReady } from "../../store/readiness.js";
import type { ServerParts } from "../parts.js";

/** gRPC's standard probe. It needs no key. A provider that is down is no reason to take a node out of service. */
export function routeHealth(
  router: ConnectRouter,
  { operations, store }: Pick<ServerParts, "operations" | "store">,
): void {
  const services = new Set(operations.map(({ method }) => method.parent.typeName));
  router.service(Health, {
    async check({ service }) {
      if (service && !services.has(service))
        throw new ConnectError(`There is no service ${quoted(service)}.`, Code.NotFound);
      return { status: (await isReady(store)) ? Status.SERVING : Status.NOT_SERVING };
    },
  });
}
