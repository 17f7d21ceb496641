// Pages of the happenings in the GDELT archive.

import { comparePositions, newestFirst, type Position, sortedBy } from "../base/order.js";
import { Slice } from "../base/slices.js";
import { DAY_MS, isoSecond } from "../base/time.js";
import { type EventFile, mayHold, type Selection, selectReports } from "../models/gdelt/event-file.js";
import { byDay, type Happening, happeningsOf } from "../models/gdelt/happenings.js";
import { LIST, type Report } from "../models/gdelt/reports.js";
import { BLOCK_MS, FILE_MS, KEPT_MS } from "../providers/gdelt/events.js";
import { gdelt } from "../providers/gdelt/provider.js";
import type { RequestContext } from "../request/context.js";
import { type Page, pageOf } from "../request/pages.js";
import { overlaps, type Range, type RangeRequest, rangeOf } from "../request/range.js";
import type { Archive } from "./gdelt-archive.js";

export interface HappeningQuery extends Selection, RangeRequest {
  /** Tests a happening's first report. */
  keep?(report: Report): boolean;
  /** Default: the request's page size. */
  size?: number;
}

/** Unpacking is what costs: a file's index is searched first, and a file that it rules out does not count. */
const MAX_FILES_PER_PAGE = 288;

const positionOf = ({ atMs, id }: Happening): Position => newestFirst(atMs, id);

function reportMissing(context: RequestContext, archive: Archive, query: HappeningQuery, range: Range): void {
  if (range.endMs < archive.fromMs || (query.start !== undefined && range.startMs <= archive.fromMs - FILE_MS)) {
    context.report(gdelt, { partial: `Nothing from before ${isoSecond(archive.fromMs)} is held` });
  }
  const gaps = archive.gaps.filter((startMs) => overlaps(range, startMs, startMs + BLOCK_MS - 1));
  if (gaps.length > 0) {
    const span = `${isoSecond(Math.min(...gaps))} and ${isoSecond(Math.max(...gaps) + BLOCK_MS)}`;
    context.report(gdelt, { partial: `Files between ${span} are still to be fetched` });
  }
  const ungraded = archive.files.find(({ isGraded, stampMs }) => !isGraded && overlaps(range, stampMs, stampMs));
  if (!ungraded || query.list === LIST.iran) return;
  const stored = `Files up to ${isoSecond(ungraded.stampMs)} were stored by a release that kept`;
  if (query.list === LIST.unrest) context.report(gdelt, { partial: `${stored} no unrest` });
  else context.note(gdelt, `${stored} only the leads of articles, so they give fewer events`);
}

/** Lets other requests run between files, as a day's can take a while to unpack. */
async function unpack(files: readonly EventFile[], selection: Selection, slice: Slice): Promise<void> {
  for (const file of files) {
    selectReports(file, selection);
    if (slice.spent()) await slice.next();
  }
}

/** Pages happenings, newest first and then by id. A happening's time is that of the file of its first report. */
export async function pageHappenings<Item>(
  context: RequestContext,
  archive: Archive,
  query: HappeningQuery,
  toRecord: (happening: Happening) => Item,
): Promise<Page<Item>> {
  const range = rangeOf(query, archive.untilMs, KEPT_MS);
  reportMissing(context, archive, query, range);
  const after = context.paging.cursor?.after;
  const wanted = { ...range, endMs: Math.min(range.endMs, after ? -after[0] : range.endMs) };
  const items: Item[] = [];
  let last: Position | undefined;
  let filesLeft = MAX_FILES_PER_PAGE;
  const slice = new Slice();
  for (const [dayMs, ofDay] of byDay(archive.files)) {
    if (!overlaps(wanted, dayMs, dayMs + DAY_MS - 1)) continue;
    const files = ofDay.filter((file) => mayHold(file, query));
    filesLeft -= files.length;
    // The empty id sorts first, so the next page starts with this day.
    if (filesLeft < 0) return pageOf(context, items, { after: newestFirst(dayMs + DAY_MS - 1, "") });
    await unpack(files, query, slice);
    const inRange = happeningsOf(files, query).filter(({ atMs }) => overlaps(wanted, atMs, atMs));
    for (const happening of sortedBy(inRange, positionOf)) {
      const position = positionOf(happening);
      if ((after && comparePositions(position, after) <= 0) || query.keep?.(happening.report) === false) continue;
      if (last && items.length === (query.size ?? context.paging.size)) return pageOf(context, items, { after: last });
      items.push(toRecord(happening));
      last = position;
    }
  }
  return pageOf(context, items);
}
