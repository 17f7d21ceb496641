import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { Format, Role } from "../../../gen/worldmon/core/v1/options_pb.js";
import { type Fields, isTime, roleOf, ruleOf, scalarKindOf } from "../fields.js";
import { enumNames, valueFromText } from "../values.js";

/** The only values that a field takes, if it has fixed choices. */
export function choicesOf(field: DescField): string[] {
  return field.enum ? enumNames(field.enum) : ruleOf(field).oneOf;
}

/** A value from an option, as JSON has it. */
export function jsonFromText(field: DescField, text: string): unknown {
  const value = valueFromText(field, text, field.name);
  return field.enum ? field.enum.value[value as number]?.name : typeof value === "bigint" ? Number(value) : value;
}

/** One word for the type of a field's values. */
export function typeWordOf(field: DescField): string {
  if (field.message) return "object";
  if (field.enum) return "string";
  return { string: "string", bool: "boolean", double: "number", int32: "integer", int64: "integer" }[
    scalarKindOf(field)
  ];
}

/** A field's rules in words, for people. */
export function rulesInWords(field: DescField): string {
  const { min, max, clamp, maxItems, maxLength, pattern, format, default: fallback } = ruleOf(field);
  const choices = choicesOf(field);
  return [
    choices.length > 0 && `One of ${choices.map((choice) => `\`${choice}\``).join(", ")}.`,
    min !== undefined && max !== undefined && !clamp
      ? `From ${min} to ${max}.`
      : [
          min !== undefined && `At least ${min}.`,
          max !== undefined && (clamp ? `Capped at ${max}.` : `At most ${max}.`),
        ],
    maxItems > 0 && `At most ${maxItems} items.`,
    maxLength > 0 && field.name !== "cursor" && `At most ${maxLength} characters.`,
    pattern && `Matches \`${pattern}\`.`,
    format === Format.COUNTRY && COUNTRY_RULE,
    fallback && `Default \`${fallback}\`.`,
  ]
    .flat()
    .filter(Boolean)
    .join(" ");
}

export const COUNTRY_RULE = "An ISO 3166-1 code or an English name.";

/** A small valid request. Its times are relative text, which `resolveTimes` turns into numbers. */
export function exampleOf(message: DescMessage): Fields {
  const members = message.fields.flatMap((field) => {
    const { required, example } = ruleOf(field);
    const value = required || example ? exampleValue(field) : undefined;
    return value === undefined ? [] : [[field.name, field.fieldKind === "list" ? [value] : value]];
  });
  return Object.fromEntries(members);
}

function exampleValue(field: DescField): unknown {
  const { example, format } = ruleOf(field);
  if (field.message) return exampleOf(field.message);
  if (example) return jsonFromText(field, example);
  if (isTime(field)) return roleOf(field) === Role.RANGE_START ? "now-24h" : "now";
  return format === Format.COUNTRY ? "DE" : choicesOf(field)[0];
}
