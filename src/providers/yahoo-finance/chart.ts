import { z } from "zod";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../../base/time.js";
import type { Loaded } from "../../feeds/feed.js";
import { maybeNumber, maybeText, readRecords } from "../../feeds/records.js";
import { type Bar, checkSeries } from "../../models/price-series.js";

export interface Chart {
  name: string;
  currency: string;
  price: number;
  quotedAtMs: number;
  /** The day of the price, counted as a bar's is. */
  day: number;
  previousClose: number | undefined;
  /** Of the latest session, so far. */
  volume: number | undefined;
  /** Oldest first, without those that are empty or cannot be right. Daily bars are one to a day. */
  bars: Bar[];
}

const cells = z.array(z.unknown()).default([]);
const Result = z.object({
  meta: z.object({
    currency: maybeText,
    longName: maybeText,
    shortName: maybeText,
    regularMarketPrice: maybeNumber,
    regularMarketTime: maybeNumber,
    regularMarketVolume: maybeNumber,
    previousClose: maybeNumber,
    chartPreviousClose: maybeNumber,
    gmtoffset: z.number(),
    range: maybeText,
    dataGranularity: maybeText,
  }),
  timestamp: cells,
  events: z.object({ splits: z.record(z.string(), z.unknown()).nullish() }).nullish(),
  indicators: z.object({ quote: z.array(z.object({ close: cells, volume: cells })) }).optional(),
});
export const ChartReply = z.object({ chart: z.object({ result: z.tuple([Result], z.unknown()) }) });

const RawBar = z.object({ time: z.int(), close: z.number().nullable(), volume: maybeNumber });
const RawSplit = z.object({ date: z.int(), numerator: z.number().positive(), denominator: z.number().positive() });
const LONGEST_CLOSURE_DAYS = 14;

/** Bars are 32-bit floats: 324.96 comes as 324.9599914550781. This finds the shortest decimal with the same bits. */
function shortestFloat32(value: number): number {
  const candidates = [6, 7, 8].map((digits) => Number(value.toPrecision(digits)));
  return candidates.find((candidate) => Math.fround(candidate) === value) ?? value;
}

/** Undefined for a symbol that is listed but has no price. */
export async function readChart(reply: z.infer<typeof ChartReply>): Promise<Loaded<Chart> | undefined> {
  const [{ meta, timestamp, events, indicators }] = reply.chart.result;
  const { regularMarketPrice, regularMarketTime: quotedAt, currency } = meta;
  if (!regularMarketPrice || !quotedAt) return undefined;
  const localDay = (ms: number): number => Math.floor((ms + meta.gmtoffset * SECOND_MS) / DAY_MS);
  const quotedAtMs = Math.trunc(quotedAt * SECOND_MS);
  const day = localDay(quotedAtMs);
  // The offset is today's. An hour of slack keeps bars from before a daylight-saving change on the right day.
  const dayOf = (seconds: number): number => localDay(seconds * SECOND_MS + HOUR_MS);
  const { close = [], volume = [] } = indicators?.quote[0] ?? {};
  const rows = timestamp.map((time, index) => ({ time, close: close[index], volume: volume[index] }));
  const {
    value: all,
    read,
    dropped,
  } = await readRecords(rows, RawBar, (bar) => ({
    day: Math.min(dayOf(bar.time), day),
    close: bar.close === null ? undefined : shortestFloat32(bar.close),
    volume: bar.volume,
  }));
  const splits = await readRecords(Object.values(events?.splits ?? {}), RawSplit, (split) => ({
    day: dayOf(split.date),
    ratio: split.numerator / split.denominator,
  }));
  const isDaily = meta.dataGranularity === "1d";
  // `chartPreviousClose` is the close before the window, so it is yesterday's only in a window of one day. When
  // yesterday's bar is empty the close is unknown: an earlier one would give the change of several days.
  const stated = meta.previousClose ?? (meta.range === "1d" ? meta.chartPreviousClose : undefined);
  const yesterday = isDaily ? all.findLast((bar) => bar.day < day && day - bar.day <= LONGEST_CLOSURE_DAYS) : undefined;
  const { price, previousClose, bars, note } = checkSeries({
    price: regularMarketPrice,
    day,
    currency,
    previousClose: stated,
    bars: all.filter((bar): bar is Bar => bar.close !== undefined),
    splits: splits.value,
  });
  if (price === undefined) return undefined;
  const barOn = (wanted: number | undefined): Bar | undefined => bars.findLast((bar) => bar.day === wanted);
  const value: Chart = {
    name: meta.longName || meta.shortName,
    currency,
    price,
    quotedAtMs,
    day,
    previousClose: stated === undefined ? barOn(yesterday?.day)?.close : previousClose,
    volume: meta.regularMarketVolume ?? (isDaily ? barOn(day)?.volume : undefined),
    bars: isDaily ? bars.filter((bar, index) => bar.day !== bars[index + 1]?.day) : bars,
  };
  return { value, read: read + 1, dropped: (dropped ?? 0) + (splits.dropped ?? 0), dataAtMs: quotedAtMs, note };
}
