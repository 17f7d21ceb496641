import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Status as Status,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import {
  WeatherAlert_Kind as AlertKind,
  WeatherAlert_ShapePrecision as Precision,
  type WeatherAlert,
} from "../../../gen/worldmon/hazard/v1/weather_pb.js";
import { shortened } from "../../base/errors.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { endOf, isInForce, mergeCentres } from "../../datasets/weather-alerts.js";
import { CENTRES, noaaTsunami, TSUNAMI_COVERAGE, tsunamiBulletins } from "../../providers/noaa-tsunami/index.js";
import { NWS_COVERAGE, nwsAlerts, nwsHazards } from "../../providers/nws-alerts/index.js";
import type { EventKind, EventSource, Observation, SourceRead } from "../event-source.js";

const UNITED_STATES = ["US", "PR", "VI", "GU", "MP", "AS"];
/** Each would make a revision of every routine update. The event holds the shape itself. */
const LEFT_OUT = { updatedAt: undefined, headline: "", description: "", instruction: "", url: "", geometry: "" };

function eventOf(alert: WeatherAlert): Observation {
  const { id, relatedIds, event, area, location, countries, geometry } = alert;
  return {
    id,
    relatedIds,
    title: area ? `${event}: ${shortened(area, 100)}` : event,
    // The two scales have the same numbers.
    severity: Number(alert.severity ?? 0),
    confidence: Confidence.HIGH,
    status: Status.ACTIVE,
    // From its issue and not its onset, so that a warning for tomorrow is among today's events.
    startedAt: alert.issuedAt,
    timePrecision: TimePrecision.REPORTED,
    location,
    locationPrecision: alert.shapePrecision === Precision.REGION ? LocationPrecision.PROVINCE : LocationPrecision.AREA,
    countries,
    geometry,
    weatherAlert: { ...alert, ...LEFT_OUT },
  };
}

function nwsSource(id: string, kind: AlertKind): EventSource {
  return {
    id,
    provider: nwsAlerts,
    everyMs: 2 * MINUTE_MS,
    lookBackMs: 0,
    whenAbsent: "ended",
    read: async ({ context }) =>
      (await context.need(nwsHazards, null))
        .filter(({ alert }) => alert.kind === kind && isInForce(alert, context.nowMs))
        .map(({ alert }) => eventOf(alert)),
  };
}

async function readBulletins({ context, period, recorded }: SourceRead): Promise<Observation[]> {
  const centres = await context.needSome(tsunamiBulletins, CENTRES);
  const bulletins = centres.flatMap((alerts) => alerts ?? []).filter(({ kind }) => kind === AlertKind.TSUNAMI);
  if (bulletins.length === 0) return [];
  const known = await recorded({ ...period, startMs: period.endMs - 3 * DAY_MS });
  return mergeCentres(bulletins, context.nowMs).flatMap((alert): Observation[] => {
    const event = { ...eventOf(alert), url: alert.url };
    if (isInForce(alert, context.nowMs)) return [event];
    const before = known.find(({ id, relatedIds }) => [id, ...relatedIds].includes(alert.id));
    // A centre that did not answer may still have its warning out.
    if (before?.status === Status.ENDED || (before?.relatedIds.length && centres.includes(undefined))) return [];
    return [{ ...(before ?? event), status: Status.ENDED, endedAt: BigInt(endOf(alert) ?? context.nowMs) }];
  });
}

export const severeWeather: EventKind = {
  kind: Kind.SEVERE_WEATHER,
  sources: [
    { ...nwsSource("nws-alerts-weather", AlertKind.WEATHER), extent: { countries: UNITED_STATES, note: NWS_COVERAGE } },
  ],
  patienceMs: 30 * MINUTE_MS,
};

// There is no merge rule. A merged event has one source's shape, so it would lose either the coasts near the
// earthquake or the distant ones that the Weather Service warns.
export const tsunamis: EventKind = {
  kind: Kind.TSUNAMI,
  sources: [
    {
      id: "noaa-tsunami-bulletins",
      provider: noaaTsunami,
      everyMs: 2 * MINUTE_MS,
      lookBackMs: 0,
      extent: {
        countries: [...UNITED_STATES, "CA"],
        boxes: [
          { south: -60, north: 66, west: 135, east: -70 },
          { south: 7, north: 50, west: -100, east: -55 },
        ],
        note: TSUNAMI_COVERAGE,
      },
      note: "A bulletin matches places within 1,000 km of the earthquake, but waves can reach farther",
      whenAbsent: "ended",
      read: readBulletins,
    },
    { ...nwsSource("nws-alerts-tsunamis", AlertKind.TSUNAMI), isSupplementary: true },
  ],
  patienceMs: HOUR_MS,
};
