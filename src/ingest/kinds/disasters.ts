import {
  Event_Confidence as Confidence,
  type Event,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import { type Disaster, Disaster_Type as Type } from "../../../gen/worldmon/hazard/v1/disasters_pb.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { distanceKm } from "../../geo/geometry.js";
import type { DisasterType } from "../../models/disasters.js";
import { gdacs, gdacsDisasters } from "../../providers/gdacs/index.js";
import { eonetDisasters, nasaEonet } from "../../providers/nasa-eonet/index.js";
import type { EventKind, Observation } from "../event-source.js";
import { idsOf } from "../revisions.js";
import { GDACS_EVERY_MS, readOrKeepShapes, SEVERITY_BY_LEVEL } from "./gdacs.js";

function disasterEvent(disaster: Disaster, geometry: string): Observation {
  const { id, type, title, url, alertLevel, startedAt, endedAt, location, countries, relatedIds } = disaster;
  return {
    id,
    title,
    url,
    severity: alertLevel ? SEVERITY_BY_LEVEL[alertLevel] : undefined,
    confidence: Confidence.HIGH,
    startedAt,
    endedAt,
    timePrecision: TimePrecision.DAY,
    location,
    locationPrecision: type === Type.VOLCANO ? LocationPrecision.EXACT : LocationPrecision.AREA,
    countries,
    geometry,
    relatedIds,
    // The event holds the shape, which lists leave out.
    disaster: { ...disaster, geometry: "" },
  };
}

/** Two records that each name a GDACS event are matched by that id alone. */
const hasGdacsId = (event: Event): boolean => idsOf(event).some((id) => id.startsWith(gdacs.id));

function disasterKind(kind: Kind, type: DisasterType, name: string, sameWithinKm: number, note: string): EventKind {
  return {
    kind,
    sources: [
      {
        id: `${gdacs.id}-${name}`,
        provider: gdacs,
        everyMs: GDACS_EVERY_MS,
        lookBackMs: DAY_MS,
        note,
        whenAbsent: "ended",
        async read(read) {
          const events = await readOrKeepShapes(read, await read.context.need(gdacsDisasters, type));
          return events.map(({ record, geometry }) => disasterEvent(record, geometry));
        },
      },
      {
        id: `${nasaEonet.id}-${name}`,
        provider: nasaEonet,
        everyMs: HOUR_MS,
        lookBackMs: DAY_MS,
        isSupplementary: true,
        whenAbsent: "ended",
        async read({ context }) {
          const disasters = await context.need(eonetDisasters, null);
          return disasters.filter((one) => one.type === type).map((one) => disasterEvent(one, one.geometry));
        },
      },
    ],
    merge: {
      withinMs: 0,
      isSame: (a, b) =>
        !(hasGdacsId(a) && hasGdacsId(b)) &&
        !!a.location &&
        !!b.location &&
        distanceKm(a.location, b.location) <= sameWithinKm,
    },
    patienceMs: 3 * HOUR_MS,
  };
}

export const floods = disasterKind(Kind.FLOOD, Type.FLOOD, "floods", 100, "Small and flash floods are often missing");
export const volcanoes = disasterKind(
  Kind.VOLCANO,
  Type.VOLCANO,
  "volcanoes",
  20,
  "A volcano is a point: its ash cloud is not known",
);
export const droughts = disasterKind(
  Kind.DROUGHT,
  Type.DROUGHT,
  "droughts",
  300,
  "Droughts are reported up to 10 days late",
);
