import { type DescField, type DescMessage, getOption } from "@bufbuild/protobuf";
import { is_geometry, TimeKind, zero_is_none } from "../../../gen/worldmon/core/v1/options_pb.js";
import { type Fields, isTime, perDescriptor, timeKindOf } from "../fields.js";
import { fieldEncoder } from "../json/wire.js";
import { type RecordList, type Row, valueAt } from "./lists.js";

/** Undefined is unknown. */
export type Cell = string | number | boolean | undefined;

export interface Column<From> {
  readonly name: string;
  /** Unset for the key of a map. */
  readonly field?: DescField;
  cell(from: From): Cell;
}

/** For people and models: an ISO time that only marks a day becomes that date. `dateOnly` is its record's own flag. */
export function withoutUnknownHour(field: DescField, isoTime: string, dateOnly: unknown): string {
  return dateOnly || timeKindOf(field) === TimeKind.DAY
    ? isoTime.replace(/^([\d-]{10})T00:00:00\.000Z$/, "$1")
    : isoTime;
}

/** A record's fields in proto order. Inner messages are spread as `location.latitude`; lists become JSON text. */
export function columnsOf(list: RecordList): Column<Row>[] {
  return [...outerColumns(list), ...ownColumns(list)];
}

/** For an inner list: the plain fields of the records that hold a row, such as `cii_scores.region`. */
export function outerColumns({ outer }: RecordList): Column<Row>[] {
  if (!outer) return [];
  const own = ownColumns(outer)
    .filter(({ field }) => !field || (isPlain(field) && !getOption(field, is_geometry)))
    .map((column) => ({ ...column, name: `${outer.name}.${column.name}` }));
  return [...outerColumns(outer), ...own].map((column) => ({
    ...column,
    cell: (row) => column.cell(row.outer as Row),
  }));
}

function isPlain({ fieldKind }: DescField): boolean {
  return fieldKind === "scalar" || fieldKind === "enum";
}

function ownColumns({ record, isMap }: RecordList): Column<Row>[] {
  const columns = flatColumns(record).map(
    ({ name, field, cell }): Column<Row> => ({ name, field, cell: (row) => cell(row.record) }),
  );
  return isMap ? [{ name: "key", cell: (row) => row.key }, ...columns] : columns;
}

/** The plain fields of the messages round a list, such as a series' units or a `truncated` flag. */
export function enclosingColumns({ path, outer }: RecordList): Column<Fields>[] {
  if (outer) return enclosingColumns(outer);
  return path.flatMap(({ parent }, depth) =>
    parent.fields.filter(isPlain).map((field) => columnAt([...path.slice(0, depth), field])),
  );
}

const flatColumns = perDescriptor((message: DescMessage) => leafPaths(message, []).map(columnAt));

function leafPaths(message: DescMessage, above: DescField[]): DescField[][] {
  return message.fields.flatMap((field) =>
    field.fieldKind === "message" && !above.includes(field)
      ? leafPaths(field.message, [...above, field])
      : [[...above, field]],
  );
}

function columnAt(path: DescField[]): Column<Fields> {
  const field = path.at(-1) as DescField;
  const above = path.slice(0, -1);
  const cellOf = cellMaker(field);
  return {
    name: path.map(({ name }) => name).join("."),
    field,
    cell(message) {
      const parent = valueAt(message, above) as Fields | undefined;
      return parent && cellOf(parent[field.localName]);
    },
  };
}

function cellMaker(field: DescField): (value: unknown) => Cell {
  const encode = fieldEncoder(field);
  if (field.fieldKind !== "scalar" && field.fieldKind !== "enum") return encode;
  // Going through the wire form keeps one rule for what is unknown and what is a default.
  const plain = (value: unknown): Cell => {
    if (typeof value === "string") return value;
    const json = encode(value);
    return json === undefined ? undefined : (JSON.parse(json) as Cell);
  };
  if (!isTime(field)) return plain;
  return (value) => {
    const ms = plain(value);
    return ms === undefined ? undefined : isoTimeOf(field, Number(ms));
  };
}

/** Undefined where 0 stands for "none". */
export function isoTimeOf(field: DescField, ms: number): string | undefined {
  return ms === 0 && getOption(field, zero_is_none) ? undefined : new Date(ms).toISOString();
}
