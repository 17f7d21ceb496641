import { create } from "@bufbuild/protobuf";
import {
  Event_Confidence as Confidence,
  type Event,
  EventSchema,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Status as Status,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import { FireSchema } from "../../../gen/worldmon/wildfire/v1/wildfire_pb.js";
import { grouped, round } from "../../base/numbers.js";
import { sortedBy } from "../../base/order.js";
import { compactTime, DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { oldestMsOf, periodAt } from "../../datasets/fires/periods.js";
import type { Detection } from "../../models/fires/clusters.js";
import { areaKm2, fromGeoJson, middleOf, pointOf, toGeoJson } from "../../models/fires/outline.js";
import { spotText } from "../../models/fires/spot.js";
import type { FireTable } from "../../models/fires/table.js";
import { MIN_DETECTIONS, peakPowerMw, type TrackedFire, trackFires } from "../../models/fires/tracking.js";
import { nasaFirms } from "../../providers/nasa-firms/index.js";
import { countryByCode } from "../../reference/countries.js";
import type { EventKind } from "../event-source.js";
import { countriesAt, severityFrom, type Thresholds } from "./fields.js";

const POWERS_MW: Thresholds = [1000, 5000, 20_000];
/** Cloud often hides a fire for a day. */
const ENDS_AFTER_MS = 2 * DAY_MS;
/** The files keep a detection for at least a day, so a fire's last one is noted before they drop it. */
const QUIET_MS = 18 * HOUR_MS;

const lastDetectedMs = ({ fire }: Event): number => Number(fire?.lastDetectedAt);

/** `isWhole` says that every sensor's file is fresh. Without that, no fire is ended for not being seen. */
export function fireEvents(
  tables: readonly FireTable[],
  recorded: readonly Event[],
  { nowMs, isWhole }: { nowMs: number; isWhole: boolean },
): Event[] {
  const known = recorded.filter(({ fire, geometry }) => geometry && !fire?.joinedId);
  return trackFires(tables, new Map(known.map((event) => [event, fromGeoJson(event.geometry)]))).flatMap((tracked) => {
    const [oldest, ...joined] = sortedBy(tracked.known, ({ startedAt, id }) => [Number(startedAt), id]);
    const event = oldest && joined.length === 0 && !hasNews(tracked, oldest, nowMs) ? oldest : eventOf(tracked, oldest);
    const isOver = nowMs - lastDetectedMs(event) > ENDS_AFTER_MS && (isWhole || oldest?.status !== Status.ACTIVE);
    return [isOver ? ended(event) : event, ...joined.map((other) => ended(other, event.id))];
  });
}

/** A detection within the outline is seldom worth a revision. */
function hasNews({ outline, detections }: TrackedFire<Event>, before: Event, nowMs: number): boolean {
  if (toGeoJson(outline) !== before.geometry) return true;
  if (Math.round(peakPowerMw(detections) ?? 0) > (before.fire?.peakFrp ?? 0)) return true;
  const newestMs = (detections.at(-1)?.minute ?? 0) * MINUTE_MS;
  const laterByMs = newestMs - lastDetectedMs(before);
  return laterByMs >= DAY_MS || (laterByMs > 0 && nowMs - newestMs >= QUIET_MS);
}

function eventOf({ known, outline, detections }: TrackedFire<Event>, oldest: Event | undefined): Event {
  const [first, last] = [detections[0], detections.at(-1)] as [Detection, Detection];
  const firstMs = first.minute * MINUTE_MS;
  const peaks = [peakPowerMw(detections), ...known.map(({ fire }) => fire?.peakFrp)].filter((mw) => mw !== undefined);
  const peakFrp = peaks.length > 0 ? Math.round(Math.max(...peaks)) : undefined;
  const lastMs = Math.max(last.minute * MINUTE_MS, ...known.map(lastDetectedMs));
  const area = areaKm2(outline);
  const location = middleOf(outline);
  const countries = countriesAt([location, ...outline.map(pointOf)]);
  const names = countries.map((code) => countryByCode(code)?.name).join(" and ");
  return create(EventSchema, {
    id: oldest?.id ?? `${nasaFirms.id}-${compactTime(firstMs).slice(0, -2)}-${spotText(first.spot)}`,
    title: `Fire across ${grouped(Math.max(area, 1))} km²${names && ` in ${names}`}`,
    severity: severityFrom(peakFrp, POWERS_MW),
    confidence: Confidence.MEDIUM,
    status: Status.ACTIVE,
    startedAt: oldest?.startedAt ?? BigInt(firstMs),
    timePrecision: TimePrecision.REPORTED,
    location,
    locationPrecision: LocationPrecision.AREA,
    countries,
    geometry: toGeoJson(outline),
    fire: { areaKm2: round(area, 1), peakFrp, lastDetectedAt: BigInt(lastMs) },
  });
}

function ended(event: Event, joinedId = ""): Event {
  const fire = { ...create(FireSchema, event.fire), joinedId };
  return { ...event, status: Status.ENDED, endedAt: fire.lastDetectedAt, fire };
}

export const wildfires: EventKind = {
  kind: Kind.WILDFIRE,
  sources: [
    {
      id: "nasa-firms-fires",
      provider: nasaFirms,
      // Each read downloads up to 20 MB, and a detection takes hours to be published anyway.
      everyMs: 3 * HOUR_MS,
      lookBackMs: DAY_MS,
      note: `Fires of ${MIN_DETECTIONS} or more detections, hours after the overpass. Cloud hides fires, and gas flares count`,
      whenAbsent: "unchanged",
      async read({ context, period, recorded }) {
        const { nowMs } = context;
        const readings = await periodAt(context, nowMs, period.startMs, false).read();
        const tables = readings.flatMap(({ value }) => value ?? []);
        if (tables.length === 0) return [];
        const known = await recorded({ startMs: Math.min(nowMs, ...tables.map(oldestMsOf)), endMs: nowMs + DAY_MS });
        return fireEvents(tables, known, { nowMs, isWhole: !context.sourceReport.degraded });
      },
    },
  ],
  patienceMs: 12 * HOUR_MS,
};
