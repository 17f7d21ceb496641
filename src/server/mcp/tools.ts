import { MethodOptions_IdempotencyLevel } from "@bufbuild/protobuf/wkt";
import type { Tool } from "@modelcontextprotocol/server";
import { commentOf, type Described, idOf } from "../../api/describe/catalog.js";
import { type JsonSchema, requestSchema } from "../../api/describe/json-schema.js";
import { isTime } from "../../api/fields.js";
import { DEFAULT_MAX_LENGTH } from "../../api/rules.js";

export const DEFAULT_PAGE_SIZE = 20;

/** The scope `alerts` is for reads and writes alike. */
export function onlyReads({ route, method }: Described): boolean {
  if (route.scope === "alerts") return method.idempotency === MethodOptions_IdempotencyLevel.NO_SIDE_EFFECTS;
  return route.scope !== "write";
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
  const inputSchema = { type: "object", properties, ...(required && { required }), additionalProperties: false };
  const isReadOnly = onlyReads(operation);
  const isDestructive = route.verb !== "POST" || route.scope === "alerts";
  return {
    name: idOf(operation),
    description: commentOf(method),
    inputSchema: inputSchema as Tool["inputSchema"],
    annotations: { readOnlyHint: isReadOnly, ...(!isReadOnly && { destructiveHint: isDestructive }) },
  };
}
