import type { Site } from "../../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { ApiError, invalid, quoted } from "../../../base/errors.js";
import { Slice } from "../../../base/slices.js";
import { KEY_LIMITS, tooManyVertices } from "../limits.js";
import { siteKey, verticesOf } from "../sites.js";
import { readCsv } from "./csv.js";
import { readFeatures } from "./geojson.js";
import { doubtAbout, isTotalOf, siteOf } from "./site.js";
import { type SiteFile, textOf } from "./text.js";

/** Finding the nearest names to an unknown place is slow, so reading stops here. */
const MAX_PROBLEMS = 50;
const MAX_WARNINGS = 20;
const STARTS_AS_JSON = /^\s*(?:\{|\[\s*[[{\]])/;

export interface ReadSites {
  sites: Site[];
  problems: { row: number; message: string }[];
  truncated: boolean;
  warnings: string[];
}

/** A fault of the whole file is a 400. That of a row is one of `problems`. */
export async function readSites(file: SiteFile): Promise<ReadSites> {
  const text = textOf(file);
  const { rows, rowWord, unusedHeadings, decimalMark } = await (STARTS_AS_JSON.test(text) ? readFeatures : readCsv)(
    text,
  );
  if (rows.length === 0) throw invalid("The file has no sites.");
  const sites: Site[] = [];
  const problems: ReadSites["problems"] = [];
  const doubts: string[] = [];
  const firstRows = new Map<string, number>();
  const slice = new Slice();
  let vertices = 0;
  for (const row of rows) {
    const name = row.cells.name ? ` (${quoted(row.cells.name)})` : "";
    const label = `${rowWord} ${row.number}${name}`;
    try {
      const site = await siteOf(row, decimalMark);
      if (row === rows.at(-1) && isTotalOf(sites, site)) throw invalid("It is the sum of the rows above. Remove it.");
      const key = siteKey(site);
      const first = firstRows.get(key);
      const doubt = first ? `It repeats ${rowWord.toLowerCase()} ${first}.` : doubtAbout(site, row);
      if (doubt) doubts.push(`${label}: ${doubt}`);
      firstRows.set(key, first ?? row.number);
      sites.push(site);
      vertices += verticesOf(site);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (problems.push({ row: row.number, message: `${label}: ${error.message}` }) === MAX_PROBLEMS) break;
    }
    if (vertices > KEY_LIMITS.vertices) throw invalid(tooManyVertices);
    if (slice.spent()) await slice.next();
  }
  const warnings = firstFew(doubts, "warnings about rows");
  const unused = firstFew(
    unusedHeadings.map((heading) => quoted(heading)),
    "headings",
  );
  if (unused.length > 0) warnings.push(`Not read, and not kept: ${unused.join(", ")}`);
  return { sites, problems, truncated: sites.length + problems.length < rows.length, warnings };
}

function firstFew(texts: readonly string[], others: string): string[] {
  const more = texts.length - MAX_WARNINGS;
  return more > 0 ? [...texts.slice(0, MAX_WARNINGS), `and ${more} more ${others}`] : [...texts];
}
