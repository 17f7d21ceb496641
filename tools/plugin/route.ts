import type { DescMethod, DescService } from "@bufbuild/protobuf";
import { type Files, optionOf } from "./options.js";

// Half of the memory that the server has for bodies.
const MAX_BODY_MIB = 16;

export interface Route {
  verb: string;
  path: string;
  aliases: string[];
  cacheTier: string;
  scope: string;
  maxBodyBytes?: number;
  errorsInBody: boolean;
  perCaller: boolean;
}

export function packageOf(service: DescService): { domain: string; version: string } {
  const [, domain, version] = /^worldmon\.([a-z_]+)\.(v\d+)$/.exec(service.file.proto.package) ?? [];
  if (!domain || !version) throw new Error(`${service.typeName}: the package must be worldmon.<domain>.v<N>`);
  return { domain, version };
}

export function routeOf(schema: Files, method: DescMethod): Route {
  if (method.methodKind !== "unary") throw new Error(`${method.name}: only unary methods can be routed`);
  const option = optionOf(schema, method, "route");
  const { domain, version } = packageOf(method.parent);
  const pathUnder = (base: string): string => `/api/${base}/${version}/${kebabCase(method.name)}`;
  const verb = String(option.verb ?? "VERB_POST").replace("VERB_", "");
  const tier = String(option.cacheTier ?? (verb === "GET" ? "MEDIUM" : "NO_STORE"));
  const scope = String(option.scope ?? (verb === "GET" ? "READ" : "WRITE"));
  const maxBodyMib = Number(option.maxBodyMib ?? 0);
  if (maxBodyMib > MAX_BODY_MIB) throw new Error(`${method.name}: max_body_mib must be at most ${MAX_BODY_MIB}`);
  return {
    verb,
    path: pathUnder(domain),
    aliases: domain.includes("_") ? [pathUnder(domain.replaceAll("_", "-"))] : [],
    cacheTier: tier.replace("CACHE_TIER_", "").replace("_", "-").toLowerCase(),
    scope: scope.replace("SCOPE_", "").toLowerCase(),
    ...(maxBodyMib > 0 && { maxBodyBytes: maxBodyMib * 2 ** 20 }),
    errorsInBody: option.errorsInBody === true,
    perCaller: option.perCaller === true,
  };
}

function kebabCase(name: string): string {
  return name.replace(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "-").toLowerCase();
}
