import type { Earthquake } from "../../gen/worldmon/seismology/v1/seismology_pb.js";
import { DAY_MS, isoDate } from "../base/time.js";
import { type Box, inBox } from "../geo/box.js";
import { type QuakeFeed, quakePosition } from "../models/fdsn.js";
import { EMSC_STARTS_AT_MS, emscEarthquakes } from "../providers/emsc/index.js";
import { usgsEarthquakes } from "../providers/usgs/index.js";
import type { Attempt, RequestContext } from "../request/context.js";
import type { Page } from "../request/pages.js";
import type { Range } from "../request/range.js";
import { pageTimeline } from "../request/timeline.js";

export const USGS_STARTS_AT_MS = Date.UTC(1900, 0, 1);

// Large earthquakes are rare, so a long search for them asks the provider to filter, in longer windows.
const MAGNITUDE_TIERS = [
  { minMagnitude: 6, windowMs: 1024 * DAY_MS },
  { minMagnitude: 4.5, windowMs: 32 * DAY_MS },
  { minMagnitude: 2.5, windowMs: 8 * DAY_MS },
];
const ALL_MAGNITUDES = { minMagnitude: undefined, windowMs: DAY_MS };
// Shorter ranges all read the unfiltered days, whatever their magnitude, and so share every fetch.
const LONG_RANGE_MS = 3 * DAY_MS;

export interface EarthquakeQuery extends Range {
  box?: Box | undefined;
  minMagnitude?: number | undefined;
}

function fromCatalogue(feed: QuakeFeed, startsAtMs: number, query: EarthquakeQuery): Attempt<Page<Earthquake>> {
  const { provider } = feed;
  const { minMagnitude: threshold, box } = query;
  const range = { startMs: Math.max(query.startMs, startsAtMs), endMs: query.endMs };
  const isLong = range.endMs - range.startMs > LONG_RANGE_MS;
  const { minMagnitude, windowMs } =
    MAGNITUDE_TIERS.find((tier) => isLong && threshold !== undefined && threshold >= tier.minMagnitude) ??
    ALL_MAGNITUDES;
  return {
    provider,
    answer(context) {
      if (query.startMs < startsAtMs) {
        const coverage = `Its catalogue is read from ${isoDate(startsAtMs)}`;
        // EMSC's catalogue starts later than USGS's, so its answer is partial.
        context.report(provider, startsAtMs > USGS_STARTS_AT_MS ? { partial: coverage } : { note: coverage });
      }
      if (range.startMs > context.nowMs) context.note(provider, "The range lies in the future");
      return pageTimeline(context, {
        provider,
        range,
        windowMs,
        read: ({ startMs, endMs }, options) => context.read(feed, { startMs, endMs, minMagnitude }, options),
        positionOf: quakePosition,
        keep: ({ magnitude, location }) =>
          (threshold === undefined || (magnitude !== undefined && magnitude >= threshold)) && inBox(box, location),
      });
    },
  };
}

/** Reads USGS, or EMSC when USGS is unavailable. */
export function pageEarthquakes(context: RequestContext, query: EarthquakeQuery): Promise<Page<Earthquake>> {
  const attempts = [fromCatalogue(usgsEarthquakes, USGS_STARTS_AT_MS, query)];
  // EMSC is no fallback for a range before its catalogue: its empty answer would hide a USGS outage.
  if (query.endMs >= EMSC_STARTS_AT_MS) attempts.push(fromCatalogue(emscEarthquakes, EMSC_STARTS_AT_MS, query));
  return context.firstOf(attempts);
}
