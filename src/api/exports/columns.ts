import { type DescField, type DescMessage, getOption } from "@bufbuild/protobuf";
import { is_geometry, TimeKind, zero_is_none } from "../../../gen/worldmon/core/v1/options_pb.js";
import { rememberingLast } from "../../base/lazy.js";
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
  /** The same, but a time is in epoch milliseconds. */
  value(from: From): Cell;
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
    value: (row) => column.value(row.outer as Row),
  }));
}

function isPlain({ fieldKind }: DescField): boolean {
  return fieldKind === "scalar" || fieldKind === "enum";
}

function ownColumns({ record, isMap }: RecordList): Column<Row>[] {
  const columns = flatColumns(record).map(
    ({ name, field, cell, value }): Column<Row> => ({
      name,
      field,
      cell: (row) => cell(row.record),
      value: (row) => value(row.record),
    }),
  );
  return isMap ? [{ name: "key", cell: (row) => row.key, value: (row) => row.key }, ...columns] : columns;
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
  const read = valueReader(field);
  const value = (message: Fields): Cell => {
    const parent = valueAt(message, above) as Fields | undefined;
    return parent && read(parent[field.localName]);
  };
  const cell = (message: Fields): Cell => {
    const ms = value(message);
    return ms === undefined ? undefined : isoTime(ms as number);
  };
  return { name: nameOf(path), field, value, cell: isTime(field) ? cell : value };
}

/** Gives what the JSON reply would hold, without writing and parsing it. */
function valueReader(field: DescField): (value: unknown) => Cell {
  const encode = fieldEncoder(field);
  if (field.fieldKind !== "scalar" && field.fieldKind !== "enum") return encode;
  const throughWire = (value: unknown): Cell => JSON.parse(encode(value) ?? "null") ?? undefined;
  if (field.enum) {
    const names = new Map<unknown, Cell>(field.enum.values.map(({ number }) => [number, throughWire(number)]));
    return (value) => names.get(value);
  }
  const isZeroNone = getOption(field, zero_is_none);
  const whenUnset = isZeroNone ? undefined : throughWire(undefined);
  return (value) => {
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (value === undefined) return whenUnset;
    const number = Number(value);
    return Number.isFinite(number) && !(isZeroNone && number === 0) ? number : undefined;
  };
}

export function nameOf(path: readonly { name: string }[]): string {
  return path.map(({ name }) => name).join(".");
}

export function cellsOf<From>(columns: readonly Column<From>[], from: From, prefix = ""): Record<string, Cell> {
  return Object.fromEntries(columns.map(({ name, cell }) => [prefix + name, cell(from)]));
}

// Lists are in order of time, so neighbours often share one.
const isoTime = rememberingLast((ms: number) => new Date(ms).toISOString());

/** Undefined where 0 stands for "none". */
export function isoTimeOf(field: DescField, ms: number): string | undefined {
  return ms === 0 && getOption(field, zero_is_none) ? undefined : new Date(ms).toISOString();
}
