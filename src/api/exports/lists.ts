import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { invalid, quoted } from "../../base/errors.js";
import { type Fields, perDescriptor } from "../fields.js";

/** A list or map of records somewhere in a reply. */
export interface RecordList {
  /** Such as `earthquakes` or `series.observations`. */
  readonly name: string;
  readonly path: readonly DescField[];
  readonly record: DescMessage;
  /** Its records come with keys. */
  readonly isMap: boolean;
  /** Set for a list inside the records of another. `path` then starts at such a record. */
  readonly outer?: RecordList;
}

/** A reply's lists, the main one first: those at the top, then those inside its single messages. */
export const listsOf: (reply: DescMessage) => RecordList[] = perDescriptor((reply: DescMessage) =>
  listsUnder(reply, []),
);

function listsUnder(message: DescMessage, above: DescField[]): RecordList[] {
  const own: RecordList[] = [];
  const deeper: RecordList[] = [];
  for (const field of message.fields) {
    if (!field.message || field.message.typeName === "worldmon.core.v1.Source" || above.includes(field)) continue;
    const path = [...above, field];
    if (field.fieldKind === "message") deeper.push(...listsUnder(field.message, path));
    else
      own.push({
        name: path.map(({ name }) => name).join("."),
        path,
        record: field.message,
        isMap: field.fieldKind === "map",
      });
  }
  return [...own, ...deeper];
}

/** Every list that can be exported: the reply's own, then those inside their records, such as `cii_scores.history`. */
export const exportableListsOf: (reply: DescMessage) => RecordList[] = perDescriptor((reply: DescMessage) => [
  ...listsOf(reply),
  ...listsOf(reply).flatMap(listsInside),
]);

function listsInside(outer: RecordList): RecordList[] {
  const isAbove = (list: RecordList | undefined, record: DescMessage): boolean =>
    list !== undefined && (list.record === record || isAbove(list.outer, record));
  return listsOf(outer.record)
    .filter(({ record }) => !isAbove(outer, record))
    .map((list) => ({ ...list, name: `${outer.name}.${list.name}`, outer }))
    .flatMap((list) => [list, ...listsInside(list)]);
}

/** The list of that name, or the main one. */
export function chooseList(reply: DescMessage, name: string | undefined): RecordList {
  const lists = exportableListsOf(reply);
  const list = name ? lists.find((candidate) => candidate.name === name) : lists[0];
  if (list) return list;
  if (lists.length === 0) throw invalid("This operation returns no list, so it has only the JSON format.");
  throw invalid(
    `_list must be one of ${lists.map((candidate) => candidate.name).join(", ")}, not ${quoted(name ?? "")}.`,
  );
}

export function valueAt(message: Fields | undefined, path: readonly DescField[]): unknown {
  let value: unknown = message;
  for (const { localName } of path) value = (value as Fields | undefined)?.[localName];
  return value;
}

export interface Row {
  /** Set for the records of a map. */
  key: string | undefined;
  record: Fields;
  /** For an inner list, the row that holds this one. */
  outer?: Row;
}

export function rowsOf(list: RecordList, reply: Fields): Row[] {
  if (!list.outer) return rowsIn(list, reply);
  return rowsOf(list.outer, reply).flatMap((outer) =>
    rowsIn(list, outer.record).map(({ key, record }) => ({ key, record, outer })),
  );
}

function rowsIn(list: RecordList, message: Fields): Row[] {
  const records = valueAt(message, list.path) ?? [];
  if (Array.isArray(records)) return records.map((record: Fields) => ({ key: undefined, record }));
  return Object.entries(records as Record<string, Fields>).map(([key, record]) => ({ key, record }));
}

/** Whether a limit cut the list: by its own flag, such as `top_flows_truncated`, or else by the reply's `truncated`. */
export function isTruncated({ path, outer }: RecordList, reply: Fields): boolean {
  const isCutIn = (message: Fields): boolean => {
    const parent = valueAt(message, path.slice(0, -1)) as Fields | undefined;
    return Boolean(parent?.[`${path.at(-1)?.localName}Truncated`] ?? message.truncated);
  };
  if (!outer) return isCutIn(reply);
  return isTruncated(outer, reply) || rowsOf(outer, reply).some(({ record }) => isCutIn(record));
}
