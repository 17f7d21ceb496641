import { create } from "@bufbuild/protobuf";
import {
  type AisDisruption,
  AisDisruptionSchema,
  AisDisruptionSeverity as Severity,
  AisDisruptionType as Type,
} from "../../../gen/worldmon/maritime/v1/maritime_pb.js";
import { round } from "../../base/numbers.js";
import { compareText } from "../../base/order.js";
import { HOUR_MS } from "../../base/time.js";
import type { Point } from "../../geo/geometry.js";
import { chokepoints } from "../../reference/chokepoints.js";
import { deviationOf, ifEstablished, type MovingStats, type TrafficBaseline } from "./baseline.js";
import { cellName, chokepointAt } from "./cells.js";
import { type CellCount, type Census, DARK_MS, PRESENT_MS } from "./census.js";

const LEAST_VESSELS = 10;
const CONGESTED_FROM_RATIO = 1.25;
const GAP_FROM_RATIO = 2;
// With fewer still heard, the silence is more likely the provider's, or a receiver's, than the ships'.
const HEARD_IN_ALL_RATIO = 0.8;
const HEARD_IN_CELL_RATIO = 0.5;

/** Most severe first, then by id. */
export function findDisruptions(census: Census, baseline: TrafficBaseline): AisDisruption[] {
  return [...congestion(census, baseline), ...gaps(census, baseline)].sort(
    (a, b) => b.severity - a.severity || compareText(a.id, b.id),
  );
}

function centreOf({ present, latitudeSum, longitudeSum }: CellCount): Point {
  return { latitude: round(latitudeSum / present, 3), longitude: round(longitudeSum / present, 3) };
}

/** Undefined against a baseline of less than one vessel. */
export function percentFrom(mean: number, count: number): number | undefined {
  return mean >= 1 ? round((count / mean - 1) * 100, 1) : undefined;
}

function severityOfExcess(count: number, stats: MovingStats, fromRatio: number): Severity | undefined {
  const z = (count - stats[1]) / deviationOf(stats);
  if (count < LEAST_VESSELS || count < stats[1] * fromRatio || z < 3) return undefined;
  return z >= 6 ? Severity.HIGH : z >= 4.5 ? Severity.ELEVATED : Severity.LOW;
}

function congestion(census: Census, baseline: TrafficBaseline): AisDisruption[] {
  return chokepoints.flatMap(({ id, name, region, location, radiusKm }) => {
    const count = census.chokepoints.get(id) ?? 0;
    const stats = ifEstablished(baseline.chokepoints.get(id));
    const severity = stats && severityOfExcess(count, stats, CONGESTED_FROM_RATIO);
    if (!severity || census.listenedMs < PRESENT_MS) return [];
    return create(AisDisruptionSchema, {
      id: `congestion-${id}`,
      name,
      type: Type.CHOKEPOINT_CONGESTION,
      location,
      severity,
      changePct: percentFrom(stats[1], count),
      windowHours: Math.ceil(PRESENT_MS / HOUR_MS),
      vesselCount: count,
      region,
      description: `${count} vessels are within ${radiusKm} km, against a usual ${Math.round(stats[1])}.`,
    });
  });
}

function gaps(census: Census, baseline: TrafficBaseline): AisDisruption[] {
  if (census.listenedMs < DARK_MS || census.present < baseline.total[1] * HEARD_IN_ALL_RATIO) return [];
  return [...census.cells].flatMap(([cell, count]) => {
    const stats = ifEstablished(baseline.dark.get(cell));
    const severity = stats && severityOfExcess(count.dark, stats, GAP_FROM_RATIO);
    const leastHeard = Math.max((baseline.present.get(cell)?.[1] ?? 0) * HEARD_IN_CELL_RATIO, 1);
    if (!severity || count.present < leastHeard) return [];
    const location = centreOf(count);
    const chokepoint = chokepointAt(location);
    return create(AisDisruptionSchema, {
      id: `gap-${cellName(cell)}`,
      name: chokepoint?.name ?? cellName(cell),
      type: Type.GAP_SPIKE,
      location,
      severity,
      changePct: percentFrom(stats[1], count.dark),
      windowHours: Math.ceil(DARK_MS / HOUR_MS),
      darkShips: count.dark,
      vesselCount: count.present,
      region: chokepoint?.region,
      description: `${count.dark} vessels under way fell silent 30 to 90 minutes ago, against a usual ${Math.round(stats[1])}. Their AIS may be off or jammed, or a receiver may have failed.`,
    });
  });
}
