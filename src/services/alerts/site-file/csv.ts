import { Readable } from "node:stream";
import { CsvError, type Options, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { invalid, quoted } from "../../../base/errors.js";
import { Slice } from "../../../base/slices.js";
import { fromSpreadsheetText } from "../../../base/spreadsheet.js";
import { MAX_SITES, tooManySites } from "../limits.js";
import { columnOf, columnsOf, type Field, type Row, rowOf, type Table, unusedHeadings } from "./columns.js";

/** A sheet of one column ties, and then a tab keeps `Paris, France` in one cell. */
const DELIMITERS = ["\t", ";", ",", "|"];
const LOCATING_FIELDS: readonly Field[] = ["lat", "lon", "position", "place", "geometry", "neLat"];
const HEADER_SEARCH = { rows: 50, characters: 65_536 };
/** Empty ones included. */
const MAX_ROWS = 100_000;
const MAX_COLUMNS = 1000;
const CHUNK_BYTES = 16_384;

const OPTIONS: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
  // The rest of a longer row becomes one cell.
  ignore_last_delimiters: MAX_COLUMNS,
};

interface Header {
  delimiter: string;
  number: number;
  headings: string[];
}

export async function readCsv(file: string): Promise<Table> {
  // A spreadsheet does not show this line, so it has no number.
  const [hint = "", stated] = /^"?sep=(.)"?[,;\t]*(?:\r\n?|\n)/i.exec(file) ?? [];
  const text = withoutEmptyEnd(file.slice(hint.length));
  const { delimiter, number: headerNumber, headings } = findHeader(text, stated ? [stated] : DELIMITERS);
  const columns = columnsOf(headings);
  const rows: Row[] = [];
  let number = 0;
  for await (const values of recordsOf(text, delimiter)) {
    if (++number > MAX_ROWS) throw invalid(`The sheet has over ${MAX_ROWS} rows, empty ones included.`);
    const isHeader = headings.every((heading, index) => heading === (values[index] ?? ""));
    if (number <= headerNumber || isHeader || values.every((value) => !value.trim())) continue;
    const row = { ...rowOf(number, columns, values.map(fromSpreadsheetText)), fault: faultOf(values, headings) };
    if (rows.push(row) > MAX_SITES) throw invalid(tooManySites);
  }
  const decimalMark = decimalMarkOf(rows) ?? (delimiter === ";" ? undefined : ".");
  return { rowWord: "Row", rows, unusedHeadings: unusedHeadings(headings, columns), decimalMark };
}

/** A formatted sheet can end in a million rows of separators. */
function withoutEmptyEnd(text: string): string {
  let end = text.length;
  while (end > 0 && ",;\t\r\n ".includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** The row and the delimiter that give the most known headings. */
function findHeader(text: string, delimiters: readonly string[]): Header {
  const start = text.slice(0, HEADER_SEARCH.characters);
  let best: Header | undefined;
  let most = 0;
  for (const delimiter of delimiters) {
    const records = parseAll(start, { ...OPTIONS, delimiter, to: HEADER_SEARCH.rows, skip_records_with_error: true });
    for (const [index, headings] of records.entries()) {
      const fields = new Set(headings.flatMap((heading, at) => columnOf(heading, at)?.field ?? []));
      if (fields.size <= most || !LOCATING_FIELDS.some((field) => fields.has(field))) continue;
      best = { delimiter, number: index + 1, headings };
      most = fields.size;
    }
  }
  if (best) return best;
  const first = quoted(start.trim().split(/[\r\n]/, 1)[0] ?? "");
  throw invalid(
    `No header was found in the first ${HEADER_SEARCH.rows} rows. It needs lat and lon, or place, or geometry, as in "name,lat,lon". The file starts with ${first}.`,
  );
}

async function* recordsOf(text: string, delimiter: string): AsyncGenerator<string[]> {
  const bytes = Buffer.from(text);
  async function* chunks(): AsyncGenerator<Buffer> {
    const slice = new Slice();
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      yield bytes.subarray(at, at + CHUNK_BYTES);
      if (slice.spent()) await slice.next();
    }
  }
  try {
    yield* Readable.from(chunks()).pipe(parse({ ...OPTIONS, delimiter }));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw invalid(`Row ${Number(error.records) + 1} has a quotation mark that does not close at the end of its cell.`);
  }
}

function faultOf(values: readonly string[], headings: readonly string[]): string | undefined {
  if (values.slice(headings.length).some(Boolean))
    return `It has ${values.length} cells, and the header has ${headings.length}. Put quotes round a cell that holds the separator, as a decimal comma may.`;
  return undefined;
}

function decimalMarkOf(rows: readonly Row[]): string | undefined {
  for (const { cells } of rows) {
    const mark = /\d([.,])\d/.exec(`${cells.lat} ${cells.lon}`)?.[1];
    if (mark) return mark;
  }
  return undefined;
}
