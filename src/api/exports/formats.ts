import { type DescField, type DescMessage, getOption } from "@bufbuild/protobuf";
import { is_geometry } from "../../../gen/worldmon/core/v1/options_pb.js";
import { type Source, SourceSchema } from "../../../gen/worldmon/core/v1/types_pb.js";
import { invalid } from "../../base/errors.js";
import type { Fields } from "../fields.js";
import { encodeMessage } from "../json/wire.js";
import { type Cell, type Column, columnsOf, enclosingColumns, outerColumns } from "./columns.js";
import { csvCell, csvLine } from "./csv.js";
import { isTruncated, type RecordList, type Row, valueAt } from "./lists.js";
import { sourceCells } from "./provenance.js";

export interface ExportPage {
  readonly rows: readonly Row[];
  readonly reply: Fields;
  /** Of this page and all before it. */
  readonly sources: readonly Source[];
  /** Its rows, if it has any, end the export. */
  readonly isLast: boolean;
}

/** Writes one export. */
export interface Writer {
  readonly head: string;
  page(page: ExportPage): string;
  /** Ends a failed export with text that no parser of the format accepts. */
  failure(message: string): string;
}

export const FORMATS = {
  csv: { mediaType: "text/csv", writer: csvWriter },
  ndjson: { mediaType: "application/x-ndjson", writer: ndjsonWriter },
  geojson: { mediaType: "application/geo+json", writer: geojsonWriter },
} as const;

export type Format = keyof typeof FORMATS;

const failureLine = (message: string): string => `EXPORT INCOMPLETE: ${message.replace(/["\r\n]/g, " ")}\n`;

function cellsOf<From>(columns: readonly Column<From>[], from: From, prefix = ""): Record<string, Cell> {
  return Object.fromEntries(columns.map(({ name, cell }) => [prefix + name, cell(from)]));
}

function contextOf(list: RecordList): (page: Pick<ExportPage, "reply" | "sources">) => Record<string, Cell> {
  const columns = enclosingColumns(list);
  return ({ reply, sources }) => ({ ...cellsOf(columns, reply, "_reply."), ...sourceCells(sources) });
}

/** `_last` tells a reader that the file is whole, so a list that a limit cut never gets it. */
function completes(list: RecordList, { rows, reply, isLast }: ExportPage, index: number): boolean {
  return isLast && index === rows.length - 1 && !isTruncated(list, reply);
}

function csvWriter(list: RecordList): Writer {
  const columns = columnsOf(list);
  const context = contextOf(list);
  const names = [...columns.map(({ name }) => name), ...Object.keys(context({ reply: {}, sources: [] })), "_last"];
  return {
    // Without a byte-order mark, Excel does not read the file as UTF-8.
    head: `\uFEFF${csvLine(names)}`,
    page(page) {
      const shared = Object.values(context(page)).map(csvCell).join(",");
      const cells = (row: Row): string => columns.map(({ cell }) => csvCell(cell(row))).join(",");
      return page.rows.map((row, index) => `${cells(row)},${shared},${completes(list, page, index)}\r\n`).join("");
    },
    // The quote is left open on purpose.
    failure: (message) => `"${failureLine(message)}`,
  };
}

function ndjsonWriter(list: RecordList): Writer {
  const context = contextOf(list);
  const outer = outerColumns(list);
  return {
    head: "",
    page(page) {
      const shared = JSON.stringify(context(page)).slice(1, -1);
      const line = (row: Row, index: number): string => {
        const { key, record } = row;
        const members = [
          outer.length > 0 && JSON.stringify(cellsOf(outer, row)).slice(1, -1),
          key !== undefined && `"key":${JSON.stringify(key)}`,
          encodeMessage(list.record, record).slice(1, -1),
          shared,
        ];
        return `{${members.filter(Boolean).join(",")},"_last":${completes(list, page, index)}}\n`;
      };
      return page.rows.map(line).join("");
    },
    failure: failureLine,
  };
}

function geojsonWriter(list: RecordList): Writer {
  const place = placeOf(list.record);
  if (!place) throw invalid(`${list.name} have no place, so they have no GeoJSON form. Use csv or ndjson.`);
  const shapeField = place.at(-1)?.parent.fields.find((field) => getOption(field, is_geometry));
  const shapePath = shapeField && [...place.slice(0, -1), shapeField];
  // Where the geometry may be a shape, the point stays among the properties.
  const inGeometry = shapePath
    ? [nameOf(shapePath)]
    : ["latitude", "longitude"].map((name) => nameOf([...place, { name }]));
  const columns = columnsOf(list).filter(({ name }) => !inGeometry.includes(name));
  const enclosing = enclosingColumns(list);
  let count = 0;

  const feature = (row: Row): string => {
    const { latitude, longitude } = (valueAt(row.record, place) ?? {}) as Fields;
    const shape = shapePath && (valueAt(row.record, shapePath) as string | undefined);
    const point =
      latitude === undefined || longitude === undefined ? null : { type: "Point", coordinates: [longitude, latitude] };
    const geometry = shape ? (JSON.parse(shape) as unknown) : point;
    const properties = cellsOf(columns, row);
    const json = JSON.stringify(
      { type: "Feature", id: properties.id, geometry, properties },
      (name, value) => value ?? (name === "id" ? undefined : null),
    );
    return `${count++ === 0 ? "" : ","}\n${json}`;
  };
  return {
    head: '{"type":"FeatureCollection","features":[',
    page({ rows, reply, sources, isLast }) {
      const features = rows.map(feature).join("");
      if (!isLast) return features;
      const encoded = sources.map((source) => encodeMessage(SourceSchema, source));
      return `${features}\n],"reply":${JSON.stringify(cellsOf(enclosing, reply))},"sources":[${encoded.join(",")}]}\n`;
    },
    failure: (message) => `\n${failureLine(message)}`,
  };
}

function nameOf(path: readonly { name: string }[]): string {
  return path.map(({ name }) => name).join(".");
}

/** The path to the message that holds a record's latitude and longitude, or those of a record with a shape that it wraps. */
export function placeOf(record: DescMessage): DescField[] | undefined {
  const isPoint = (message: DescMessage | undefined): boolean =>
    Boolean(message?.field.latitude && message.field.longitude);
  if (isPoint(record)) return [];
  const { location } = record.field;
  if (location?.fieldKind === "message" && isPoint(location.message)) return [location];
  for (const field of record.fields) {
    const inner = field.fieldKind === "message" ? field.message : undefined;
    if (inner?.field.location && inner.fields.some((each) => getOption(each, is_geometry)))
      return [field, inner.field.location];
  }
  return undefined;
}
