import { parquetMetadata, parquetReadObjects } from "hyparquet";

/** A Parquet file's rows, its footer, and the footer's key-value entries, parsed. */
export async function readParquet(bytes) {
  const file = new Uint8Array(bytes).slice().buffer;
  const metadata = parquetMetadata(file);
  const entries = Object.fromEntries(metadata.key_value_metadata.map(({ key, value }) => [key, JSON.parse(value)]));
  return { rows: await parquetReadObjects({ file }), metadata, entries };
}
