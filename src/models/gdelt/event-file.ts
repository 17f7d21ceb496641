import { deflateRawSync, inflateRawSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import { deepFreeze } from "../../feeds/snapshot.js";
import { type Box, boxHolds } from "../../geo/box.js";
import { boxTouchesCountry } from "../../geo/country-box.js";
import { type CountryFilter, countriesOf } from "../../reference/country-filter.js";
import { graded } from "./grading.js";
import { isLikely, LIST, type Report, type Tallies, type Tally } from "./reports.js";

/** What is kept of one 15-minute file. It can be searched and summed without unpacking its text. */
export interface EventFile {
  stampMs: number;
  /** For each report: its lists and COUNTRY_ONLY, country, and latitude and longitude in millionths of a degree. */
  index: Int32Array;
  /** The reports, as deflated JSON. */
  text: Uint8Array;
  /** For each country: its code, and its articles in all, on armed violence and on protest. */
  tallies: Uint16Array;
  /**
   * Unset in format 1. Such a file has only the reports of articles' leads and none of unrest, and its tallies count
   * reports however unlikely. Its reports are graded when it is unpacked.
   */
  isGraded?: true;
  read: number;
  dropped: number;
}

export interface Selection extends CountryFilter {
  list: number;
  likelyOnly?: boolean;
  box?: Box | undefined;
}

const STRIDE = 4;
/** A flag stored with the LIST bits: the report is located only to a country. */
const COUNTRY_ONLY = 1 << 16;
const MICRODEGREES = 1e6;

const codeOf = (alpha2: string): number => (alpha2 ? (alpha2.charCodeAt(0) << 8) | alpha2.charCodeAt(1) : 0);
const alpha2Of = (code: number): string => String.fromCharCode(code >> 8, code & 0xff);

export function packEventFile(
  stampMs: number,
  reports: readonly Report[],
  counts: Tallies,
): Omit<EventFile, "read" | "dropped"> {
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
    isGraded: true,
    index: Int32Array.from(index),
    // Copied, as zlib's result is a view that would keep its whole working buffer alive.
    text: new Uint8Array(deflateRawSync(JSON.stringify(reports))),
    tallies: Uint16Array.from(tallies),
  };
}

const unpacked = new LRUCache<EventFile, readonly Report[]>({
  max: 128,
  memoMethod({ text, isGraded }) {
    const reports = JSON.parse(inflateRawSync(text).toString()) as Report[];
    return deepFreeze(isGraded ? reports : graded(reports));
  },
});

/** The positions of the reports that the index does not rule out. */
function candidatesOf({ index, isGraded }: EventFile, selection: Selection): number[] {
  const { list, likelyOnly, box } = selection;
  const codes = new Set(countriesOf(selection).map(codeOf));
  const bits = list | (likelyOnly && isGraded ? LIST.likely : 0);
  const positions: number[] = [];
  for (let at = 0; at < index.length; at += STRIDE) {
    if (((index[at] as number) & bits) !== bits || (codes.size > 0 && !codes.has(index[at + 1] as number))) continue;
    const isInBox =
      !box ||
      boxHolds(box, (index[at + 2] as number) / MICRODEGREES, (index[at + 3] as number) / MICRODEGREES) ||
      ((index[at] as number) & COUNTRY_ONLY && boxTouchesCountry(box, alpha2Of(index[at + 1] as number)));
    if (isInBox) positions.push(at / STRIDE);
  }
  return positions;
}

/** Whether the selection needs the file to be unpacked. */
export const mayHold = (file: EventFile, selection: Selection): boolean => candidatesOf(file, selection).length > 0;

/** The file's matching reports, by id. */
export function selectReports(file: EventFile, selection: Selection): Report[] {
  return candidatesOf(file, selection)
    .map((position) => unpacked.memo(file)[position] as Report)
    .filter((report) => !selection.likelyOnly || isLikely(report));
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
