import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { byDomain, commentOf, type Described, idOf } from "../../api/describe/catalog.js";
import { type JsonSchema, requestSchema } from "../../api/describe/json-schema.js";
import { isTime } from "../../api/fields.js";
import { DEFAULT_MAX_LENGTH } from "../../api/rules.js";
import { invalid, quoted } from "../../base/errors.js";
import { hintFor } from "../../base/nearest.js";

export const DEFAULT_PAGE_SIZE = 20;

/** The operations of some domains, given as comma-separated text. Empty text is all of them. */
export function inDomains<Each extends Described>(operations: readonly Each[], text: string): Each[] {
  const groups = byDomain(operations);
  const names = text
    .split(",")
    .map((name) => name.trim().replaceAll("-", "_"))
    .filter(Boolean);
  const unknown = names.find((name) => !groups.has(name));
  if (unknown) throw invalid(`There is no domain ${quoted(unknown)}. ${hintFor(unknown, [...groups.keys()])}`);
  return [...groups].flatMap(([name, group]) => (names.length === 0 || names.includes(name) ? group : []));
}

export function toolOf(operation: Described): Tool {
  const { method, route } = operation;
  const { properties, required } = requestSchema(method.input);
  for (const field of method.input.fields) {
    // The list of tools is in the model's context on every turn, so it leaves out what no model needs.
    const { format: _, maxLength, ...schema } = properties[field.name] as JsonSchema;
    if (Number(maxLength) < DEFAULT_MAX_LENGTH) schema.maxLength = maxLength;
    if (field.name === "page_size") schema.default = DEFAULT_PAGE_SIZE;
    const about = schema.description?.replace(/,? in Unix epoch milliseconds/, "");
    properties[field.name] = isTime(field)
      ? { type: "string", description: `${about} Write ISO 8601, \`now\` or such as \`now-24h\`.` }
      : schema;
  }
  const isReadOnly = route.scope !== "write";
  return {
    name: idOf(operation),
    description: commentOf(method),
    inputSchema: { type: "object", properties, ...(required && { required }), additionalProperties: false },
    annotations: { readOnlyHint: isReadOnly, ...(!isReadOnly && { destructiveHint: route.verb !== "POST" }) },
  };
}
