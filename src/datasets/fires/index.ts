import type { FireDetection } from "../../../gen/worldmon/wildfire/v1/wildfire_pb.js";
import { ApiError } from "../../base/errors.js";
import { DAY_MS, isoDate, MINUTE_MS } from "../../base/time.js";
import type { Box } from "../../geo/box.js";
import { firmsKey, nasaFirms } from "../../providers/nasa-firms/index.js";
import { type CountryFilter, countriesOf } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { type Page, pageOf } from "../../request/pages.js";
import { type Range, type RangeRequest, rangeOf } from "../../request/range.js";
import { detectionOf, toDetection } from "./detections.js";
import { ARCHIVE_STARTS_AT_MS, filesStartAtMs, newestMsOf, oldestMsOf, periodAt, readFiles } from "./periods.js";
import { comparePositions, type FireMatch, type FirePosition, searchFires } from "./search.js";

const MAX_LOOKUPS_PER_PAGE = 2;
/** Enough to make a page's own cost small, and few enough to take about a millisecond. */
const EXPORT_PAGE_SIZE = 500;

/** The position just before the first detection in the minute of `timeMs`. */
const positionBefore = (timeMs: number): FirePosition => ({ minute: Math.floor(timeMs / MINUTE_MS), spot: -1 });

/** Notes the parts of the range that are not covered. Throws if all of it needs a key and none is set. */
async function checkCoverage(context: RequestContext, { startMs, endMs }: Range, hasKey: boolean): Promise<void> {
  const filesStartMs = filesStartAtMs("7d", context.nowMs);
  if (startMs > context.nowMs) context.note(nasaFirms, "The range lies in the future");
  if (startMs < ARCHIVE_STARTS_AT_MS) context.note(nasaFirms, `Its archive starts on ${isoDate(ARCHIVE_STARTS_AT_MS)}`);
  if (hasKey || startMs >= filesStartMs) return;
  const needsKey = `days before ${isoDate(filesStartMs)} need ${firmsKey.name}`;
  context.note(nasaFirms, `Detections of ${needsKey}`);
  if (endMs >= filesStartMs) return;
  const readings = await readFiles(context, "24h");
  const isInFiles = readings.some(({ value }) => oldestMsOf(value) <= endMs && newestMsOf(value) >= startMs);
  if (!isInFiles) throw new ApiError("not_configured", `${nasaFirms.id}: ${needsKey}.`);
}

export interface FireQuery extends RangeRequest, CountryFilter {
  box?: Box | undefined;
  minConfidence?: number;
}

export async function pageFires(
  context: RequestContext,
  query: FireQuery,
  hasKey: boolean,
): Promise<Page<FireDetection>> {
  const { cursor, isExport } = context.paging;
  const size = isExport ? EXPORT_PAGE_SIZE : context.paging.size;
  // The default start moves with the clock, so later pages take the first page's start from the cursor.
  const range = { ...rangeOf(query, context.nowMs, DAY_MS), ...(cursor && { startMs: Number(cursor.state) }) };
  await checkCoverage(context, range, hasKey);
  const startMs = Math.max(range.startMs, ARCHIVE_STARTS_AT_MS);
  const filters = { box: query.box, countries: countriesOf(query), minConfidence: query.minConfidence ?? 0 };
  const resumed = cursor && { minute: -Number(cursor.after[0]), spot: Number(cursor.after[1]) };
  let after = positionBefore(range.endMs);
  if (resumed && comparePositions(resumed, after) > 0) after = resumed;
  const found: FireMatch[] = [];
  const endAt = (next?: FirePosition): Page<FireDetection> => {
    const nextCursor = next && { after: [-next.minute, String(next.spot)] as const, state: range.startMs };
    return pageOf(context, found.slice(0, size).map(isExport ? toDetection : detectionOf), nextCursor);
  };

  for (let periods = 0, lookups = 0; periods === 0 || after.minute * MINUTE_MS >= startMs; periods++) {
    const period = periodAt(context, after.minute * MINUTE_MS, startMs, hasKey);
    if (period.isLookup && lookups++ === MAX_LOOKUPS_PER_PAGE) return endAt(after);
    const readings = await period.read();
    const tables = readings.flatMap(({ value }) => value ?? []);
    if (tables.length === 0 && readings.length > 0) {
      // Skipping the period would lose its detections, so the next page asks for it again.
      if (periods === 0) throw context.toUnavailableError();
      return endAt(after);
    }
    const oldestMinute = Math.ceil(Math.max(startMs, period.startMs) / MINUTE_MS);
    const { matches, stoppedAt } = searchFires(tables, { ...filters, after, oldestMinute }, size + 1 - found.length);
    found.push(...matches);
    if (found.length > size) return endAt(found[size - 1]);
    if (stoppedAt) return endAt(stoppedAt);
    after = positionBefore(period.startMs - 1);
  }
  return endAt();
}
