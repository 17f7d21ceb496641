import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { type Source, SourceSchema } from "../../../gen/worldmon/core/v1/types_pb.js";
import { invalid } from "../../base/errors.js";
import type { Fields } from "../fields.js";
import { encodeMessage } from "../json/wire.js";
import { type Cell, type Column, columnsOf, enclosingColumns } from "./columns.js";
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
  return {
    head: "",
    page(page) {
      const shared = JSON.stringify(context(page)).slice(1, -1);
      const line = ({ key, record }: Row, index: number): string => {
        const members = [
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
  const inGeometry = ["latitude", "longitude"].map((name) => [...place.map((field) => field.name), name].join("."));
  const columns = columnsOf(list).filter(({ name }) => !inGeometry.includes(name));
  const enclosing = enclosingColumns(list);
  let count = 0;

  const feature = (row: Row): string => {
    const { latitude, longitude } = (valueAt(row.record, place) ?? {}) as Fields;
    const geometry =
      latitude === undefined || longitude === undefined ? null : { type: "Point", coordinates: [longitude, latitude] };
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

/** The path to the message that holds a record's latitude and longitude, if it has a place. */
export function placeOf(record: DescMessage): DescField[] | undefined {
  const isPoint = (message: DescMessage | undefined): boolean =>
    Boolean(message?.field.latitude && message.field.longitude);
  if (isPoint(record)) return [];
  const { location } = record.field;
  return location?.fieldKind === "message" && isPoint(location.message) ? [location] : undefined;
}
