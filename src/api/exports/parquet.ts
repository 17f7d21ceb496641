import type { DescField } from "@bufbuild/protobuf";
import { ByteWriter, type ColumnSource, geojsonToWkb, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import { SourceSchema } from "../../../gen/worldmon/core/v1/types_pb.js";
import { isTime, type ScalarKind, scalarKindOf } from "../fields.js";
import { encodeMessage } from "../json/wire.js";
import { type Cell, cellsOf, columnsOf, enclosingColumns } from "./columns.js";
import type { Chunk, ExportPage } from "./formats.js";
import { placeOf } from "./geometry.js";
import { isTruncated, type RecordList, type Row } from "./lists.js";

/** A row group is held until it is written, so it ends at whichever of these comes first. */
const ROW_GROUP = { rows: 5000, bytes: 2 ** 21 };
const GEOMETRY = "geometry";

type ColumnType = Omit<SchemaElement, "name">;

const TYPES: Record<ScalarKind | "time", ColumnType> = {
  string: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
  bool: { type: "BOOLEAN" },
  double: { type: "DOUBLE" },
  int32: { type: "INT32" },
  int64: { type: "INT64" },
  time: {
    type: "INT64",
    converted_type: "TIMESTAMP_MILLIS",
    logical_type: { type: "TIMESTAMP", isAdjustedToUTC: true, unit: "MILLIS" },
  },
};

type Value = Cell | bigint | Uint8Array;

interface ParquetColumn {
  readonly element: SchemaElement;
  value(row: Row): Value;
  /** Of the row group under way. */
  readonly values: (Value | null)[];
}

/** Writes the pages of one export. The last brings the footer. */
export function parquetPages(list: RecordList): (page: ExportPage) => Iterable<Chunk> {
  const columns = parquetColumns(list);
  const output = new ByteWriter();
  const schema = [{ name: "root", num_children: columns.length }, ...columns.map(({ element }) => element)];
  const file = new ParquetWriter({ writer: output, schema, statisticsTruncateLength: 64, createdBy: "worldmon" });
  const written = (): Uint8Array => {
    const bytes = output.getBytes().slice();
    output.index = 0;
    return bytes;
  };
  let held = { rows: 0, bytes: 0 };

  function* endRowGroup(): Iterable<Chunk> {
    // The library writes a group in one go. To let other work in, each column goes as its own, and they are then joined.
    for (const { element, values } of columns) {
      const statistics = element.name !== GEOMETRY;
      const column: ColumnSource = { name: element.name, data: values.splice(0), offsetIndex: false, statistics };
      void file.write({ columnData: [column], rowGroupSize: held.rows });
      yield "";
    }
    const parts = file.row_groups.splice(-columns.length);
    file.row_groups.push({
      columns: parts.flatMap((part) => part.columns),
      num_rows: BigInt(held.rows),
      total_byte_size: parts.reduce((total, part) => total + part.total_byte_size, 0n),
    });
    held = { rows: 0, bytes: 0 };
    yield written();
  }

  return function* (page) {
    for (const row of page.rows) {
      for (const column of columns) {
        const value = column.value(row);
        column.values.push(value ?? null);
        if (typeof value === "string" || typeof value === "object") held.bytes += value.length;
      }
      if (++held.rows === ROW_GROUP.rows || held.bytes >= ROW_GROUP.bytes) yield* endRowGroup();
      else yield "";
    }
    if (!page.isLast) return;
    if (held.rows > 0) yield* endRowGroup();
    file.num_rows = file.row_groups.reduce((total, group) => total + group.num_rows, 0n);
    file.kvMetadata = metadataOf(list, page);
    void file.finish();
    yield written();
  };
}

function parquetColumns(list: RecordList): ParquetColumn[] {
  const place = placeOf(list.record);
  const column = (name: string, type: ColumnType, value: ParquetColumn["value"]): ParquetColumn => ({
    element: { name, repetition_type: "OPTIONAL", ...type },
    value,
    values: [],
  });
  const columns = columnsOf(list)
    .filter(({ name }) => name !== place?.shapeColumn)
    .map(({ name, field, value }) => {
      const type = typeOf(field);
      return column(name, type, type.type === "INT64" ? (row) => bigIntOf(value(row)) : value);
    });
  if (!place) return columns;
  const wkb = ({ record }: Row): Value => {
    const text = place.geometry(record);
    // The library's array is a view of a much larger buffer.
    return text && geojsonToWkb(JSON.parse(text)).slice();
  };
  return [...columns, column(GEOMETRY, { type: "BYTE_ARRAY" }, wkb)];
}

const bigIntOf = (cell: Cell): bigint | undefined => (cell === undefined ? undefined : BigInt(cell));

/** Keys, enums and the JSON of inner lists are text. */
function typeOf(field: DescField | undefined): ColumnType {
  if (field?.fieldKind !== "scalar") return TYPES.string;
  return TYPES[isTime(field) ? "time" : scalarKindOf(field)];
}

function metadataOf(list: RecordList, { reply, sources }: ExportPage): { key: string; value: string }[] {
  const provenance = {
    truncated: isTruncated(list, reply),
    reply: cellsOf(enclosingColumns(list), reply),
    sources: sources.map((source): unknown => JSON.parse(encodeMessage(SourceSchema, source))),
  };
  // With no `crs`, GeoParquet means longitude and latitude on WGS 84. An empty list of types allows any.
  const geo = {
    version: "1.1.0",
    primary_column: GEOMETRY,
    columns: { [GEOMETRY]: { encoding: "WKB", geometry_types: [] } },
  };
  // pandas puts the second into the frame's `attrs`.
  const entries = { worldmon: provenance, PANDAS_ATTRS: provenance, ...(placeOf(list.record) && { geo }) };
  return Object.entries(entries).map(([key, value]) => ({ key, value: JSON.stringify(value) }));
}
