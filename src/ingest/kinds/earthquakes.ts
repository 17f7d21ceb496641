import {
  Event_Confidence as Confidence,
  type Event,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Severity as Severity,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import {
  Earthquake_AlertLevel as AlertLevel,
  type Earthquake,
} from "../../../gen/worldmon/seismology/v1/seismology_pb.js";
import { groupBy } from "../../base/maps.js";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { USGS_STARTS_AT_MS } from "../../datasets/earthquakes.js";
import { distanceKm } from "../../geo/geometry.js";
import type { QuakeFeed } from "../../models/fdsn.js";
import { EMSC_STARTS_AT_MS, emscEarthquakes } from "../../providers/emsc/index.js";
import { gdacs, gdacsEarthquakes } from "../../providers/gdacs/index.js";
import { usgsEarthquakes } from "../../providers/usgs/index.js";
import type { EventKind, EventSource, Observation } from "../event-source.js";
import { countriesAt, instantAt, severityFrom, type Thresholds } from "./fields.js";
import { GDACS_EVERY_MS, SEVERITY_BY_LEVEL } from "./gdacs.js";
import { distinctRecords, readWindows } from "./windows.js";

const MAGNITUDES: Thresholds = [5, 6.5, 7.5];
const SEVERITY_BY_ALERT = {
  [AlertLevel.GREEN]: Severity.MINOR,
  [AlertLevel.YELLOW]: Severity.MODERATE,
  [AlertLevel.ORANGE]: Severity.SEVERE,
  [AlertLevel.RED]: Severity.EXTREME,
};
const DAMAGING_MMI = 6;

const SAME_WITHIN_MS = 16 * SECOND_MS;
const SAME_WITHIN_KM = 100;
const SAME_WITHIN_MAGNITUDES = 1;
/** An origin time that is revised to just before the period must not look like a withdrawal. */
const MARGIN_MS = MINUTE_MS;

function severityOf({ alertLevel, mmi = 0, magnitude }: Earthquake): Severity {
  if (!alertLevel) return severityFrom(magnitude, MAGNITUDES);
  // Green says that total losses are low, which is little comfort to a site that is strongly shaken.
  return alertLevel === AlertLevel.GREEN && mmi >= DAMAGING_MMI ? Severity.MODERATE : SEVERITY_BY_ALERT[alertLevel];
}

export function earthquakeEvent(providerId: string, earthquake: Earthquake): Observation {
  const { id, magnitude, place, location, occurredAt, sourceUrl } = earthquake;
  const size = magnitude === undefined ? "Earthquake" : `M ${magnitude.toFixed(1)} earthquake`;
  return {
    id: `${providerId}-${id}`,
    title: place ? `${size}, ${place}` : size,
    url: sourceUrl,
    severity: severityOf(earthquake),
    confidence: Confidence.HIGH,
    ...instantAt(occurredAt),
    timePrecision: TimePrecision.MINUTE,
    location,
    locationPrecision: location && LocationPrecision.EXACT,
    countries: countriesAt([location]),
    earthquake,
  };
}

function catalogue(feed: QuakeFeed, startsAtMs: number, everyMs: number): EventSource {
  const { provider } = feed;
  return {
    id: `${provider.id}-earthquakes`,
    provider,
    everyMs,
    lookBackMs: 3 * DAY_MS,
    archive: { startsAtMs: () => startsAtMs, stepMs: DAY_MS, catchUpMs: 7 * DAY_MS },
    note: "Below about magnitude 4.5, only regions with dense networks are covered",
    whenAbsent: "retracted",
    async read({ context, period }) {
      const startMs = period.startMs - MARGIN_MS;
      const windows = await readWindows(
        context,
        { ...period, startMs },
        {
          provider,
          windowMs: DAY_MS,
          read: (window, options) => context.read(feed, { ...window, minMagnitude: undefined }, options),
        },
      );
      const aliases = new Map(windows.flatMap((window) => [...(window.aliases ?? [])]));
      const formerIds = groupBy(aliases.keys(), (id) => aliases.get(id));
      return distinctRecords(windows)
        .filter(({ id, occurredAt }) => occurredAt >= startMs && occurredAt <= period.endMs && !aliases.has(id))
        .map((quake) => ({
          ...earthquakeEvent(provider.id, quake),
          relatedIds:
            formerIds
              .get(quake.id)
              ?.map((id) => `${provider.id}-${id}`)
              .sort() ?? [],
        }));
    },
  };
}

/** GDACS relays the larger earthquakes. It stands in while both catalogues lack one, but proves no absence. */
const relayed: EventSource = {
  id: "gdacs-earthquakes",
  provider: gdacs,
  everyMs: GDACS_EVERY_MS,
  lookBackMs: DAY_MS,
  isSupplementary: true,
  whenAbsent: "unchanged",
  async read({ context }) {
    return (await context.need(gdacsEarthquakes, null)).map(({ record: { earthquake, alertLevel } }) => ({
      ...earthquakeEvent(gdacs.id, earthquake),
      severity: Math.max(severityOf(earthquake), alertLevel ? SEVERITY_BY_LEVEL[alertLevel] : 0),
    }));
  },
};

function isSame(a: Event, b: Event): boolean {
  const [first, second] = [a.earthquake?.magnitude, b.earthquake?.magnitude];
  return (
    Math.abs(Number(a.startedAt - b.startedAt)) <= SAME_WITHIN_MS &&
    a.location !== undefined &&
    b.location !== undefined &&
    distanceKm(a.location, b.location) <= SAME_WITHIN_KM &&
    (first === undefined || second === undefined || Math.abs(first - second) <= SAME_WITHIN_MAGNITUDES)
  );
}

export const earthquakes: EventKind = {
  kind: Kind.EARTHQUAKE,
  sources: [
    catalogue(usgsEarthquakes, USGS_STARTS_AT_MS, 2 * MINUTE_MS),
    catalogue(emscEarthquakes, EMSC_STARTS_AT_MS, 5 * MINUTE_MS),
    relayed,
  ],
  merge: { withinMs: SAME_WITHIN_MS, isSame },
  patienceMs: 30 * MINUTE_MS,
};
