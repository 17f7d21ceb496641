// What armed conflict and unrest share: their sources, their form as events, and their merge rule.

import {
  ArmedConflictEvent_Confidence as Coding,
  ArmedConflictEvent_Precision as Precision,
} from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import {
  Event_Confidence as Confidence,
  type Event,
  Event_LocationPrecision as LocationPrecision,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import { DAY_MS, floorTo, HOUR_MS, isoDate, MINUTE_MS } from "../../base/time.js";
import { ACLED_STARTS_AT_MS, type ConflictTopic } from "../../datasets/conflict-events.js";
import { blocksOf } from "../../datasets/gdelt-archive.js";
import { distanceKm, KM_PER_DEGREE } from "../../geo/geometry.js";
import { type ConflictEvent, researchedTitle } from "../../models/conflict-event.js";
import { type Happening, happeningsOf } from "../../models/gdelt/happenings.js";
import { LIST } from "../../models/gdelt/reports.js";
import { acled } from "../../providers/acled/index.js";
import { BLOCK_MS, gdeltEvents, KEPT_MS } from "../../providers/gdelt/events.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import type { EventSource, MergeRule, Observation } from "../event-source.js";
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

const EVIDENCE_GROWTH = 4;

type ToEvent<Item> = (id: string, record: Item) => Observation;

export function conflictEvent(id: string, record: ConflictEvent): Observation {
  const { eventType, locationName, countryName, country, fatalities, location } = record;
  return {
    id,
    title: record.title || researchedTitle(eventType, locationName, countryName, fatalities),
    url: record.sourceUrl,
    severity: severityFrom(fatalities, DEATHS),
    confidence: CONFIDENCES[record.confidence],
    ...instantAt(record.occurredAt),
    timePrecision: record.dateOnly ? TimePrecision.DAY : TimePrecision.REPORTED,
    location,
    locationPrecision: location && PRECISIONS[record.precision ?? Precision.PRECISION_UNSPECIFIED],
    countries: country ? [country] : [],
  };
}

export const researched = <Item extends ConflictEvent>(
  id: string,
  { feed }: ConflictTopic<Item>,
  toEvent: ToEvent<Item>,
): EventSource => ({
  id,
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
      read: (window, options) => context.read(feed, { ...window, iso: undefined }, options),
    });
    const lastDayMs = windows[0]?.lastVisibleDayMs;
    if (lastDayMs !== undefined && period.endMs >= lastDayMs + DAY_MS)
      context.report(acled, { partial: `the account may see events only up to ${isoDate(lastDayMs)}` });
    return distinctRecords(windows)
      .filter(({ occurredAt }) => occurredAt > period.startMs - DAY_MS && occurredAt <= period.endMs)
      .map((record) => toEvent(`${acled.id}-${record.id}`, record));
  },
});

/** Each article would be a revision, so an event's evidence grows in steps: its first file's, then 4, 16, 64 articles. */
function inSteps(happening: Happening): Happening {
  const { reports, atMs } = happening;
  let step = 1;
  while (step * EVIDENCE_GROWTH <= reports.length) step *= EVIDENCE_GROWTH;
  return { ...happening, reports: reports.filter((each, index) => index < step || each.atMs === atMs) };
}

export const reported = <Item extends ConflictEvent>(
  id: string,
  { list, recordOf }: ConflictTopic<Item>,
  toEvent: ToEvent<Item>,
): EventSource => ({
  id,
  provider: gdelt,
  everyMs: 15 * MINUTE_MS,
  lookBackMs: 2 * HOUR_MS,
  archive: { startsAtMs: (nowMs) => nowMs - KEPT_MS, stepMs: BLOCK_MS, catchUpMs: DAY_MS },
  note: "GDELT's events are machine-coded from news, and not checked",
  // Its files never change.
  whenAbsent: "unchanged",
  async read({ context, period }) {
    // Whole days, so that a happening is the same whichever of its hours is asked for.
    const untilMs = Math.min(floorTo(period.endMs, DAY_MS) + DAY_MS - 1, context.nowMs);
    const starts = blocksOf(floorTo(period.startMs, DAY_MS), untilMs);
    const blocks = await Promise.all(starts.map((startMs) => context.read(gdeltEvents, startMs)));
    const files = blocks.flatMap(({ value }) => value?.files ?? []);
    const isInPeriod = (atMs: number): boolean => atMs >= period.startMs && atMs <= period.endMs;
    if (list === LIST.unrest && files.some(({ isGraded, stampMs }) => !isGraded && isInPeriod(stampMs)))
      context.report(gdelt, { partial: "some files were stored by a release that kept no unrest" });
    return happeningsOf(files, { list, likelyOnly: list === LIST.unrest })
      .filter(({ reports }) => reports.some(({ atMs }) => isInPeriod(atMs)))
      .map((happening) => toEvent(happening.id, recordOf(inSteps(happening))));
  },
});

function isSame(a: Event, b: Event): boolean {
  // A day has millions of pairs, and nearly all fail this quick test.
  if (Math.abs((a.location?.latitude ?? 0) - (b.location?.latitude ?? 0)) * KM_PER_DEGREE > SAME_WITHIN_KM)
    return false;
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

export const sameTownAndDay: MergeRule = { withinMs: REPORTED_WITHIN_MS, isSame };
