import { Role } from "../../../gen/worldmon/core/v1/options_pb.js";
import { fieldInRole } from "../../api/fields.js";
import type { Operation } from "../../api/operation.js";
import { ApiError } from "../../base/errors.js";
import type { Exchange } from "../parts.js";

/**
 * Another site's image, script or link makes a browser send a GET with no Origin to check. That may read, and no more.
 * A request that has an Origin was checked on admission.
 */
export function refuseCrossSite(operation: Operation, { request: { headers }, query }: Exchange): void {
  if (headers["sec-fetch-site"] !== "cross-site" || headers.origin !== undefined) return;
  if (isPlainRead(operation, new URLSearchParams(query))) return;
  const message = `${operation.name} costs or changes something, so another site's page must call it with an allowed Origin.`;
  throw new ApiError("origin_not_allowed", message);
}

function isPlainRead({ route, method }: Operation, query: URLSearchParams): boolean {
  const force = fieldInRole(method.input, Role.FORCE_REFRESH);
  // Connect's GET has all of its fields in `message`.
  const mayForce = force && [force.name, force.localName, "message"].some((name) => query.has(name));
  return route.scope === "read" && route.verb === "GET" && !mayForce;
}
