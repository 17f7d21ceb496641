// A megabyte can hold half a million empty messages, which take far longer to build than to count. So they are counted first.

import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { ApiError, invalid } from "../base/errors.js";
import type { Route } from "../request/domain.js";
import { perDescriptor, ruleOf } from "./fields.js";
import { DEFAULT_MAX_ITEMS } from "./rules.js";

export const DEFAULT_MAX_BODY_BYTES = 2 ** 20;
const MAX_DEPTH = 32;
const MAX_VALUES = 500_000;
// Room for unknown fields, which are ignored, and for a list that is a little too long, whose rule gives the better message.
const SPARE_VALUES = 10_000;
const SPARE_ITEMS = 1000;

export function maxBodyBytesOf(route: Route): number {
  return route.maxBodyBytes ?? DEFAULT_MAX_BODY_BYTES;
}

/** The most that an encoded request may hold. */
export interface SizeLimits {
  readonly values: number;
  readonly itemsInList: number;
  /** Such as "updates takes at most 20 items." */
  readonly rules: readonly string[];
}

const maxItemsOf = (field: DescField): number => ruleOf(field).maxItems || DEFAULT_MAX_ITEMS;

export const sizeLimitsOf: (message: DescMessage) => SizeLimits = perDescriptor((root: DescMessage) => {
  const lists = new Set<DescField>();
  const valuesIn = (message: DescMessage, above: readonly DescMessage[]): number => {
    if (above.includes(message)) return MAX_VALUES;
    let values = 0;
    for (const field of message.fields) {
      const each = 1 + (field.message ? valuesIn(field.message, [...above, message]) : 0);
      if (field.fieldKind === "list") lists.add(field);
      values += field.fieldKind === "list" ? 1 + maxItemsOf(field) * each : each;
    }
    return values;
  };
  return {
    values: Math.min(valuesIn(root, []), MAX_VALUES) + SPARE_VALUES,
    itemsInList: Math.max(0, ...[...lists].map(maxItemsOf)) + SPARE_ITEMS,
    rules: [...lists].map((field) => `${field.name} takes at most ${maxItemsOf(field)} items.`),
  };
});

/** Limits that fit a request of any of the messages. */
export function widestLimits(messages: readonly DescMessage[]): SizeLimits {
  const all = messages.map(sizeLimitsOf);
  return {
    values: Math.max(SPARE_VALUES, ...all.map(({ values }) => values)),
    itemsInList: Math.max(SPARE_ITEMS, ...all.map(({ itemsInList }) => itemsInList)),
    rules: [],
  };
}

export function checkCounts(limits: SizeLimits, values: number, items: number): void {
  if (values <= limits.values && items <= limits.itemsInList) return;
  const excess =
    items > limits.itemsInList ? `a list of over ${limits.itemsInList} items` : `over ${limits.values} values`;
  throw invalid([`The request holds ${excess}.`, ...limits.rules].join(" "));
}

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** Throws for JSON that is too deep or holds too much. Its syntax is left to the parser. */
export function checkJsonSize(bytes: Uint8Array, limits: SizeLimits): void {
  // The items so far of each open list. An object has none.
  const open: number[] = [];
  for (let at = 0, values = 0, inText = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) inText = !inText;
    else if (inText) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) open.pop();
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (open.push(byte === OPEN_LIST ? 1 : 0) > MAX_DEPTH)
        throw new ApiError("invalid_json", `The body is nested deeper than ${MAX_DEPTH} levels.`);
      checkCounts(limits, ++values, 0);
    } else if (byte === COMMA) {
      const items = open.at(-1) ?? 0;
      if (items > 0) open[open.length - 1] = items + 1;
      checkCounts(limits, ++values, items + 1);
    }
  }
}

/** Throws for protobuf that is malformed, is too deep or holds too much. */
export function checkProtobufSize(bytes: Uint8Array, root: DescMessage): void {
  const limits = sizeLimitsOf(root);
  const reader = new BinaryReader(bytes);
  let values = 0;
  const walk = (message: DescMessage, end: number, depth: number): void => {
    if (depth > MAX_DEPTH) throw invalid(`The request is nested deeper than ${MAX_DEPTH} levels.`);
    const items = new Map<number, number>();
    const count = (number: number): void => {
      items.set(number, (items.get(number) ?? 0) + 1);
      checkCounts(limits, ++values, items.get(number) ?? 0);
    };
    while (reader.pos < end) {
      const [number, wireType] = reader.tag();
      const field = fieldsByNumber(message).get(number);
      const packedType = wireType === WireType.LengthDelimited && field ? packedTypeOf(field) : undefined;
      // The parser reads a known field by its declared type, so any other wire type would hide values from this count.
      if (field && packedType === undefined && wireType !== wireTypeOf(field))
        throw new Error(`${field.name} has the wrong wire type`);
      if (wireType === WireType.StartGroup) throw new Error("groups are not supported");
      if (packedType === undefined) count(number);
      if (!field?.message && packedType === undefined) {
        reader.skip(wireType);
        continue;
      }
      const innerEnd = reader.uint32() + reader.pos;
      if (field?.message) walk(field.message, innerEnd, depth + 1);
      else for (; reader.pos < innerEnd; count(number)) reader.skip(packedType as WireType);
    }
  };
  try {
    walk(root, bytes.length, 1);
  } catch (error) {
    throw error instanceof ApiError ? error : invalid(`The body is not a ${root.name}: ${(error as Error).message}.`);
  }
}

const fieldsByNumber = perDescriptor(
  ({ fields }: DescMessage) => new Map(fields.map((field) => [field.number, field])),
);

/** Of one value. The contract has five scalar types. */
function wireTypeOf({ message, scalar }: DescField): WireType {
  if (message || scalar === ScalarType.STRING) return WireType.LengthDelimited;
  return scalar === ScalarType.DOUBLE ? WireType.Bit64 : WireType.Varint;
}

/** The wire type of the items, for a list that can be packed. */
function packedTypeOf(field: DescField): WireType | undefined {
  const type = wireTypeOf(field);
  return field.fieldKind === "list" && type !== WireType.LengthDelimited ? type : undefined;
}
