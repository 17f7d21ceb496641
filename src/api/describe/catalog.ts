// This folder holds every proto comment, so it is imported only when a description is asked for.
import type { AnyDesc, DescFile, DescMethod } from "@bufbuild/protobuf";
import { qualifiedName } from "@bufbuild/protobuf/reflect";
import { comments } from "../../../gen/comments.js";
import { groupBy } from "../../base/maps.js";
import { compareText } from "../../base/order.js";
import type { Route, ServiceRoutes } from "../../request/domain.js";

/** An operation as the contract has it, with no implementation. */
export interface Described {
  readonly method: DescMethod;
  readonly route: Route;
}

export function describedIn(services: readonly ServiceRoutes[]): Described[] {
  return services.flatMap(({ service, routes }) =>
    service.methods.map((method) => ({ method, route: routes[method.localName] as Route })),
  );
}

export function commentOf(element: Exclude<AnyDesc, DescFile>): string {
  return comments[qualifiedName(element)] ?? "";
}

/** The first sentence, without its full stop. */
export function summaryOf(element: Exclude<AnyDesc, DescFile>): string {
  return commentOf(element).split(/(?<!\b(?:e\.g|i\.e|U\.S))\.(?:\s+|$)/)[0] ?? "";
}

/** Such as `supply_chain`. A later version is a domain of its own: `supply_chain_v2`. */
export function domainOf({ route }: Described): string {
  const [, , domain, version] = route.path.split("/");
  return version === "v1" ? `${domain}` : `${domain}_${version}`;
}

/** Such as `list-earthquakes`. */
export function actionOf({ route }: Described): string {
  return route.path.slice(route.path.lastIndexOf("/") + 1);
}

/** Such as `seismology_list_earthquakes`: the name in OpenAPI and MCP. */
export function idOf(operation: Described): string {
  return `${domainOf(operation)}_${actionOf(operation).replaceAll("-", "_")}`;
}

export function readsQuery({ route }: Described): boolean {
  return route.verb === "GET" || route.verb === "DELETE";
}

export function byDomain<Each extends Described>(operations: readonly Each[]): Map<string, [Each, ...Each[]]> {
  return new Map([...groupBy(operations, domainOf)].sort(([a], [b]) => compareText(a, b)));
}
