import { HOUR_MS, isoSecond, SECOND_MS } from "../../base/time.js";
import type { ReadOptions } from "../../feeds/feeds.js";
import { SHORTEST_WINDOW_MS, type TimeWindow, type WindowRecords, windowAt } from "../../models/time-windows.js";
import type { Reading, RequestContext } from "../../request/context.js";
import type { Period } from "../../store/history.js";
import type { Provider } from "../../upstream/provider.js";

export interface Windows<Value> {
  provider: Provider;
  /** The length that the services ask for, so that the fetches are shared. */
  windowMs: number;
  read(window: TimeWindow, options: ReadOptions): Promise<Reading<Value>>;
}

/** The windows that hold a period, newest first. It stops at one that cannot be read, which the context reports. */
export async function readWindows<Value extends WindowRecords<unknown>>(
  context: RequestContext,
  period: Period,
  { provider, windowMs, read }: Windows<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  let spanMs = windowMs;
  let maxAgeMs: number | undefined;
  for (let atMs = Math.min(period.endMs, context.nowMs); atMs >= period.startMs; ) {
    const window = windowAt(atMs, spanMs, context.nowMs);
    const { value } = await read(window, maxAgeMs === undefined ? {} : { maxAgeMs });
    if (!value) break;
    const lengthMs = window.endMs - window.startMs;
    if (value.capped && lengthMs > SHORTEST_WINDOW_MS) {
      spanMs = lengthMs / 2;
      continue;
    }
    if (value.capped)
      context.report(provider, { partial: `its row limit cut the records from ${isoSecond(window.startMs)}` });
    values.push(value);
    // A record that left this window may be in the next, but only in a copy fetched since.
    const sinceLossMs = Math.max(context.nowMs - (value.lostAtMs ?? Number.NEGATIVE_INFINITY), 0);
    maxAgeMs = sinceLossMs < HOUR_MS ? sinceLossMs + SECOND_MS : undefined;
    atMs = window.startMs - 1;
  }
  return values;
}

/** A record whose time was revised can be in two windows. The newer window's copy is the fresher. */
export function distinctRecords<Item extends { id: string }>(windows: readonly WindowRecords<Item>[]): Item[] {
  return [...new Map(windows.toReversed().flatMap(({ records }) => records.map((item) => [item.id, item]))).values()];
}
