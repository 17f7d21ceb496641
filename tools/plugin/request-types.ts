// ts-proto's types suit replies. In a request, exactly the required fields are mandatory.
import { type DescField, type DescMessage, type JsonObject, ScalarType } from "@bufbuild/protobuf";
import type { Schema } from "@bufbuild/protoplugin";
import { docComment } from "./comments.js";
import { isTime, optionOf } from "./options.js";
import { typeNameOf } from "./packages.js";

const WRITTEN_TIMES = "Or an ISO 8601 date or time, `now`, or such as `now-24h`.";

/** Inner messages are written in place, so they need no names, and cannot clash with their reply forms. */
export function requestType(schema: Schema, message: DescMessage, above: DescMessage[] = []): string {
  if (above.includes(message)) return "object";
  if (message.fields.length === 0) return "Record<string, never>";
  const indent = "  ".repeat(above.length);
  const lines = message.fields.flatMap((field) => {
    const rule = optionOf(schema, field, "rule");
    const takesTime = isTime(schema, field);
    const plain = takesTime ? "number | string" : plainType(field, rule);
    const value = field.message ? requestType(schema, field.message, [...above, message]) : plain;
    const type =
      field.fieldKind === "list"
        ? `ReadonlyArray<${value}>`
        : field.fieldKind === "map"
          ? `Record<string, ${value}>`
          : value;
    const member = rule.required ? `${field.name}: ${type}` : `${field.name}?: ${type} | undefined`;
    return [docComment(field, `${indent}  `, takesTime ? WRITTEN_TIMES : boundsOf(rule)), `${indent}  ${member};`];
  });
  return ["{", ...lines, `${indent}}`].join("\n");
}

export function requestDeclaration(schema: Schema, message: DescMessage): string {
  return `${docComment(message, "")}\nexport type ${typeNameOf(message)} = ${requestType(schema, message)};`;
}

function plainType(field: DescField, rule: JsonObject): string {
  const choices = field.enum?.values.filter(({ number }) => number !== 0).map(({ name }) => name) ?? rule.oneOf;
  if (Array.isArray(choices)) return choices.map((choice) => JSON.stringify(choice)).join(" | ") || "never";
  if (field.scalar === ScalarType.BOOL) return "boolean";
  return field.scalar === ScalarType.STRING || field.scalar === ScalarType.BYTES ? "string" : "number";
}

function boundsOf({ min, max, clamp, maxItems, default: fallback }: JsonObject): string {
  return [
    min !== undefined && `At least ${min}.`,
    max !== undefined && (clamp ? `Capped at ${max}.` : `At most ${max}.`),
    maxItems !== undefined && `At most ${maxItems} items.`,
    fallback !== undefined && `Default \`${fallback}\`.`,
  ]
    .filter(Boolean)
    .join(" ");
}
