import type { MessageInitShape } from "@bufbuild/protobuf";
import type {
  GetMacroSeriesRequest,
  GetMacroSeriesResponseSchema,
} from "../../../gen/worldmon/economic/v1/economic_pb.js";
import { isoDate, isoQuarter } from "../../base/time.js";
import { countBetween, fred, fredLookup, fredSeries, observationsOf } from "../../providers/fred/index.js";
import { FRED_SERIES } from "../../reference/fred-series.js";
import type { RequestContext } from "../../request/context.js";

export async function macroSeries(
  { seriesId, limit, start, end }: GetMacroSeriesRequest,
  context: RequestContext,
): Promise<MessageInitShape<typeof GetMacroSeriesResponseSchema>> {
  const series = await (FRED_SERIES.has(seriesId)
    ? context.need(fredSeries, seriesId)
    : context.need(fredLookup, seriesId));
  if (!series) {
    context.note(fred, `No series is known by the id ${seriesId}`);
    return {};
  }
  const { title, units, frequency, timesMs } = series;
  const dateOf = frequency === "quarterly" ? isoQuarter : isoDate;
  const [firstMs = 0, lastMs = 0] = [timesMs.at(0), timesMs.at(-1)];
  const startMs = Number(start ?? -Infinity);
  // A projection must not be mistaken for the latest figure, so an open range ends now unless it lies wholly ahead.
  const endMs = Number(end ?? (Math.max(startMs, firstMs) > context.nowMs ? Infinity : context.nowMs));
  const observations = observationsOf(series, limit, startMs, endMs).map(({ atMs, value }) => ({
    date: dateOf(atMs),
    value,
  }));
  if (observations.length === 0 || (start !== undefined && startMs < firstMs)) {
    context.note(fred, `${seriesId} runs from ${dateOf(firstMs)} to ${dateOf(lastMs)}`);
  }
  const firstAheadMs = timesMs.find((atMs) => atMs > context.nowMs);
  if (firstAheadMs !== undefined) {
    const hint = end === undefined && endMs < firstAheadMs ? "; set end to get them" : "";
    context.note(fred, `Values from ${dateOf(firstAheadMs)} to ${dateOf(lastMs)} are projections${hint}`);
  }
  const inRange = countBetween(series, startMs, endMs);
  const truncated = inRange > limit;
  if (truncated) context.note(fred, `Cut to the latest ${limit} of ${inRange} observations; raise limit for the rest`);
  return { series: { seriesId, title, units, frequency, observations }, truncated };
}
