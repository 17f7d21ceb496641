import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { type Fields, fieldsByName } from "../../api/fields.js";

/** Several MCP clients send a list or an object as JSON text. What does not parse is left for binding to refuse. */
export function parseJsonText(message: DescMessage, json: Fields): Fields {
  const members = Object.entries(json).map(([name, value]) => {
    const field = fieldsByName(message).get(name);
    return [name, field ? fieldValue(field, value) : value];
  });
  return Object.fromEntries(members);
}

function fieldValue(field: DescField, given: unknown): unknown {
  if (field.fieldKind !== "list") return itemValue(field, given);
  const list = parsed(given);
  return Array.isArray(list) ? list.map((item) => itemValue(field, item)) : list;
}

function itemValue({ message }: DescField, given: unknown): unknown {
  if (!message) return given;
  const value = parsed(given);
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? parseJsonText(message, value as Fields) : value;
}

function parsed(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return value.trim() ? JSON.parse(value) : null;
  } catch {
    return value;
  }
}
