import {
  type ArmedConflictEvent,
  ArmedConflictEvent_Confidence as Coding,
  ArmedConflictEvent_Precision as Precision,
} from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import {
  Event_Confidence as Confidence,
  type Event,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import { DAY_MS, HOUR_MS, isoDate, MINUTE_MS } from "../../base/time.js";
import { ACLED_STARTS_AT_MS, armedEventOf } from "../../datasets/armed-events.js";
import { blocksOf } from "../../datasets/gdelt-archive.js";
import { distanceKm } from "../../geo/geometry.js";
import { selectReports } from "../../models/gdelt/event-file.js";
import { LIST } from "../../models/gdelt/reports.js";
import { acled, acledEvents } from "../../providers/acled/index.js";
import { BLOCK_MS, gdeltEvents, KEPT_MS } from "../../providers/gdelt/events.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import type { EventKind, EventSource, Observation } from "../event-source.js";
import { instantAt, severityFrom, type Thresholds } from "./fields.js";
import { distinctRecords, readWindows } from "./windows.js";

const DEATHS: Thresholds = [1, 10, 100];
const CONFIDENCES: Record<Coding, Confidence> = {
  [Coding.CONFIDENCE_UNSPECIFIED]: Confidence.LOW,
  [Coding.LOW]: Confidence.LOW,
  [Coding.MEDIUM]: Confidence.MEDIUM,
  [Coding.HIGH]: Confidence.HIGH,
};
const PRECISIONS: Record<Precision, LocationPrecision> = {
  [Precision.PRECISION_UNSPECIFIED]: LocationPrecision.LOCATION_PRECISION_UNSPECIFIED,
  [Precision.LOCALITY]: LocationPrecision.TOWN,
  [Precision.REGION]: LocationPrecision.PROVINCE,
  [Precision.COUNTRY]: LocationPrecision.COUNTRY,
};
/** From the start of ACLED's day to the end of the next, when the news of it has been read. */
const REPORTED_WITHIN_MS = 2 * DAY_MS;
const SAME_WITHIN_KM = 10;
const ACLED_WINDOW_MS = 8 * DAY_MS;

export function armedConflictEvent(id: string, record: ArmedConflictEvent): Observation {
  const { eventType, locationName, countryName, country, fatalities, location } = record;
  const place = (locationName.endsWith(countryName) ? [locationName] : [locationName, countryName])
    .filter(Boolean)
    .join(", ");
  return {
    id,
    title: `${eventType}${place && ` in ${place}`}${fatalities ? `: ${fatalities} reported killed` : ""}`,
    url: record.sourceUrl,
    severity: severityFrom(fatalities, DEATHS),
    confidence: CONFIDENCES[record.confidence],
    ...instantAt(record.occurredAt),
    timePrecision: record.dateOnly ? TimePrecision.DAY : TimePrecision.REPORTED,
    location,
    locationPrecision: location && PRECISIONS[record.precision ?? Precision.PRECISION_UNSPECIFIED],
    countries: country ? [country] : [],
    armedConflict: record,
  };
}

const researched: EventSource = {
  id: "acled-events",
  provider: acled,
  everyMs: 12 * HOUR_MS,
  lookBackMs: 21 * DAY_MS,
  archive: { startsAtMs: () => ACLED_STARTS_AT_MS, stepMs: ACLED_WINDOW_MS, catchUpMs: 30 * DAY_MS },
  note: "ACLED publishes weekly, so its latest days are missing",
  whenAbsent: "retracted",
  async read({ context, period }) {
    const windows = await readWindows(context, period, {
      provider: acled,
      windowMs: ACLED_WINDOW_MS,
      read: (window, options) => context.read(acledEvents, { ...window, iso: undefined }, options),
    });
    const lastDayMs = windows[0]?.lastVisibleDayMs;
    if (lastDayMs !== undefined && period.endMs >= lastDayMs + DAY_MS)
      context.report(acled, { partial: `the account may see events only up to ${isoDate(lastDayMs)}` });
    return distinctRecords(windows)
      .filter(({ occurredAt }) => occurredAt > period.startMs - DAY_MS && occurredAt <= period.endMs)
      .map((record) => armedConflictEvent(`${acled.id}-${record.id}`, record));
  },
};

const reported: EventSource = {
  id: "gdelt-armed-events",
  provider: gdelt,
  everyMs: 15 * MINUTE_MS,
  lookBackMs: 2 * HOUR_MS,
  archive: { startsAtMs: (nowMs) => nowMs - KEPT_MS, stepMs: BLOCK_MS, catchUpMs: DAY_MS },
  note: "GDELT's events are machine-coded from news, and not checked",
  // Its files never change.
  whenAbsent: "unchanged",
  async read({ context, period }) {
    const blocks = await Promise.all(
      blocksOf(period.startMs, period.endMs).map((startMs) => context.read(gdeltEvents, startMs)),
    );
    return blocks
      .flatMap(({ value }) => value?.files ?? [])
      .filter(({ stampMs }) => stampMs >= period.startMs && stampMs <= period.endMs)
      .flatMap((file) => selectReports(file, { list: LIST.armed }).map((report) => armedEventOf(report, file.stampMs)))
      .map((record) => armedConflictEvent(record.id, record));
  },
};

function isSame(a: Event, b: Event): boolean {
  const [dated, report] = a.timePrecision === TimePrecision.DAY ? [a, b] : [b, a];
  return (
    report.startedAt >= dated.startedAt &&
    report.startedAt - dated.startedAt < REPORTED_WITHIN_MS &&
    [a, b].every(({ locationPrecision }) => locationPrecision === LocationPrecision.TOWN) &&
    a.location !== undefined &&
    b.location !== undefined &&
    distanceKm(a.location, b.location) <= SAME_WITHIN_KM
  );
}

export const armedConflict: EventKind = {
  kind: Kind.ARMED_CONFLICT,
  sources: [researched, reported],
  merge: { withinMs: REPORTED_WITHIN_MS, isSame },
  patienceMs: 3 * HOUR_MS,
};
