import { create } from "@bufbuild/protobuf";
import {
  type AisDensityZone,
  AisDensityZoneSchema,
  type AisDisruption,
} from "../../../gen/worldmon/maritime/v1/maritime_pb.js";
import { round } from "../../base/numbers.js";
import { DAY_MS } from "../../base/time.js";
import { deepFreeze } from "../../feeds/snapshot.js";
import { type Box, boxHolds } from "../../geo/box.js";
import { ifEstablished, SAMPLES_NEEDED, type TrafficBaseline } from "./baseline.js";
import { cellName, chokepointAt } from "./cells.js";
import { type Census, DARK_MS, PRESENT_MS } from "./census.js";
import { findDisruptions, percentFrom } from "./disruptions.js";

/** A census, compared with the baseline: all that a snapshot is made from, small enough to store each minute. */
export interface VesselTraffic {
  atMs: number;
  /** Busiest first, `ZONE_WIDTH` numbers each: cell, latitude, longitude, present, usual and last day's. NaN is unknown. */
  zones: Float32Array;
  disruptions: AisDisruption[];
  /** What is not compared yet, and why. */
  note: string | undefined;
  /** The vessels present, as `PositionRows` ordered by MMSI. Copies that version 0.1.0 stored lack them. */
  positions?: Uint8Array;
}

const ZONE_WIDTH = 6;
const MAX_ZONES = 500;
const FULL_INTENSITY_VESSELS = 1000;

export function trafficOf(census: Census, baseline: TrafficBaseline): VesselTraffic {
  const { atMs, listenedMs } = census;
  const cells = [...census.cells]
    .filter(([, { present }]) => present > 0)
    .sort(([a, first], [b, second]) => second.present - first.present || a - b);
  const zones = new Float32Array(cells.length * ZONE_WIDTH);
  for (const [index, [cell, count]] of cells.entries()) {
    const mean = (listenedMs >= PRESENT_MS ? ifEstablished(baseline.present.get(cell))?.[1] : undefined) ?? Number.NaN;
    const lastDay = listenedMs >= DAY_MS ? count.lastDay : Number.NaN;
    zones.set(
      [cell, count.latitudeSum / count.present, count.longitudeSum / count.present, count.present, mean, lastDay],
      index * ZONE_WIDTH,
    );
  }
  return { atMs, zones, disruptions: findDisruptions(census, baseline), note: noteOf(census, baseline) };
}

function noteOf({ listenedMs }: Census, { total }: TrafficBaseline): string | undefined {
  if (!ifEstablished(total))
    return `Usual traffic is still being learned (${total[0]} of ${SAMPLES_NEEDED} half-hourly samples), so no change or disruption is reported`;
  if (listenedMs >= DARK_MS) return undefined;
  return "After a break in reception, changes and congestion are not reported for 30 minutes, nor gaps for 90";
}

const built = new WeakMap<VesselTraffic, Map<number, AisDensityZone>>();

/** The busiest zones in the box, and how many it has in all. */
export function zonesIn(traffic: VesselTraffic, box: Box | undefined): { zones: AisDensityZone[]; total: number } {
  const known = built.get(traffic) ?? new Map<number, AisDensityZone>();
  built.set(traffic, known);
  const zones: AisDensityZone[] = [];
  let total = 0;
  for (let at = 0; at < traffic.zones.length; at += ZONE_WIDTH) {
    if (box && !boxHolds(box, traffic.zones[at + 1] as number, traffic.zones[at + 2] as number)) continue;
    if (++total > MAX_ZONES) continue;
    const zone = known.get(at) ?? deepFreeze(toZone(traffic.zones.subarray(at, at + ZONE_WIDTH)));
    known.set(at, zone);
    zones.push(zone);
  }
  return { zones, total };
}

function toZone([
  cell = 0,
  latitude = 0,
  longitude = 0,
  present = 0,
  mean = 0,
  lastDay = 0,
]: Float32Array): AisDensityZone {
  const location = { latitude: round(latitude, 3), longitude: round(longitude, 3) };
  return create(AisDensityZoneSchema, {
    id: cellName(cell),
    name: chokepointAt(location)?.name ?? cellName(cell),
    location,
    intensity: round(Math.min((100 * Math.log1p(present)) / Math.log1p(FULL_INTENSITY_VESSELS), 100), 1),
    deltaPct: percentFrom(mean, present),
    shipsPerDay: Number.isNaN(lastDay) ? undefined : lastDay,
    vesselCount: present,
    note: `${present} heard in the last 30 minutes${Number.isNaN(mean) ? "" : `, against a usual ${Math.round(mean)}`}.`,
  });
}
