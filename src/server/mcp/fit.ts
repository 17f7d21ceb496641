import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { isoTimeOf, withoutUnknownHour } from "../../api/exports/columns.js";
import { type Fields, isTime } from "../../api/fields.js";

export const MAX_REPLY_CHARACTERS = 24_000;

const MIN_ITEMS = 2;
// A text is cut to this many characters for each item that a list may keep.
const CHARACTERS_PER_ITEM = 250;

/** A wire reply as a model reads it best: times in ISO 8601, and no list longer than `maxItems`. */
export function readable(message: DescMessage, reply: Fields, maxItems = Number.POSITIVE_INFINITY): Fields {
  const members = message.fields.flatMap((field) => {
    const value = reply[field.name];
    if (value === undefined) return [];
    // Sources and pagination are never cut.
    const max = field.message?.file.proto.package === "worldmon.core.v1" ? Number.POSITIVE_INFINITY : maxItems;
    const shown = readableField(field, value, max);
    const isIsoTime = isTime(field) && typeof shown === "string";
    return [[field.name, isIsoTime ? withoutUnknownHour(field, shown, reply.date_only) : shown]];
  });
  return Object.fromEntries(members);
}

function readableField(field: DescField, value: unknown, max: number): unknown {
  const item = (each: unknown): unknown => {
    if (field.message) return readable(field.message, each as Fields, max);
    const longest = max * CHARACTERS_PER_ITEM;
    if (typeof each === "string" && each.length > longest)
      return `${each.slice(0, longest)} ${leftOut(each.length - longest, "characters")}`;
    return isTime(field) ? (isoTimeOf(field, each as number) ?? null) : each;
  };
  if (field.fieldKind === "list") return withoutMiddle(value as unknown[], max, item, (mark) => mark);
  if (field.fieldKind !== "map") return item(value);
  const members = Object.entries(value as Fields);
  return Object.fromEntries(
    withoutMiddle(
      members,
      max,
      ([key, each]) => [key, item(each)],
      (mark) => [mark, null],
    ),
  );
}

/** A ranking matters most at its start and a series at its end, so the middle goes, and a mark stands in its place. */
function withoutMiddle<From, To>(
  items: readonly From[],
  max: number,
  convert: (item: From) => To,
  marked: (mark: string) => To,
): To[] {
  if (items.length <= max) return items.map(convert);
  const last = Math.floor(max / 2);
  return [
    ...items.slice(0, max - last).map(convert),
    marked(leftOut(items.length - max, "items")),
    ...items.slice(-last).map(convert),
  ];
}

function leftOut(count: number, what: string): string {
  return `[${count} ${what} left out]`;
}

/** The readable reply, with its lists as long as the limit on its size allows. */
export function cutToFit(message: DescMessage, reply: Fields): Fields {
  const textWith = (maxItems: number): string => JSON.stringify(readable(message, reply, maxItems));
  let fitting = MIN_ITEMS;
  for (let tooMany = MAX_REPLY_CHARACTERS; tooMany - fitting > 1; ) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (textWith(middle).length <= MAX_REPLY_CHARACTERS) fitting = middle;
    else tooMany = middle;
  }
  return readable(message, reply, fitting);
}
