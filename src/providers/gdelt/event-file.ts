import { deflateRawSync, inflateRawSync } from "node:zlib";
import { Unzip, UnzipInflate } from "fflate";
import { LRUCache } from "lru-cache";
import { Slice } from "../../base/slices.js";
import { deepFreeze } from "../../feeds/snapshot.js";
import { type Box, boxHolds } from "../../geo/box.js";
import { boxTouchesCountry } from "../../geo/country-box.js";
import { Failure } from "../../upstream/failure.js";
import { type Report, reportsOf, Tallies, type Tally } from "./reports.js";
import { type Row, readRow } from "./rows.js";

/** What is kept of one 15-minute file. It can be searched and summed without unpacking its text. */
export interface EventFile {
  stampMs: number;
  /** For each report: its lists and COUNTRY_ONLY, country, and latitude and longitude in millionths of a degree. */
  index: Int32Array;
  /** The reports, as deflated JSON. */
  text: Uint8Array;
  /** For each country: its code, and its articles in all, on armed violence and on protest. */
  tallies: Uint16Array;
  read: number;
  dropped: number;
}

export interface Selection {
  list: number;
  /** Alpha-2; empty for all. */
  country?: string;
  box?: Box | undefined;
}

const STRIDE = 4;
/** A bit beside those of LIST: the report is placed no more finely than its country. */
const COUNTRY_ONLY = 1 << 16;
const MICRODEGREES = 1e6;
const MAX_UNZIPPED_BYTES = 32 * 2 ** 20;
const ZIP_CHUNK_BYTES = 16 * 2 ** 10;

const codeOf = (alpha2: string): number => (alpha2 ? (alpha2.charCodeAt(0) << 8) | alpha2.charCodeAt(1) : 0);
const alpha2Of = (code: number): string => String.fromCharCode(code >> 8, code & 0xff);

export async function readEventFile(stampMs: number, zip: Buffer): Promise<EventFile> {
  const rows: Row[] = [];
  const counts = new Tallies();
  let [read, dropped] = [0, 0];
  const slice = new Slice();
  for (const line of linesOf(await unzipped(zip))) {
    const row = readRow(line);
    if (row) {
      read++;
      counts.add(row);
      if (row.meaning) rows.push(row);
    } else if (line.trim()) dropped++;
    if (slice.spent()) await slice.next();
  }
  if (dropped > read) throw new Failure("unreadable", `${dropped} of ${dropped + read} rows were unreadable`);
  const reports = reportsOf(rows);
  const index = reports.flatMap(({ lists, level, country, latitude, longitude }) => [
    lists | (level === "country" ? COUNTRY_ONLY : 0),
    codeOf(country),
    Math.round(latitude * MICRODEGREES),
    Math.round(longitude * MICRODEGREES),
  ]);
  const tallies = [...counts.byCountry].flatMap(([country, { all, armed, protest }]) => [
    codeOf(country),
    all,
    armed,
    protest,
  ]);
  return {
    stampMs,
    index: Int32Array.from(index),
    // Copied, as zlib's result is a view that would keep its whole working buffer alive.
    text: new Uint8Array(deflateRawSync(JSON.stringify(reports))),
    tallies: Uint16Array.from(tallies),
    read,
    dropped,
  };
}

/** One at a time, so that most of a file is garbage before the collector has to move it. */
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

const unpacked = new LRUCache<EventFile, readonly Report[]>({
  max: 128,
  memoMethod: ({ text }) => deepFreeze(JSON.parse(inflateRawSync(text).toString()) as Report[]),
});

/** The file's matching reports, by id. */
export function selectReports(file: EventFile, { list, country, box }: Selection): Report[] {
  const { index } = file;
  const code = codeOf(country ?? "");
  const reports: Report[] = [];
  for (let at = 0; at < index.length; at += STRIDE) {
    if (!((index[at] as number) & list) || (code && index[at + 1] !== code)) continue;
    const isInBox =
      !box ||
      boxHolds(box, (index[at + 2] as number) / MICRODEGREES, (index[at + 3] as number) / MICRODEGREES) ||
      ((index[at] as number) & COUNTRY_ONLY && boxTouchesCountry(box, alpha2Of(index[at + 1] as number)));
    if (!isInBox) continue;
    reports.push(unpacked.memo(file)[at / STRIDE] as Report);
  }
  return reports;
}

/** By alpha-2 code. */
export function sumTallies(files: readonly EventFile[]): Map<string, Tally> {
  const sums = new Map<number, Tally>();
  for (const { tallies } of files) {
    for (let at = 0; at < tallies.length; at += STRIDE) {
      const code = tallies[at] as number;
      const sum = sums.get(code) ?? { all: 0, armed: 0, protest: 0 };
      sum.all += tallies[at + 1] as number;
      sum.armed += tallies[at + 2] as number;
      sum.protest += tallies[at + 3] as number;
      sums.set(code, sum);
    }
  }
  return new Map([...sums].map(([code, sum]) => [alpha2Of(code), sum]));
}
