import { getOption } from "@bufbuild/protobuf";
import type { Tool } from "@modelcontextprotocol/server";
import { route } from "../../../gen/worldmon/core/v1/options_pb.js";
import { byDomain } from "../../api/describe/catalog.js";
import { type Operation, scopeFor } from "../../api/operation.js";
import { invalid, quoted } from "../../base/errors.js";
import { hintFor } from "../../base/nearest.js";
import type { Identity } from "../../request/identity.js";
import { generalTools } from "./general-tools.js";
import { toolOf } from "./tools.js";

/** What one connection was asked to serve. */
export interface Offer {
  readonly operations: readonly Operation[];
  /** Only the core tools are listed, and the general tools reach the rest. */
  readonly isCore: boolean;
}

/** `domains` is comma-separated. Either text may be empty, which means all. */
export function offerOf(
  operations: readonly Operation[],
  { domains, tools }: Record<"domains" | "tools", string>,
): Offer {
  const set = tools.trim().toLowerCase() || "all";
  if (set !== "all" && set !== "core") throw invalid(`tools must be core or all, not ${quoted(tools)}.`);
  const groups = byDomain(operations);
  const names = domains
    .split(",")
    .map((name) => name.trim().replaceAll("-", "_"))
    .filter(Boolean);
  const unknown = names.find((name) => !groups.has(name));
  if (unknown) throw invalid(`There is no domain ${quoted(unknown)}. ${hintFor(unknown, [...groups.keys()])}`);
  return {
    operations: [...groups].flatMap(([name, group]) => (names.length === 0 || names.includes(name) ? group : [])),
    isCore: set === "core",
  };
}

export function usableBy(identity: Identity, { operations }: Offer): Operation[] {
  return operations.filter((operation) => identity.scopes.includes(scopeFor(operation, identity)));
}

export function toolsFor(identity: Identity, offer: Offer): Tool[] {
  const usable = usableBy(identity, offer);
  if (!offer.isCore || usable.length === 0) return usable.map(toolOf);
  const core = usable.filter(({ method }) => getOption(method, route).isCoreTool);
  return [...core.map(toolOf), ...generalTools(usable)];
}
