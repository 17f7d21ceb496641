import { comparePositions, indexAfter, type Position } from "../base/order.js";
import { DAY_MS, floorTo, HOUR_MS, isoSecond, SECOND_MS } from "../base/time.js";
import type { ReadOptions } from "../feeds/feeds.js";
import { SHORTEST_WINDOW_MS, type TimeWindow, type WindowRecords, windowAt } from "../models/time-windows.js";
import type { Provider } from "../upstream/provider.js";
import type { Reading, RequestContext } from "./context.js";
import { MAX_RECORDS_SCANNED, type Page, pageOf } from "./pages.js";
import type { Range } from "./range.js";
import { DistinctRecords } from "./revisions.js";

export interface Timeline<Item> {
  provider: Provider;
  range: Range;
  /** A window length that suits how dense the records are. It grows by itself where they prove sparse. */
  windowMs: number;
  read(window: TimeWindow, options: ReadOptions): Promise<Reading<WindowRecords<Item>>>;
  /** From `newestFirst`. */
  positionOf(record: Item): Position;
  keep(record: Item): boolean;
}

const MAX_FETCHES = 8;
const MAX_WINDOWS = 64;
const SPARSE_BELOW = 100;
const LONGEST_WINDOW_MS = 4096 * DAY_MS;

/** Pages events from the cursor backwards, reading only as many windows as the page needs. */
export async function pageTimeline<Item>(context: RequestContext, timeline: Timeline<Item>): Promise<Page<Item>> {
  const { range, positionOf, keep } = timeline;
  const { size, cursor } = context.paging;
  // The empty id sorts first, so this stands just before every record of that time.
  const before = (timeMs: number): Position => [-timeMs, ""];
  let after = before(Math.min(range.endMs, floorTo(context.nowMs, DAY_MS) + DAY_MS - 1));
  if (cursor && comparePositions(cursor.after, after) > 0) after = cursor.after;
  const [span, ...carriedIds] = String(cursor?.state ?? timeline.windowMs).split(" ");
  let spanMs = Number(span);
  const wasOnEarlierPage = (record: Item): boolean =>
    cursor !== undefined &&
    comparePositions(positionOf(record), cursor.after) <= 0 &&
    -positionOf(record)[0] <= range.endMs &&
    keep(record);
  const distinct = new DistinctRecords(positionOf, carriedIds, wasOnEarlierPage);
  const { items } = distinct;
  const pageUpTo = (last: Position): Page<Item> => {
    const { ids, isCut } = distinct.idsToCarry(last);
    if (isCut)
      context.note(timeline.provider, "Many records were revised, and later pages may repeat some of their ids");
    return pageOf(context, items, { after: last, state: [spanMs, ...ids].join(" ") });
  };
  let maxAgeMs: number | undefined;
  const seen = { windows: 0, fetches: 0, served: 0, failures: 0, records: 0 };

  for (let atMs = -after[0]; atMs >= range.startMs; atMs = -after[0]) {
    if (seen.fetches === MAX_FETCHES || seen.windows++ === MAX_WINDOWS || seen.records >= MAX_RECORDS_SCANNED) break;
    const window = windowAt(atMs, spanMs, context.nowMs);
    // Once the provider has failed, it is not asked again for this page.
    const {
      value,
      cached,
      failure,
      fetchedAtMs = 0,
    } = await timeline.read(window, { cacheOnly: seen.failures > 0, maxAgeMs });
    if (!cached) seen.fetches++;
    if (failure) seen.failures++;
    if (!value) {
      // In the middle of a walk, stepping over a window would lose its records. Before the first record, it lets the
      // older windows that we hold be served, and `sources` names the gap.
      if (cursor || seen.served > 0) break;
      after = before(window.startMs - 1);
      continue;
    }
    const lengthMs = window.endMs - window.startMs;
    if (value.capped && lengthMs > SHORTEST_WINDOW_MS) {
      spanMs = lengthMs / 2;
      continue;
    }
    if (value.capped)
      context.report(timeline.provider, { partial: `its row limit cut the records from ${isoSecond(window.startMs)}` });
    seen.served++;
    distinct.enter(value, fetchedAtMs, after);
    // A record that left this window may be in the next, but only in a copy fetched since.
    const sinceLossMs = Math.max(context.nowMs - (value.lostAtMs ?? Number.NEGATIVE_INFINITY), 0);
    maxAgeMs = sinceLossMs < HOUR_MS ? sinceLossMs + SECOND_MS : undefined;
    const end = indexAfter(value.records, positionOf, before(range.startMs - 1));
    for (let index = indexAfter(value.records, positionOf, after); index < end; index++) {
      const record = value.records[index] as Item;
      seen.records++;
      if (!keep(record) || distinct.isRepeat(record)) continue;
      if (items.length === size) return pageUpTo(positionOf(items[size - 1] as Item));
      items.push(record);
    }
    if (end < value.records.length) return pageOf(context, items);
    after = before(window.startMs - 1);
    const isSparse = value.records.length < SPARSE_BELOW && window.endMs <= context.nowMs;
    const restMs = window.startMs - range.startMs;
    if (isSparse && restMs > spanMs * MAX_FETCHES) spanMs = Math.min(spanMs * 4, LONGEST_WINDOW_MS);
  }
  if (seen.served === 0 && seen.failures > 0) throw context.toUnavailableError();
  return -after[0] >= range.startMs ? pageUpTo(after) : pageOf(context, items);
}
