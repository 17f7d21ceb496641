import type { DescEnum, DescField } from "@bufbuild/protobuf";
import { invalid, quoted } from "../base/errors.js";
import { parseNumber } from "../base/numbers.js";
import { isTime, perDescriptor, scalarKindOf } from "./fields.js";
import { readTime } from "./written-times.js";

const BOOLEANS = new Map(Object.entries({ true: true, false: false, 1: true, 0: false }));
const INT32_LIMIT = 2 ** 31;

/** Reads one scalar or enum value from trimmed text, as a query string or a default spells it. */
export function valueFromText(field: DescField, text: string, path: string): unknown {
  const refuse = (expected: string): never => {
    throw invalid(`${path} must be ${expected}, not ${quoted(text)}.`);
  };
  if (field.enum)
    return enumNumbers(field.enum).get(text.toUpperCase()) ?? refuse(`one of ${enumNames(field.enum).join(", ")}`);
  const kind = scalarKindOf(field);
  if (kind === "string") return text;
  if (kind === "bool") return BOOLEANS.get(text.toLowerCase()) ?? refuse("true or false");
  const number = parseNumber(text);
  if (number === undefined && isTime(field)) return readTime(text, path);
  if (kind === "double") return number ?? refuse("a finite number");
  if (number === undefined || !Number.isSafeInteger(number)) return refuse("a whole number within ±2^53");
  if (kind === "int64") return BigInt(number);
  return number >= -INT32_LIMIT && number < INT32_LIMIT ? number : refuse("a whole number of 32 bits");
}

/** The values that mean something: 0 is always "unset". */
export function enumNames({ values }: DescEnum): string[] {
  return values.filter(({ number }) => number !== 0).map(({ name }) => name);
}

/** Each value with its enum's prefix and without it. */
const enumNumbers = perDescriptor((descriptor: DescEnum) => {
  const prefix = descriptor.values[0]?.name.replace(/UNSPECIFIED$/, "") ?? "";
  return new Map(
    descriptor.values.flatMap(({ name, number }) => {
      const bare = name.startsWith(prefix) ? name.slice(prefix.length) : name;
      return [[bare, number] as const, [prefix + bare, number] as const];
    }),
  );
});
