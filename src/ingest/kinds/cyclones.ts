import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Severity as Severity,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import type { Cyclone } from "../../../gen/worldmon/hazard/v1/cyclones_pb.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { CATEGORY_KNOTS, isSameStorm, KMH_PER_KNOT, TROPICAL_STORM_KNOTS } from "../../models/cyclones.js";
import { gdacs, gdacsCyclones } from "../../providers/gdacs/index.js";
import { NHC_COVERAGE, nhcCyclones, noaaNhc } from "../../providers/noaa-nhc/index.js";
import type { EventKind, Observation } from "../event-source.js";
import { severityFrom, type Thresholds } from "./fields.js";
import { GDACS_EVERY_MS, readOrKeepShapes, SEVERITY_BY_LEVEL } from "./gdacs.js";

const WIND_KNOTS: Thresholds = [TROPICAL_STORM_KNOTS, CATEGORY_KNOTS[0], CATEGORY_KNOTS[2]];

function severityOf({ alertLevel, windKnots, peakWindKmh = 0 }: Cyclone): Severity {
  if (!alertLevel) return severityFrom(windKnots, WIND_KNOTS);
  // Green says that few people are exposed, but a storm still closes a small island's port.
  const isStorm = peakWindKmh >= TROPICAL_STORM_KNOTS * KMH_PER_KNOT;
  return Math.max(SEVERITY_BY_LEVEL[alertLevel], isStorm ? Severity.MODERATE : Severity.MINOR);
}

function cycloneEvent(cyclone: Cyclone, geometry = ""): Observation {
  const { id, name, url, startedAt, observedAt, endedAt, location, countries } = cyclone;
  return {
    id,
    title: `Tropical cyclone ${name}`.trim(),
    url,
    severity: severityOf(cyclone),
    confidence: Confidence.HIGH,
    startedAt: startedAt ?? observedAt,
    endedAt,
    timePrecision: TimePrecision.REPORTED,
    location,
    locationPrecision: LocationPrecision.EXACT,
    countries,
    geometry,
    cyclone,
  };
}

export const cyclones: EventKind = {
  kind: Kind.CYCLONE,
  // GDACS comes first because it has the wind areas.
  sources: [
    {
      id: "gdacs-cyclones",
      provider: gdacs,
      everyMs: GDACS_EVERY_MS,
      lookBackMs: DAY_MS,
      note: "A cyclone's shape is its track and its area of wind from 60 km/h, past and forecast",
      whenAbsent: "ended",
      async read(read) {
        const events = await readOrKeepShapes(read, await read.context.need(gdacsCyclones, null));
        return events.map(({ record, geometry, track }) => cycloneEvent({ ...record, track }, geometry));
      },
    },
    {
      id: "noaa-nhc-cyclones",
      provider: noaaNhc,
      everyMs: 10 * MINUTE_MS,
      lookBackMs: DAY_MS,
      note: NHC_COVERAGE,
      // Even in its own basins, a centre alone cannot show that a place is clear of the wind.
      isSupplementary: true,
      whenAbsent: "ended",
      read: async ({ context }) => (await context.need(nhcCyclones, null)).map((storm) => cycloneEvent(storm)),
    },
  ],
  merge: { withinMs: DAY_MS, isSame: (a, b) => !!a.cyclone && !!b.cyclone && isSameStorm(a.cyclone, b.cyclone) },
  patienceMs: 2 * HOUR_MS,
};
