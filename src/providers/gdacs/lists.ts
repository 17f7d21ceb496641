import { create } from "@bufbuild/protobuf";
import { type Cyclone, CycloneSchema } from "../../../gen/worldmon/hazard/v1/cyclones_pb.js";
import {
  type Disaster,
  type Disaster_AlertLevel,
  DisasterSchema,
  Disaster_Type as Type,
} from "../../../gen/worldmon/hazard/v1/disasters_pb.js";
import { type Earthquake, EarthquakeSchema } from "../../../gen/worldmon/seismology/v1/seismology_pb.js";
import { parseNumber } from "../../base/numbers.js";
import { DAY_MS, MINUTE_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { type DisasterType, endAfterQuiet, QUIET_MS } from "../../models/disasters.js";
import { gdacs } from "./provider.js";
import { commonFields, type Feature, type Listed, search, sizeIn } from "./search.js";

const FRESH_MS = 15 * MINUTE_MS;
/** Advisories come every 6 hours. */
const CYCLONE_QUIET_MS = DAY_MS;
/** So many do not end at once. */
const MANY = 5;

// Each search reaches back past the quiet time, so that an event is seen to end.
const DISASTERS = {
  [Type.FLOOD]: { code: "FL", days: 7, label: "floods", maxAgeMs: 5 * DAY_MS },
  [Type.VOLCANO]: { code: "VO", days: 7, label: "volcanoes", maxAgeMs: undefined },
  [Type.DROUGHT]: { code: "DR", days: 21, label: "droughts", maxAgeMs: 21 * DAY_MS },
} as const;

const hadManyActive = (previous: Listed<Disaster>[] = []): boolean =>
  previous.filter(({ record }) => !record.endedAt).length >= MANY;

export const gdacsDisasters = defineFeed<DisasterType, Listed<Disaster>[]>({
  id: "gdacs/disasters",
  provider: gdacs,
  freshForMs: () => FRESH_MS,
  maxContentAgeMs: (type) => DISASTERS[type].maxAgeMs,
  outageIfEmpty: { items: "events", applies: hadManyActive },
  label: (type) => DISASTERS[type].label,
  plausible: { read: [1, 500] },
  probe: () => Type.FLOOD,
  load: (type, io) =>
    search(io, DISASTERS[type].code, DISASTERS[type].days, (feature) =>
      create(DisasterSchema, {
        ...commonFields(feature),
        type,
        title: feature.properties.name,
        areaKm2: sizeIn("km2", feature),
        // `iscurrent` is of no use: it is false for most droughts that go on.
        endedAt: endAfterQuiet(feature.properties.todate, QUIET_MS[type], io.nowMs),
      }),
    ),
});

/** `TWO-E-26` is Two-E. */
function stormName(eventName: string): string {
  return eventName.replace(/-\d\d$/, "").replace(/\B[A-Z]+/g, (letters) => letters.toLowerCase());
}

export const gdacsCyclones = defineFeed<null, Listed<Cyclone>[]>({
  id: "gdacs/cyclones",
  provider: gdacs,
  freshForMs: () => FRESH_MS,
  outageIfEmpty: { items: "cyclones", applies: (previous = []) => previous.some(({ record }) => !record.endedAt) },
  plausible: { read: [0, 40] },
  probe: () => null,
  load: (_key, io) =>
    search(io, "TC", 5, (feature) => {
      const { eventname, severitydata, todate } = feature.properties;
      const peak = sizeIn("km/h", feature);
      return create(CycloneSchema, {
        ...commonFields(feature),
        name: stormName(eventname),
        // In "Tropical Depression (maximum wind speed of 287 km/h)" the class is the present one, and the speed the peak.
        classification: severitydata.severitytext.split(/[(>]/)[0]?.trim(),
        peakWindKmh: peak && Math.round(peak),
        endedAt: endAfterQuiet(todate, CYCLONE_QUIET_MS, io.nowMs),
      });
    }),
});

const EARTHQUAKE_DAYS = 2;

interface GradedEarthquake {
  earthquake: Earthquake;
  /** GDACS's own, which is not the USGS level that an `Earthquake` holds. */
  alertLevel: Disaster_AlertLevel | undefined;
}

function toEarthquake(feature: Feature): GradedEarthquake {
  const { eventid, country, fromdate, url, severitydata, alertlevel } = feature.properties;
  const earthquake = create(EarthquakeSchema, {
    id: `EQ-${eventid}`,
    place: country,
    magnitude: sizeIn("M", feature),
    depthKm: parseNumber(/Depth:\s*(-?[\d.]+)\s*km/.exec(severitydata.severitytext)?.[1]),
    location: feature.geometry,
    occurredAt: BigInt(fromdate),
    sourceUrl: url.report,
  });
  return { earthquake, alertLevel: alertlevel };
}

export const gdacsEarthquakes = defineFeed<null, Listed<GradedEarthquake>[]>({
  id: "gdacs/earthquakes",
  provider: gdacs,
  freshForMs: () => FRESH_MS,
  maxContentAgeMs: () => 2 * DAY_MS,
  outageIfEmpty: { items: "earthquakes", applies: (previous = []) => previous.length >= MANY },
  plausible: { read: [1, 1000] },
  probe: () => null,
  load: (_key, io) => search(io, "EQ", EARTHQUAKE_DAYS, toEarthquake),
});
