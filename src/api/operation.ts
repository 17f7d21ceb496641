import { type DescMessage, type DescMethod, getOption } from "@bufbuild/protobuf";
import { per_caller, route as routeOption } from "../../gen/worldmon/core/v1/options_pb.js";
import { type Deps, type Domain, type Handler, operationName, type Route } from "../request/domain.js";
import type { Identity, Scope } from "../request/identity.js";
import type { Provider } from "../upstream/provider.js";
import { type Fields, isSet, perDescriptor } from "./fields.js";

/** One method of one service, with all that any protocol needs to serve it. */
export interface Operation {
  /** Such as `seismology/list-earthquakes`. */
  readonly name: string;
  readonly domain: string;
  readonly method: DescMethod;
  readonly route: Route;
  readonly providers: readonly Provider[];
  readonly handler: Handler;
  /** Set for a change log. Calls back soon after it grows, and returns the function that stops that. */
  readonly onChange?: ((listener: () => void) => () => void) | undefined;
}

const routeOptionOf = perDescriptor((method: DescMethod) => getOption(method, routeOption));

export function operationsOf(domain: Domain, deps: Deps): Operation[] {
  const handlers = domain.create(deps);
  return domain.service.methods.map((method) => {
    const route = domain.routes[method.localName] as Route;
    const { onLogChange } = domain;
    const { isChangeLog } = routeOptionOf(method);
    if (isChangeLog && !onLogChange) throw new Error(`${method.name} is a change log, so its domain needs onLogChange`);
    return {
      name: operationName(domain, method.localName),
      domain: domain.domain,
      method,
      route,
      providers: domain.providers[method.localName] ?? [],
      handler: handlers[method.localName] as Handler,
      onChange: isChangeLog && onLogChange ? (listener) => onLogChange(deps, listener) : undefined,
    };
  });
}

/** Its path over Connect and gRPC. */
export function rpcPathOf({ method }: Operation): string {
  return `/${method.parent.typeName}/${method.name}`;
}

export function isModelOptional({ method }: Pick<Operation, "method">): boolean {
  return routeOptionOf(method).modelIsOptional;
}

/** The scope that this caller needs: `read` will do where the model is optional and they may not use one. */
export function scopeFor(operation: Operation, { scopes }: Identity): Scope {
  const { scope } = operation.route;
  return scope === "ai" && !scopes.includes(scope) && isModelOptional(operation) ? "read" : scope;
}

/** Whether this caller is answered without the model that others get. */
export function isWithoutModel(operation: Operation, identity: Identity): boolean {
  return scopeFor(operation, identity) !== operation.route.scope;
}

/** Whether the answer depends on the caller, and so must not be shared. The request has passed its rules. */
export function isPerCaller(operation: Operation, request: Fields, identity: Identity): boolean {
  const { route, method } = operation;
  if (route.perCaller || isWithoutModel(operation, identity)) return true;
  return perCallerFields(method.input).some((field) => isSet(field, request[field.localName]));
}

const perCallerFields = perDescriptor(({ fields }: DescMessage) =>
  fields.filter((field) => getOption(field, per_caller)),
);
