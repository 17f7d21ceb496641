import { create, type DescField, type DescMessage } from "@bufbuild/protobuf";
import { ApiError, invalid, quoted } from "../../base/errors.js";
import { hintFor } from "../../base/nearest.js";
import { type Fields, fieldsByName, ruleOf, scalarKindOf } from "../fields.js";
import { valueFromText } from "../values.js";

/** Builds a request from query parameters. Names that start with `_` are for the server, or for defeating caches. */
export function bindQuery(message: DescMessage, parameters: Iterable<[string, string]>): Fields {
  const request: Fields = create(message);
  const seen = new Set<DescField>();
  for (const [name, given] of parameters) {
    if (name.startsWith("_")) continue;
    const field = fieldsByName(message).get(name);
    if (!field) throw unknownParameter(message, name);
    if (field.fieldKind === "list") {
      const list = request[field.localName] as unknown[];
      for (const item of given.split(",")) if (item.trim()) list.push(valueFromText(field, item.trim(), field.name));
      continue;
    }
    const text = given.trim();
    if (!text) continue;
    if (seen.has(field)) throw invalid(`${field.name} was given more than once.`);
    seen.add(field);
    request[field.localName] = valueFromText(field, text, field.name);
  }
  return request;
}

function unknownParameter(message: DescMessage, name: string): ApiError {
  const names = message.fields.map((field) => field.name);
  return invalid(
    `Unknown parameter ${quoted(name)}. ${names.length > 0 ? hintFor(name, names) : "This operation takes none."}`,
  );
}

/** For JSON written by a person or a model, where a misspelt filter that is ignored gives a wrong answer. */
export function refuseUnknownFields(message: DescMessage, json: unknown): void {
  if (typeof json !== "object" || json === null || Array.isArray(json)) return;
  for (const [name, value] of Object.entries(json)) {
    const field = fieldsByName(message).get(name);
    if (!field) throw unknownParameter(message, name);
    if (field.message && field.fieldKind !== "map")
      for (const item of [value].flat()) refuseUnknownFields(field.message, item);
  }
}

/** Builds a request from parsed JSON. Unknown fields are ignored, and null is unset. */
export function bindJson(message: DescMessage, json: unknown, path = ""): Fields {
  if (typeof json !== "object" || json === null || Array.isArray(json))
    throw invalid(`${path || "The body"} must be a JSON object.`);
  const request: Fields = create(message);
  const seen = new Set<DescField>();
  for (const [name, given] of Object.entries(json)) {
    const field = fieldsByName(message).get(name);
    if (!field || given === null) continue;
    const fieldPath = path ? `${path}.${field.name}` : field.name;
    if (seen.has(field)) throw invalid(`${fieldPath} was given more than once.`);
    seen.add(field);
    const value =
      field.fieldKind === "list" ? listFromJson(field, given, fieldPath) : valueFromJson(field, given, fieldPath);
    if (value !== undefined) request[field.localName] = value;
  }
  return request;
}

function listFromJson(field: DescField, json: unknown, path: string): unknown[] {
  if (!Array.isArray(json)) throw invalid(`${path} must be a list.`);
  return json.flatMap((item, index) => {
    try {
      return valueFromJson(field, item, `${path}[${index}]`) ?? [];
    } catch (error) {
      if (!field.message || !ruleOf(field).lenientItems || !(error instanceof ApiError)) throw error;
      // `applyRules` reports it.
      return error;
    }
  });
}

function valueFromJson(field: DescField, json: unknown, path: string): unknown {
  if (field.message) return bindJson(field.message, json, path);
  if (typeof json === "string") return json.trim() ? valueFromText(field, json.trim(), path) : undefined;
  const kind = field.enum ? "string" : scalarKindOf(field);
  const expected = kind === "string" ? "string" : kind === "bool" ? "boolean" : "number";
  if (typeof json !== expected) throw invalid(`${path} must be a ${expected}.`);
  return valueFromText(field, String(json), path);
}
