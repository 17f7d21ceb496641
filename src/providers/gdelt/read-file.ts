import { Unzip, UnzipInflate } from "fflate";
import { Slice } from "../../base/slices.js";
import { type EventFile, packEventFile } from "../../models/gdelt/event-file.js";
import { graded } from "../../models/gdelt/grading.js";
import { isLikely, type Row, reportsOf, Tallies } from "../../models/gdelt/reports.js";
import { Failure } from "../../upstream/failure.js";
import { readRow } from "./rows.js";

const MAX_UNZIPPED_BYTES = 32 * 2 ** 20;
const ZIP_CHUNK_BYTES = 16 * 2 ** 10;

export async function readEventFile(stampMs: number, zip: Buffer): Promise<EventFile> {
  const rows: Row[] = [];
  const counts = new Tallies();
  let [read, dropped] = [0, 0];
  const slice = new Slice();
  for (const line of linesOf(await unzipped(zip))) {
    const row = readRow(line);
    if (row) {
      read++;
      counts.addRow(row);
      if (row.meaning) rows.push(row);
    } else if (line.trim()) dropped++;
    if (slice.spent()) await slice.next();
  }
  if (dropped > read) throw new Failure("unreadable", `${dropped} of ${dropped + read} rows were unreadable`);
  const { reports, leads } = reportsOf(rows);
  // What an article says after its lead is mostly background, so it is kept only when the headline bears it out.
  const kept = graded(reports).filter((report) => isLikely(report) || leads.has(report.id));
  for (const report of kept) counts.addReport(report);
  return { ...packEventFile(stampMs, kept, counts), read, dropped };
}

/** Yields one line at a time, so that most strings are short-lived and cheap to collect. */
function* linesOf(bytes: Buffer): Iterable<string> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf("\n", start) + 1 || bytes.length;
    yield bytes.toString("utf8", start, end);
    start = end;
  }
}

/** The archive holds one file. It is inflated in chunks, to let other requests run and to stop at the size limit. */
async function unzipped(zip: Buffer): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let [bytes, isComplete] = [0, false];
  const reader = new Unzip((file) => {
    file.ondata = (error, chunk, isLast) => {
      if (error) throw error;
      bytes += chunk.length;
      chunks.push(chunk);
      isComplete = isLast;
    };
    file.start();
  });
  reader.register(UnzipInflate);
  const slice = new Slice();
  for (let at = 0; at < zip.length; at += ZIP_CHUNK_BYTES) {
    reader.push(zip.subarray(at, at + ZIP_CHUNK_BYTES), at + ZIP_CHUNK_BYTES >= zip.length);
    if (bytes > MAX_UNZIPPED_BYTES)
      throw new Failure("unreadable", "answered with a zip file that unpacks to over 32 MiB");
    if (slice.spent()) await slice.next();
  }
  if (!isComplete) throw new Failure("unreadable", "answered with something other than a zip file");
  return Buffer.concat(chunks);
}
