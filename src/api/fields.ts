import { type DescField, type DescMessage, getOption, ScalarType } from "@bufbuild/protobuf";
import { FeatureSet_FieldPresence } from "@bufbuild/protobuf/wkt";
import { type Role, type Rule, role, rule, TimeKind, time } from "../../gen/worldmon/core/v1/options_pb.js";

/** A message, or the plain object that stands for one, by its fields' local names. */
export type Fields = Record<string, unknown>;

export const ruleOf: (field: DescField) => Rule = perDescriptor((field: DescField) => getOption(field, rule));

export const timeKindOf: (field: DescField) => TimeKind = perDescriptor((field: DescField) => getOption(field, time));

/** True for the fields that hold Unix epoch milliseconds. */
export function isTime(field: DescField): boolean {
  return timeKindOf(field) !== TimeKind.UNSPECIFIED;
}

export const roleOf: (field: DescField) => Role = perDescriptor((field: DescField) => getOption(field, role));

const fieldsByRole = perDescriptor(
  (message: DescMessage) => new Map(message.fields.map((field) => [roleOf(field), field])),
);

export function fieldInRole(message: DescMessage, role: Role): DescField | undefined {
  return fieldsByRole(message).get(role);
}

export function valueInRole(message: DescMessage, request: Fields, role: Role): unknown {
  const field = fieldInRole(message, role);
  return field && request[field.localName];
}

/** False for empty text, an empty list, and a zero that the field cannot tell from unset. */
export function isSet(field: DescField, value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  const isZero = value === 0 || value === 0n || value === false;
  return isZero ? isOptional(field) && !field.enum : value !== undefined && value !== "";
}

/** By proto name and by camelCase name. */
export const fieldsByName: (message: DescMessage) => ReadonlyMap<string, DescField> = perDescriptor(
  (message: DescMessage) =>
    new Map(message.fields.flatMap((field) => [[field.name, field] as const, [field.localName, field] as const])),
);

/** True where unset and zero differ. */
export function isOptional(field: DescField): boolean {
  return field.presence === FeatureSet_FieldPresence.EXPLICIT;
}

const KINDS: Partial<Record<ScalarType, ScalarKind>> = {
  [ScalarType.STRING]: "string",
  [ScalarType.BOOL]: "bool",
  [ScalarType.DOUBLE]: "double",
  [ScalarType.INT32]: "int32",
  [ScalarType.INT64]: "int64",
};

export type ScalarKind = "string" | "bool" | "double" | "int32" | "int64";

/** The contract keeps to the five scalar types that JSON and every client language hold plainly. */
export function scalarKindOf(field: DescField): ScalarKind {
  const kind = field.scalar === undefined || field.oneof ? undefined : KINDS[field.scalar];
  if (!kind) throw new Error(`${field}: use string, bool, double, int32 or int64, outside any oneof`);
  return kind;
}

/** Computes something once for each descriptor. */
export function perDescriptor<Descriptor extends object, Value>(
  make: (descriptor: Descriptor) => Value,
): (descriptor: Descriptor) => Value {
  const made = new Map<Descriptor, Value>();
  return (descriptor) => {
    let value = made.get(descriptor);
    if (value === undefined) {
      value = make(descriptor);
      made.set(descriptor, value);
    }
    return value;
  };
}
