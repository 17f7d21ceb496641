import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { Format } from "../../gen/worldmon/core/v1/options_pb.js";
import { ApiError, invalid, quoted } from "../base/errors.js";
import { boxOf } from "../geo/box.js";
import { countryByCode } from "../reference/countries.js";
import { markFaulty } from "../request/item-faults.js";
import { isTime } from "./exports/columns.js";
import { type Fields, fieldsByName, isOptional, perDescriptor, ruleOf } from "./fields.js";
import { refuseOtherTimeUnits } from "./time-units.js";
import { enumNames, valueFromText } from "./values.js";

export const DEFAULT_MAX_LENGTH = 256;
export const DEFAULT_MAX_ITEMS = 100;

/** Normalises a request in place, fills its defaults and enforces the rules in its proto. Every protocol goes through it. */
export function applyRules(message: DescMessage, request: Fields, prefix = ""): void {
  for (const field of message.fields) {
    const path = prefix + field.name;
    const given = request[field.localName];
    const value =
      field.fieldKind === "list" ? checkedList(field, given as unknown[], path) : checkedSingle(field, given, path);
    if (value !== given) request[field.localName] = value;
  }
  const { start, end } = request;
  if (typeof start === "bigint" && typeof end === "bigint" && start > end)
    throw invalid("start must not be after end.");
  if (fieldsByName(message).has("ne_lat")) boxOf(request);
}

function checkedSingle(field: DescField, given: unknown, path: string): unknown {
  const rule = ruleOf(field);
  const value = typeof given === "string" ? given.trim() : given;
  const isZero = value === 0 || value === 0n || value === false;
  const isUnset = value === undefined || value === "" || (isZero && (!isOptional(field) || field.enum !== undefined));
  if (!isUnset) return checked(field, value, path);
  if (rule.required) throw invalid(`${path} is required.`);
  if (rule.default) return defaultOf(field);
  return isOptional(field) ? undefined : value;
}

function checkedList(field: DescField, given: unknown[], path: string): unknown[] {
  const { required, maxItems, lenientItems } = ruleOf(field);
  const items = given.map((item) => (typeof item === "string" ? item.trim() : item)).filter((item) => item !== "");
  const most = maxItems || DEFAULT_MAX_ITEMS;
  if (items.length > most) throw invalid(`${path} takes at most ${most} items, not ${items.length}.`);
  if (required && items.length === 0) throw invalid(`${path} is required, with at least one item.`);
  return items.map((item, index) => {
    try {
      return checked(field, item, `${path}[${index}]`);
    } catch (error) {
      if (!lenientItems || !(error instanceof ApiError)) throw error;
      markFaulty(item as object, error.message);
      return item;
    }
  });
}

function checked(field: DescField, value: unknown, path: string): unknown {
  if (field.message) applyRules(field.message, value as Fields, `${path}.`);
  else if (field.enum) {
    if (!field.enum.value[value as number])
      throw invalid(`${path} must be one of ${enumNames(field.enum).join(", ")}.`);
  } else if (typeof value === "string") return checkedText(field, value, path);
  else if (typeof value === "number" || typeof value === "bigint") return checkedNumber(field, value, path);
  return value;
}

function checkedNumber(field: DescField, value: number | bigint, path: string): number | bigint {
  const { min, max, clamp } = ruleOf(field);
  if (typeof value === "number" && !Number.isFinite(value)) throw invalid(`${path} must be a finite number.`);
  if (typeof value === "bigint" && !Number.isSafeInteger(Number(value)))
    throw invalid(`${path} must be a whole number within ±2^53.`);
  if (isTime(field)) refuseOtherTimeUnits(Number(value), path);
  if (min !== undefined && value < min) throw invalid(`${path} must be at least ${min}, not ${value}.`);
  if (max === undefined || value <= max) return value;
  if (!clamp) throw invalid(`${path} must be at most ${max}, not ${value}.`);
  return typeof value === "bigint" ? BigInt(max) : max;
}

function checkedText(field: DescField, given: string, path: string): string {
  const { maxLength, format, oneOf, pattern } = ruleOf(field);
  const longest = maxLength || DEFAULT_MAX_LENGTH;
  if (given.length > longest && [...given].length > longest)
    throw invalid(`${path} must be at most ${longest} characters long.`);
  const refuse = (expected: string): never => {
    throw invalid(`${path} must ${expected}, not ${quoted(given)}.`);
  };
  // A lone surrogate cannot be put in a URL or stored as UTF-8.
  if (/\p{Surrogate}/u.test(given)) refuse("be well-formed Unicode");
  if (oneOf.length > 0)
    return oneOf.find((text) => text.toLowerCase() === given.toLowerCase()) ?? refuse(`be one of ${oneOf.join(", ")}`);
  if (format === Format.COUNTRY) return countryByCode(given)?.alpha2 ?? refuse("be an ISO 3166-1 country code");
  const text =
    format === Format.UPPER_CASE ? given.toUpperCase() : format === Format.LOWER_CASE ? given.toLowerCase() : given;
  return !pattern || patternOf(field).test(text) ? text : refuse(`match ${pattern}`);
}

const defaultOf = perDescriptor((field: DescField) => valueFromText(field, ruleOf(field).default, field.name));
const patternOf = perDescriptor((field: DescField) => new RegExp(`^(?:${ruleOf(field).pattern})$`, "u"));
