import { create, type DescField, type DescMessage } from "@bufbuild/protobuf";
import { Format, Role } from "../../gen/worldmon/core/v1/options_pb.js";
import { ApiError, invalid, quoted } from "../base/errors.js";
import { boxOf, edgesOf } from "../geo/box.js";
import { readCountry, rejoinNames } from "../reference/written-countries.js";
import {
  type Fields,
  fieldInRole,
  isOptional,
  isSet,
  isTime,
  perDescriptor,
  roleOf,
  ruleOf,
  valueInRole,
} from "./fields.js";
import { refuseOtherTimeUnits } from "./time-units.js";
import { enumNames, valueFromText } from "./values.js";

export const DEFAULT_MAX_LENGTH = 256;
export const DEFAULT_MAX_ITEMS = 100;

/** Why items of `lenient_items` lists are invalid, by path, such as `updates[2]`. */
type ItemErrors = Map<string, string>;

/** Normalises a request in place, fills its defaults and enforces the rules in its proto. Every protocol goes through it. */
export function applyRules(
  message: DescMessage,
  request: Fields,
  prefix = "",
  errors: ItemErrors = new Map(),
): ItemErrors {
  for (const field of message.fields) {
    const check = field.fieldKind === "list" ? checkedList : checkedSingle;
    const given = request[field.localName];
    const value = check(field, given, prefix + field.name, errors);
    if (value !== given) request[field.localName] = value;
  }
  const start = valueInRole(message, request, Role.RANGE_START);
  const end = valueInRole(message, request, Role.RANGE_END);
  if (typeof start === "bigint" && typeof end === "bigint" && start > end) {
    const [from, to] = [Role.RANGE_START, Role.RANGE_END].map((role) => fieldInRole(message, role)?.name);
    throw invalid(`${from} must not be after ${to}.`);
  }
  // Where a place can be named, a radius needs no centre, and the method checks the rest.
  if (fieldInRole(message, Role.BOX)) (message.field.place ? edgesOf : boxOf)(request);
  return errors;
}

function checkedSingle(field: DescField, given: unknown, path: string, errors: ItemErrors): unknown {
  const rule = ruleOf(field);
  const value = typeof given === "string" ? given.trim() : given;
  if (isSet(field, value)) return checked(field, value, path, errors);
  if (rule.required) throw invalid(`${path} is required.`);
  if (rule.default) return defaultOf(field);
  return isOptional(field) ? undefined : value;
}

function checkedList(field: DescField, given: unknown, path: string, errors: ItemErrors): unknown[] {
  const { required, maxItems, lenientItems, format } = ruleOf(field);
  const parts = (given as unknown[])
    .map((item) => (typeof item === "string" ? item.trim() : item))
    .filter((item) => item !== "");
  const most = maxItems || DEFAULT_MAX_ITEMS;
  // A list far past its limit is refused without the work of joining.
  const items = format === Format.COUNTRY && parts.length <= 3 * most ? rejoinNames(parts as string[]) : parts;
  if (items.length > most) throw invalid(`${path} takes at most ${most} items, not ${items.length}.`);
  if (required && items.length === 0) throw invalid(`${path} is required, with at least one item.`);
  return items.map((item, index) => {
    try {
      // Binding leaves its error in place of a lenient item that it could not read.
      if (item instanceof ApiError) throw item;
      return checked(field, item, `${path}[${index}]`, errors);
    } catch (error) {
      if (!lenientItems || !field.message || !(error instanceof ApiError)) throw error;
      errors.set(`${path}[${index}]`, error.message);
      return create(field.message);
    }
  });
}

function checked(field: DescField, value: unknown, path: string, errors: ItemErrors): unknown {
  if (field.message) applyRules(field.message, value as Fields, `${path}.`, errors);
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
  if (isTime(field)) refuseOtherTimeUnits(Number(value), path, roleOf(field) === Role.RANGE_END);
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
  if (format === Format.COUNTRY) return readCountry(given, path).alpha2;
  const text =
    format === Format.UPPER_CASE ? given.toUpperCase() : format === Format.LOWER_CASE ? given.toLowerCase() : given;
  return !pattern || patternOf(field).test(text) ? text : refuse(`match ${pattern}`);
}

export const defaultOf: (field: DescField) => unknown = perDescriptor((field: DescField) =>
  valueFromText(field, ruleOf(field).default, field.name),
);
const patternOf = perDescriptor((field: DescField) => new RegExp(`^(?:${ruleOf(field).pattern})$`, "u"));
