import { type DescField, type DescMessage, getOption } from "@bufbuild/protobuf";
import { is_geometry } from "../../../gen/worldmon/core/v1/options_pb.js";
import { type Fields, fieldsByName } from "../../api/fields.js";
import { checkCounts, checkJsonSize, type SizeLimits, sizeLimitsOf } from "../../api/request-size.js";
import { invalid } from "../../base/errors.js";

/** A call's arguments, which may themselves be JSON text. */
export function parseArguments(message: DescMessage, given: unknown): Fields {
  const limits = sizeLimitsOf(message);
  const json = parsed(given, limits) ?? {};
  if (typeof json !== "object" || Array.isArray(json)) throw invalid("arguments must be a JSON object.");
  return parseJsonText(message, json as Fields, limits);
}

/** Several MCP clients send a list or an object as JSON text. What does not parse is left for binding to refuse. */
export function parseJsonText(message: DescMessage, json: Fields, limits = sizeLimitsOf(message)): Fields {
  const members = Object.entries(json).map(([name, value]) => {
    const field = fieldsByName(message).get(name);
    return [name, field ? fieldValue(field, value, limits) : value];
  });
  return Object.fromEntries(members);
}

function fieldValue(field: DescField, given: unknown, limits: SizeLimits): unknown {
  // The reverse happens too: a model writes GeoJSON as an object.
  if (given && typeof given === "object" && getOption(field, is_geometry)) return JSON.stringify(given);
  if (field.fieldKind !== "list") return itemValue(field, given, limits);
  const list = parsed(given, limits);
  if (!Array.isArray(list)) return list;
  checkCounts(limits, 0, list.length);
  return list.map((item) => itemValue(field, item, limits));
}

function itemValue({ message }: DescField, given: unknown, limits: SizeLimits): unknown {
  if (!message) return given;
  const value = parsed(given, limits);
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? parseJsonText(message, value as Fields, limits) : value;
}

function parsed(value: unknown, limits: SizeLimits): unknown {
  if (typeof value !== "string") return value;
  checkJsonSize(Buffer.from(value), limits);
  try {
    return value.trim() ? JSON.parse(value) : null;
  } catch {
    return value;
  }
}
