import { createHash } from "node:crypto";
import { type DescField, type DescMessage, getOption } from "@bufbuild/protobuf";
import { is_volatile } from "../../../gen/worldmon/core/v1/options_pb.js";
import { type Fields, perDescriptor } from "../../api/fields.js";
import { encodeReply } from "../../api/json/wire.js";
import type { ApiError } from "../../base/errors.js";
import { endOfTurn } from "../../base/waiting.js";

/** A server-sent event. Its id depends on its content alone, so it means the same after a restart and on any node. */
export interface ServerEvent {
  readonly id: string;
  readonly bytes: Buffer;
}

export const TICKS_PER_HEARTBEAT = 15;
export const HEARTBEAT = Buffer.from(": heartbeat\n\n");

export async function replyEvent(message: DescMessage, reply: Fields): Promise<ServerEvent> {
  // For a reply of a megabyte, each step takes milliseconds.
  await endOfTurn();
  const content = encodeReply(message, withoutVolatile(message, reply));
  await endOfTurn();
  const json = encodeReply(message, reply);
  await endOfTurn();
  return eventOf("reply", json, content);
}

/** Copies only the messages that hold a volatile field, so other records keep their cached JSON. */
function withoutVolatile(message: DescMessage, value: Fields): Fields {
  const copy = { ...value };
  for (const field of fieldsWithVolatile(message)) {
    const given = value[field.localName];
    const strip = (item: unknown): Fields => withoutVolatile(field.message as DescMessage, item as Fields);
    if (given === undefined || getOption(field, is_volatile)) copy[field.localName] = undefined;
    else if (field.fieldKind === "map")
      copy[field.localName] = Object.fromEntries(
        Object.entries(given as Fields).map(([key, item]) => [key, strip(item)]),
      );
    else copy[field.localName] = Array.isArray(given) ? given.map(strip) : strip(given);
  }
  return copy;
}

const fieldsWithVolatile = perDescriptor(({ fields }: DescMessage) =>
  fields.filter((field) => holdsVolatile(field, [])),
);

function holdsVolatile(field: DescField, above: DescField[]): boolean {
  if (getOption(field, is_volatile)) return true;
  return !above.includes(field) && !!field.message?.fields.some((inner) => holdsVolatile(inner, [...above, field]));
}

export function errorEvent({ code, message }: ApiError): ServerEvent {
  const json = Buffer.from(JSON.stringify({ error: code, message }));
  return eventOf("error", json, json);
}

function eventOf(type: string, json: Buffer, content: Buffer): ServerEvent {
  const id = createHash("sha256").update(content).digest("base64url").slice(0, 16);
  return { id, bytes: Buffer.concat([Buffer.from(`id: ${id}\nevent: ${type}\ndata: `), json, Buffer.from("\n\n")]) };
}
