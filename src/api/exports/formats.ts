import { type Source, SourceSchema } from "../../../gen/worldmon/core/v1/types_pb.js";
import { invalid } from "../../base/errors.js";
import { csvCell, csvLine } from "../../base/spreadsheet.js";
import type { Fields } from "../fields.js";
import { encodeMessage } from "../json/wire.js";
import { type Cell, cellsOf, columnsOf, enclosingColumns, outerColumns } from "./columns.js";
import { placeOf } from "./geometry.js";
import { isTruncated, type RecordList, type Row } from "./lists.js";
import { sourceCells } from "./provenance.js";

export interface ExportPage {
  readonly rows: readonly Row[];
  readonly reply: Fields;
  /** Of this page and all before it. */
  readonly sources: readonly Source[];
  /** Its rows, if it has any, end the export. */
  readonly isLast: boolean;
}

export type Chunk = string | Uint8Array;

/** Writes one export. */
export interface Writer {
  readonly head: string;
  /** In pieces that are each quick to make, so that other work can run between them. Some may be empty. */
  page(page: ExportPage): Iterable<Chunk>;
  /** Ends a failed export with text that no parser of the format accepts. */
  failure(message: string): string;
}

export const FORMATS = {
  csv: { mediaType: "text/csv", isText: true, writer: csvWriter },
  ndjson: { mediaType: "application/x-ndjson", isText: true, writer: ndjsonWriter },
  geojson: { mediaType: "application/geo+json", isText: true, writer: geojsonWriter },
  parquet: { mediaType: "application/vnd.apache.parquet", isText: false, writer: parquetWriter },
} as const;

export type Format = keyof typeof FORMATS;

const failureLine = (message: string): string => `EXPORT INCOMPLETE: ${message.replace(/["\r\n]/g, " ")}\n`;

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
    *page(page) {
      const shared = Object.values(context(page)).map(csvCell).join(",");
      const [ending, lastEnding] = [false, true].map((isLast) => `${shared},${isLast}\r\n`);
      for (const [index, row] of page.rows.entries()) {
        let line = "";
        for (const { cell } of columns) line += `${csvCell(cell(row))},`;
        yield line + (completes(list, page, index) ? lastEnding : ending);
      }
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
    *page(page) {
      const shared = JSON.stringify(context(page)).slice(1, -1);
      for (const [index, row] of page.rows.entries()) {
        const { key, record } = row;
        const members = [
          outer.length > 0 && JSON.stringify(cellsOf(outer, row)).slice(1, -1),
          key !== undefined && `"key":${JSON.stringify(key)}`,
          encodeMessage(list.record, record).slice(1, -1),
          shared,
        ];
        yield `{${members.filter(Boolean).join(",")},"_last":${completes(list, page, index)}}\n`;
      }
    },
    failure: failureLine,
  };
}

function geojsonWriter(list: RecordList): Writer {
  const place = placeOf(list.record);
  if (!place) throw invalid(`${list.name} have no place, so they have no GeoJSON form. Use csv or ndjson.`);
  // Where the geometry may be a shape, the point stays among the properties.
  const inGeometry = place.shapeColumn ? [place.shapeColumn] : place.pointColumns;
  const columns = columnsOf(list).filter(({ name }) => !inGeometry.includes(name));
  const enclosing = enclosingColumns(list);
  let count = 0;

  const feature = (row: Row): string => {
    const properties: Record<string, Cell | null> = {};
    for (const { name, cell } of columns) properties[name] = cell(row) ?? null;
    const id = (properties.id ?? null) === null ? "" : `"id":${JSON.stringify(properties.id)},`;
    const geometry = place.geometry(row.record) ?? "null";
    return `{"type":"Feature",${id}"geometry":${geometry},"properties":${JSON.stringify(properties)}}`;
  };
  return {
    head: '{"type":"FeatureCollection","features":[',
    *page({ rows, reply, sources, isLast }) {
      for (const row of rows) yield `${count++ === 0 ? "" : ","}\n${feature(row)}`;
      if (!isLast) return;
      const encoded = sources.map((source) => encodeMessage(SourceSchema, source));
      yield `\n],"reply":${JSON.stringify(cellsOf(enclosing, reply))},"sources":[${encoded.join(",")}]}\n`;
    },
    failure: (message) => `\n${failureLine(message)}`,
  };
}

async function parquetWriter(list: RecordList): Promise<Writer> {
  const { parquetPages } = await import("./parquet.js");
  // Readers start from the footer, which only a whole export gets.
  return { head: "", page: parquetPages(list), failure: (message) => `\n${failureLine(message)}` };
}
