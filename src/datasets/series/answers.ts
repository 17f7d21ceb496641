import { promisify } from "node:util";
import { brotliCompress, brotliDecompressSync, constants } from "node:zlib";
import {
  type DescField,
  type DescMessage,
  fromBinary,
  getOption,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { is_volatile } from "../../../gen/worldmon/core/v1/options_pb.js";
import { deepFreeze } from "../../feeds/snapshot.js";
import type { Assessment } from "../../store/history.js";

type Fields = Record<string, unknown>;

// The default of 11 is many times slower, and a request waits for this.
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };

/** The stored form of an answer: protobuf, compressed with Brotli. */
export function packAnswer<Schema extends DescMessage>(schema: Schema, answer: MessageShape<Schema>): Promise<Buffer> {
  return promisify(brotliCompress)(toBinary(schema, answer), BROTLI);
}

export function unpackAnswer<Schema extends DescMessage>(schema: Schema, stored: Assessment): MessageShape<Schema> {
  return deepFreeze(fromBinary(schema, brotliDecompressSync(stored.bytes)));
}

/** Equal but for volatile fields. Records that the two share are not looked into, so a cached answer compares quickly. */
export function isSameAnswer(schema: DescMessage, a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b) return false;
  return comparedFields(schema).every((field) =>
    isSameField(field, (a as Fields)[field.localName], (b as Fields)[field.localName]),
  );
}

function isSameField({ fieldKind, message }: DescField, a: unknown, b: unknown): boolean {
  const isSame = (x: unknown, y: unknown): boolean =>
    message ? isSameAnswer(message, x, y) : x === y || Object.is(x, y);
  const isSameList = (x: unknown[], y: unknown[]): boolean =>
    x.length === y.length && x.every((item, index) => isSame(item, y[index]));
  if (fieldKind === "list") return isSameList(a as unknown[], b as unknown[]);
  if (fieldKind !== "map") return isSame(a, b);
  const entries = Object.entries(a as Fields);
  const other = b as Fields;
  return entries.length === Object.keys(other).length && entries.every(([key, item]) => isSame(item, other[key]));
}

const compared = new Map<DescMessage, DescField[]>();

function comparedFields(schema: DescMessage): DescField[] {
  const fields = compared.get(schema) ?? schema.fields.filter((field) => !getOption(field, is_volatile));
  compared.set(schema, fields);
  return fields;
}
