// Standard protobuf JSON quotes int64 and drops defaults. Ours does neither, and leaves out only what is unknown.
import { crc32 } from "node:zlib";
import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { extensionOf } from "../../base/extended.js";
import { type Fields, isOptional, perDescriptor, scalarKindOf } from "../fields.js";
import { Octets } from "./octets.js";

/** Undefined leaves the field out. */
type Encode = (value: unknown) => string | undefined;

interface FieldPlan {
  localName: string;
  key: string;
  encode: Encode;
  /** Set for a list of messages. */
  records: DescMessage | undefined;
  /** Set for one message that has such a list. */
  holder: DescMessage | undefined;
}

/** One message as JSON text. It may be partial, as a service returns it. */
export function encodeMessage(message: DescMessage, value: Fields): string {
  let members = "";
  for (const { localName, key, encode } of planOf(message)) {
    const json = encode(value[localName]);
    if (json !== undefined) members += (members && ",") + key + json;
  }
  return `{${members}}`;
}

export function encodeReply(message: DescMessage, value: Fields): Buffer {
  return joinReply(message, value).toBuffer();
}

/** A whole reply. Each frozen record caches its JSON, so a page is built by joining them. */
export function joinReply(message: DescMessage, value: Fields): Octets {
  const reply = new Octets();
  let text = "{";
  let separator = "";
  for (const { localName, key, encode, records, holder } of planOf(message)) {
    const list = records && (value[localName] as Fields[] | undefined);
    if (records && list?.[0] && Object.isFrozen(extensionOf(list[0])?.original ?? list[0])) {
      reply.append(Octets.of(`${text}${separator}${key}[`));
      joinRecords(records, list, reply);
      text = "]";
    } else if (holder && value[localName]) {
      reply.append(Octets.of(text + separator + key));
      reply.append(joinReply(holder, value[localName] as Fields));
      text = "";
    } else {
      const json = encode(value[localName]);
      if (json === undefined) continue;
      text += separator + key + json;
    }
    separator = ",";
  }
  reply.append(Octets.of(`${text}}`));
  return reply;
}

/** A record's JSON with a comma before it. */
const cachedJson = perDescriptor((_: DescMessage) => new WeakMap<Fields, Octets>());

function joinRecords(message: DescMessage, records: Fields[], reply: Octets): void {
  const cache = cachedJson(message);
  let isFirst = true;
  let numbers = "";
  for (const record of records) {
    const extension = extensionOf(record);
    const original = (extension?.original ?? record) as Fields;
    let octets = cache.get(original);
    if (!octets) {
      octets = Octets.of(`,${encodeMessage(message, original)}`);
      if (Object.isFrozen(original)) cache.set(original, octets);
    }
    const { text, checksum } = octets;
    if (extension) {
      const member = memberOf(message, record, extension.field);
      reply.append({ text: `${text.slice(isFirst ? 1 : 0, -1)}${member}}`, checksum });
      numbers += member;
    } else reply.append(isFirst ? { text: text.slice(1), checksum } : octets);
    isFirst = false;
  }
  // Numbers are ASCII, so they needed no encoding, and one checksum does for all of them.
  if (numbers) reply.append({ text: "", checksum: crc32(numbers) });
}

/** One field with a comma before it, or nothing when it is unknown. */
function memberOf(message: DescMessage, record: Fields, field: string): string {
  const plan = plansByName(message).get(field);
  const json = plan?.encode(record[field]);
  return plan && json !== undefined ? `,${plan.key}${json}` : "";
}

const plansByName = perDescriptor(
  (message: DescMessage) => new Map(planOf(message).map((plan) => [plan.localName, plan])),
);

const planOf: (message: DescMessage) => FieldPlan[] = perDescriptor((message: DescMessage) =>
  message.fields.map((field) => ({
    localName: field.localName,
    key: `"${field.name}":`,
    encode: fieldEncoder(field),
    records: recordsIn(field),
    holder: field.fieldKind === "message" && field.message.fields.some(recordsIn) ? field.message : undefined,
  })),
);

function recordsIn(field: DescField): DescMessage | undefined {
  return field.fieldKind === "list" ? field.message : undefined;
}

export function fieldEncoder(field: DescField): Encode {
  const encode = valueEncoder(field);
  if (field.fieldKind === "list") {
    return (list = []) => `[${(list as unknown[]).map((item) => encode(item) ?? "null").join(",")}]`;
  }
  if (field.fieldKind === "map") {
    const member = ([key, item]: [string, unknown]): string => `${JSON.stringify(key)}:${encode(item) ?? "null"}`;
    return (map = {}) =>
      `{${Object.entries(map as Fields)
        .map(member)
        .join(",")}}`;
  }
  const kind = field.fieldKind === "scalar" ? scalarKindOf(field) : undefined;
  const whenUnset = !kind || isOptional(field) ? undefined : kind === "string" ? '""' : kind === "bool" ? "false" : "0";
  return (value) => (value === undefined ? whenUnset : encode(value));
}

function valueEncoder(field: DescField): Encode {
  const { message } = field;
  if (message) return (value) => encodeMessage(message, value as Fields);
  if (field.enum) {
    const names = new Map(
      field.enum.values.filter(({ number }) => number !== 0).map(({ number, name }) => [number, `"${name}"`]),
    );
    return (value) => names.get(value as number);
  }
  const kind = scalarKindOf(field);
  if (kind === "string") return (value) => JSON.stringify(value);
  return kind === "double" || kind === "int32"
    ? (value) => (Number.isFinite(value) ? String(value) : undefined)
    : String;
}
