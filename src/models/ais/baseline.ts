// What traffic is baseline: the baseline that AIS counts are compared with.
import { z } from "zod";
import { MINUTE_MS } from "../../base/time.js";
import { type Census, DARK_MS } from "./census.js";

/** An exponentially weighted mean and variance. */
export type MovingStats = readonly [samples: number, mean: number, variance: number];

export interface TrafficBaseline {
  learnedAtMs: number;
  /** Vessels present in all. */
  total: MovingStats;
  present: Map<number, MovingStats>;
  dark: Map<number, MovingStats>;
  chokepoints: Map<string, MovingStats>;
}

export const SAMPLES_NEEDED = 48;
const SAMPLE_EVERY_MS = 30 * MINUTE_MS;
/** A week of samples. */
const MEMORY_SAMPLES = 336;
const NO_SAMPLES: MovingStats = [0, 0, 0];

const Stats: z.ZodType<MovingStats, MovingStats> = z.tuple([z.number(), z.number(), z.number()]);
const statsBy = <Place>(place: z.ZodType<Place, Place>): z.ZodType<Map<Place, MovingStats>> =>
  z.codec(z.array(z.tuple([place, Stats])), z.custom<Map<Place, MovingStats>>(), {
    decode: (entries) => new Map(entries),
    encode: (map) => [...map],
  });

/** To and from the stored JSON. A change to it needs new archive keys, and a migration. */
export const baselineCodec: z.ZodType<TrafficBaseline> = z.object({
  learnedAtMs: z.number(),
  total: Stats,
  present: statsBy(z.number()),
  dark: statsBy(z.number()),
  chokepoints: statsBy(z.string()),
});

export function emptyBaseline(): TrafficBaseline {
  return { learnedAtMs: 0, total: NO_SAMPLES, present: new Map(), dark: new Map(), chokepoints: new Map() };
}

export function ifEstablished(stats: MovingStats | undefined): MovingStats | undefined {
  return stats && stats[0] >= SAMPLES_NEEDED ? stats : undefined;
}

/** Counts vary by at least their square root, however steady the samples have been. */
export function deviationOf([, mean, variance]: MovingStats): number {
  return Math.sqrt(Math.max(variance, mean, 1));
}

/** Takes a sample each half hour, unless reception had a recent break. Returns a new baseline, or the same one. */
export function updateBaseline(baseline: TrafficBaseline, census: Census): TrafficBaseline {
  // A last sample in the future was dated by a wrong clock, and must not stop the learning.
  if (census.listenedMs < DARK_MS || Math.abs(census.atMs - baseline.learnedAtMs) < SAMPLE_EVERY_MS) return baseline;
  const occupied = [...census.cells].filter(([, { present }]) => present > 0);
  const present = withCounts(baseline.present, new Map(occupied.map(([cell, count]) => [cell, count.present])));
  return {
    learnedAtMs: census.atMs,
    total: withCount(baseline.total, census.present),
    present,
    dark: new Map(
      [...present.keys()].map((cell) => [
        cell,
        withCount(baseline.dark.get(cell) ?? NO_SAMPLES, census.cells.get(cell)?.dark ?? 0),
      ]),
    ),
    chokepoints: withCounts(baseline.chokepoints, census.chokepoints),
  };
}

/** A place is learned from its first vessel on, and forgotten when it has long been empty. */
function withCounts<Place>(
  statsByPlace: ReadonlyMap<Place, MovingStats>,
  counts: ReadonlyMap<Place, number>,
): Map<Place, MovingStats> {
  const next = new Map<Place, MovingStats>();
  for (const place of new Set([...statsByPlace.keys(), ...counts.keys()])) {
    const stats = withCount(statsByPlace.get(place) ?? NO_SAMPLES, counts.get(place) ?? 0);
    if (counts.has(place) || stats[1] >= 0.05) next.set(place, stats);
  }
  return next;
}

function withCount(stats: MovingStats, count: number): MovingStats {
  const [samples, mean, variance] = stats;
  // An unusual count is cut to the usual range, so that a disruption does not soon become its own baseline.
  const reach = ifEstablished(stats) ? 2 * deviationOf(stats) : Number.POSITIVE_INFINITY;
  const difference = Math.min(Math.max(count - mean, -reach), reach);
  const weight = 1 / Math.min(samples + 1, MEMORY_SAMPLES);
  return [samples + 1, mean + weight * difference, (1 - weight) * (variance + weight * difference ** 2)];
}
