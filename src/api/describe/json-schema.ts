import type { DescEnum, DescField, DescMessage } from "@bufbuild/protobuf";
import { Format } from "../../../gen/worldmon/core/v1/options_pb.js";
import { isOptional, isTime, ruleOf, scalarKindOf } from "../fields.js";
import { DEFAULT_MAX_ITEMS, DEFAULT_MAX_LENGTH } from "../rules.js";
import { enumNames } from "../values.js";
import { TIME_FORMS } from "../written-times.js";
import { commentOf } from "./catalog.js";
import { COUNTRY_RULE, choicesOf, jsonFromText, typeWordOf } from "./inputs.js";

export interface JsonSchema {
  [keyword: string]: unknown;
  description?: string;
}

export interface ObjectSchema extends JsonSchema {
  type: "object";
  properties: Record<string, JsonSchema>;
  required?: string[];
}

/** What a request may hold, in its normal spelling. Inner messages are written in place. */
export function requestSchema(message: DescMessage, above: readonly DescMessage[] = []): ObjectSchema {
  if (above.includes(message)) return { type: "object", properties: {} };
  return objectOf(
    message,
    (field) => requestField(field, [...above, message]),
    (field) => ruleOf(field).required,
  );
}

function requestField(field: DescField, above: readonly DescMessage[]): JsonSchema {
  const { required, maxItems, max, clamp, format, default: fallback } = ruleOf(field);
  const value = field.message ? requestSchema(field.message, above) : requestValue(field);
  const remarks = [
    commentOf(field),
    clamp && `A value above ${max} becomes ${max}.`,
    format === Format.COUNTRY && COUNTRY_RULE,
  ];
  const description = remarks.filter(Boolean).join(" ");
  if (field.fieldKind === "map") return { description, type: "object", additionalProperties: value };
  if (field.fieldKind !== "list")
    return { description, ...value, ...(fallback && { default: jsonFromText(field, fallback) }) };
  return {
    description,
    type: "array",
    items: value,
    ...(required && { minItems: 1 }),
    maxItems: maxItems || DEFAULT_MAX_ITEMS,
  };
}

function requestValue(field: DescField): JsonSchema {
  const { required, min, max, clamp, maxLength, pattern } = ruleOf(field);
  const choices = choicesOf(field);
  if (choices.length > 0) return { type: "string", enum: choices };
  const plain = plainValue(field);
  if (plain.type !== "string") {
    const number = {
      ...plain,
      ...(min !== undefined && { minimum: min }),
      ...(max !== undefined && !clamp && { maximum: max }),
    };
    return isTime(field) ? { anyOf: [number, { type: "string", description: `${TIME_FORMS}.` }] } : number;
  }
  return {
    ...plain,
    ...(required && { minLength: 1 }),
    maxLength: maxLength || DEFAULT_MAX_LENGTH,
    ...(pattern && { pattern: `^(?:${pattern})$` }),
  };
}

function plainValue(field: DescField): JsonSchema {
  const type = typeWordOf(field);
  return type === "integer" || type === "number" ? { type, format: scalarKindOf(field) } : { type };
}

/** False for what a reply leaves out when it is unknown. */
export function isAlwaysSent(field: DescField): boolean {
  if (field.fieldKind === "message") return field.message.typeName === "worldmon.core.v1.PaginationResponse";
  return field.fieldKind === "list" || field.fieldKind === "map" || !isOptional(field);
}

/** The named schemas of replies. Asking for a reference to one adds it, and all that it holds. */
export class ReplySchemas {
  readonly named: Record<string, JsonSchema> = {};

  referenceTo(type: DescMessage | DescEnum): JsonSchema {
    const name = type.typeName.replace(/^worldmon\./, "");
    if (!this.named[name]) {
      // The name is taken first, as a message may hold itself.
      this.named[name] = {};
      this.named[name] =
        type.kind === "enum"
          ? enumSchema(type)
          : { description: commentOf(type), ...objectOf(type, (field) => this.#field(field), isAlwaysSent) };
    }
    return { $ref: `#/components/schemas/${name}` };
  }

  #field(field: DescField): JsonSchema {
    const type = field.message ?? field.enum;
    const value = type ? this.referenceTo(type) : plainValue(field);
    const description = commentOf(field);
    if (field.fieldKind === "list") return { description, type: "array", items: value };
    return field.fieldKind === "map"
      ? { description, type: "object", additionalProperties: value }
      : { description, ...value };
  }
}

function enumSchema(type: DescEnum): JsonSchema {
  const meanings = type.values
    .filter((value) => value.number !== 0 && commentOf(value))
    .map((value) => `- \`${value.name}\`: ${commentOf(value)}`);
  return {
    description: [commentOf(type), meanings.join("\n")].filter(Boolean).join("\n\n"),
    type: "string",
    enum: enumNames(type),
  };
}

function objectOf(
  { fields }: DescMessage,
  schemaOf: (field: DescField) => JsonSchema,
  isRequired: (field: DescField) => boolean,
): ObjectSchema {
  const required = fields.filter(isRequired).map(({ name }) => name);
  const properties = fields.map((field) => [
    field.name,
    { ...schemaOf(field), ...(field.deprecated && { deprecated: true }) },
  ]);
  return { type: "object", properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}
