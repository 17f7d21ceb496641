import {
  Event_Confidence as Confidence,
  type Event,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Severity as Severity,
  Event_Status as Status,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import {
  InternetOutage_Severity as Grade,
  type InternetOutage,
} from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { OUTAGES_START_AT_MS, readIodaWindow } from "../../datasets/outages/index.js";
import { isSameOutage } from "../../datasets/outages/merge.js";
import { cloudflareRadar, RADAR_DAYS, radarOutages } from "../../providers/cloudflare-radar/index.js";
import { IODA_WINDOW_MS, ioda, iodaRecentFromMs } from "../../providers/ioda/index.js";
import { overlaps } from "../../request/range.js";
import type { Period } from "../../store/history.js";
import type { EventKind, EventSource, Observation } from "../event-source.js";

const SEVERITIES: Record<Grade, Severity> = {
  [Grade.SEVERITY_UNSPECIFIED]: Severity.SEVERITY_UNSPECIFIED,
  [Grade.PARTIAL]: Severity.MINOR,
  [Grade.MAJOR]: Severity.MODERATE,
  [Grade.TOTAL]: Severity.SEVERE,
};
const LOOK_BACK_MS = 7 * DAY_MS;

const isDetected = ({ id }: InternetOutage): boolean => id.startsWith(ioda.id);
const isDuring = (period: Period, { detectedAt, endedAt }: InternetOutage): boolean =>
  overlaps(period, detectedAt, endedAt);

export function outageEvent(outage: InternetOutage): Observation {
  const { id, title, link, country, location, endedAt } = outage;
  return {
    id,
    title,
    url: link,
    severity: SEVERITIES[outage.severity],
    confidence: isDetected(outage) ? Confidence.MEDIUM : Confidence.HIGH,
    status: endedAt ? Status.ENDED : Status.ACTIVE,
    startedAt: outage.detectedAt,
    endedAt,
    timePrecision: TimePrecision.MINUTE,
    location,
    locationPrecision: location && LocationPrecision.COUNTRY,
    countries: country ? [country] : [],
    // IODA's signals are those of a whole country.
    nationwide: country !== "" && (isDetected(outage) || outage.outageType === "NATIONWIDE"),
    outage,
  };
}

/** IODA's id holds the start, which moves as detectors report, and an open outage's text and link change all the time. */
export function detectedEvents(outages: readonly InternetOutage[], recorded: readonly Event[]): Observation[] {
  const ids = new Set(outages.map(({ id }) => id));
  return outages.map((outage) => {
    const event = outageEvent(outage);
    const before =
      recorded.find((known) => known.outage?.id === outage.id) ??
      recorded.find(
        (known) =>
          known.outage?.country === outage.country &&
          !ids.has(known.outage.id) &&
          isDuring(
            { startMs: Number(known.startedAt), endMs: Number(known.endedAt) || Number.POSITIVE_INFINITY },
            outage,
          ),
      );
    if (!before) return event;
    const isUnchanged = before.status === Status.ACTIVE && !outage.endedAt && before.severity === event.severity;
    if (isUnchanged) return before;
    // IODA cuts off the start of an outage that is older than the range asked for.
    return {
      ...event,
      id: before.id,
      startedAt: BigInt(Math.min(Number(before.startedAt), Number(outage.detectedAt))),
    };
  });
}

const confirmed: EventSource = {
  id: "cloudflare-radar-outages",
  provider: cloudflareRadar,
  everyMs: 30 * MINUTE_MS,
  lookBackMs: LOOK_BACK_MS,
  archive: { startsAtMs: (nowMs) => nowMs - RADAR_DAYS * DAY_MS, stepMs: 32 * DAY_MS, catchUpMs: LOOK_BACK_MS },
  // Its outages are entered by hand, hours or days later.
  isSupplementary: true,
  whenAbsent: "retracted",
  async read({ context, period, recorded }) {
    const outages = await context.need(radarOutages, null);
    // An end can be entered long after the fact.
    const knownIds = new Set((await recorded(period)).map(({ outage }) => outage?.id));
    return outages.filter((outage) => isDuring(period, outage) || knownIds.has(outage.id)).map(outageEvent);
  },
};

const detected: EventSource = {
  id: "ioda-outages",
  provider: ioda,
  everyMs: 10 * MINUTE_MS,
  lookBackMs: LOOK_BACK_MS,
  archive: { startsAtMs: () => OUTAGES_START_AT_MS, stepMs: IODA_WINDOW_MS, catchUpMs: 14 * DAY_MS },
  note: "Outages that show in a whole country's signals",
  whenAbsent: "retracted",
  async read({ context, period, recorded }) {
    const recentFromMs = iodaRecentFromMs(context.nowMs);
    // A period lies within one window: the recent one, or a step of the archive.
    const windowMs = Math.min(floorTo(period.startMs, IODA_WINDOW_MS), recentFromMs);
    const outages = (await readIodaWindow(context, windowMs, recentFromMs)) ?? [];
    const known = await recorded(period);
    const knownIds = new Set(known.map(({ outage }) => outage?.id));
    return detectedEvents(
      outages.filter((outage) => isDuring(period, outage) || knownIds.has(outage.id)),
      known,
    );
  },
};

export const internetOutages: EventKind = {
  kind: Kind.INTERNET_OUTAGE,
  sources: [confirmed, detected],
  merge: {
    withinMs: 0,
    isSame: ({ outage: a }, { outage: b }) =>
      a !== undefined && b !== undefined && (isDetected(a) ? isSameOutage(a, b) : isSameOutage(b, a)),
  },
  patienceMs: 2 * HOUR_MS,
};
