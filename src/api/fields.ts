import { type DescField, type DescMessage, getOption, ScalarType } from "@bufbuild/protobuf";
import { FeatureSet_FieldPresence } from "@bufbuild/protobuf/wkt";
import { type Rule, rule } from "../../gen/worldmon/core/v1/options_pb.js";

/** A message, or the plain object that stands for one, by its fields' local names. */
export type Fields = Record<string, unknown>;

export const ruleOf: (field: DescField) => Rule = perDescriptor((field: DescField) => getOption(field, rule));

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
