import { type Options, type Parser, parse } from "csv-parse";
import { Slice } from "../base/slices.js";
import { Failure } from "../upstream/failure.js";

// The parser works through a whole chunk at once, so small chunks keep each stretch of work short.
const CHUNK_BYTES = 1024;

type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/**
 * Streams a CSV body as rows keyed by column name. A header without the `required` columns fails the fetch.
 * A row of the wrong width comes as null, so that it is dropped and counted like any other bad record.
 */
export async function* csvRows(
  chunks: Chunks,
  required: readonly string[],
  options: Pick<Options, "delimiter" | "quote" | "comment"> = {},
): AsyncIterable<Record<string, string> | null> {
  const parser = parse({ bom: true, relax_column_count: true, relax_quotes: true, skip_empty_lines: true, ...options });
  let header: string[] | undefined;
  for await (const batch of inSlices(chunks, parser)) {
    for (const cells of batch) {
      if (header) {
        yield cells.length === header.length ? rowOf(header, cells) : null;
        continue;
      }
      header = cells.map((name) => name.trim());
      const missing = required.find((name) => !header?.includes(name));
      if (missing) throw new Failure("unreadable", `answered without the CSV column "${missing}"`);
    }
  }
  if (!header) throw new Failure("unreadable", "answered with an empty body");
}

function rowOf(header: string[], cells: string[]): Record<string, string> {
  const row: Record<string, string> = {};
  for (const [index, name] of header.entries()) row[name] = cells[index] ?? "";
  return row;
}

/** Feeds the parser by hand. A pipe would buffer many chunks, and then parse them all with no pause. */
async function* inSlices(chunks: Chunks, parser: Parser): AsyncIterable<string[][]> {
  const slice = new Slice();
  parser.on("error", () => undefined);
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += CHUNK_BYTES) {
      parser.write(chunk.subarray(at, at + CHUNK_BYTES));
      if (parser.errored) throw parser.errored;
      const batch: string[][] = [];
      for (let cells = parser.read(); cells; cells = parser.read()) batch.push(cells);
      yield batch;
      if (slice.spent()) await slice.next();
    }
  }
  yield await parser.end().toArray();
}
