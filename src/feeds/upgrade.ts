import { create, createRegistry, type DescFile, type Registry } from "@bufbuild/protobuf";
import { allServices } from "../../gen/services.js";

let registry: Registry | undefined;
const defaultsByType = new Map<string, [name: string, value: unknown][]>();

/**
 * Brings a stored object that is a proto message up to this release's schema, in place: a missing field gets its
 * default. It throws when the message's type is gone, or a field that has a default holds another type.
 */
export function upgradeMessage(value: object): void {
  const message = value as Record<string, unknown>;
  if (typeof message.$typeName !== "string") return;
  for (const [name, fallback] of defaultsOf(message.$typeName)) {
    const stored = message[name];
    if (stored === undefined) message[name] = fallback;
    else if (typeof stored !== typeof fallback || Array.isArray(stored) !== Array.isArray(fallback))
      throw new TypeError(`${message.$typeName}.${name} has changed its type`);
  }
}

function defaultsOf(typeName: string): [name: string, value: unknown][] {
  let defaults = defaultsByType.get(typeName);
  if (!defaults) {
    registry ??= createRegistry(...new Set(allServices.flatMap(({ service }) => withImports(service.file))));
    const schema = registry.getMessage(typeName);
    if (!schema) throw new TypeError(`${typeName} is not a message of this release`);
    defaults = Object.entries(create(schema));
    defaultsByType.set(typeName, defaults);
  }
  return defaults;
}

function withImports(file: DescFile): DescFile[] {
  return [file, ...file.dependencies.flatMap(withImports)];
}
