// What traffic is usual: the baseline that AIS counts are compared with.
import { MINUTE_MS } from "../../base/time.js";
import { type Census, DARK_MS } from "./census.js";

/** A mean and variance in which old samples fade. */
export type Level = readonly [samples: number, mean: number, variance: number];

export interface TrafficBaseline {
  learnedAtMs: number;
  /** Vessels present in all. */
  total: Level;
  present: Map<number, Level>;
  dark: Map<number, Level>;
  chokepoints: Map<string, Level>;
}

export const SAMPLES_NEEDED = 48;
const SAMPLE_EVERY_MS = 30 * MINUTE_MS;
/** A week of samples. */
const MEMORY_SAMPLES = 336;
const UNLEARNED: Level = [0, 0, 0];

export function nothingLearned(): TrafficBaseline {
  return { learnedAtMs: 0, total: UNLEARNED, present: new Map(), dark: new Map(), chokepoints: new Map() };
}

export function learned(level: Level | undefined): Level | undefined {
  return level && level[0] >= SAMPLES_NEEDED ? level : undefined;
}

/** Counts vary by at least their square root, however steady the samples have been. */
export function deviationOf([, mean, variance]: Level): number {
  return Math.sqrt(Math.max(variance, mean, 1));
}

/** Takes a sample each half hour, of a census that no break of ours has marked. It changes nothing in place. */
export function learnFrom(usual: TrafficBaseline, census: Census): TrafficBaseline {
  if (census.listenedMs < DARK_MS || census.atMs - usual.learnedAtMs < SAMPLE_EVERY_MS) return usual;
  const occupied = [...census.cells].filter(([, { present }]) => present > 0);
  const present = withCounts(usual.present, new Map(occupied.map(([cell, count]) => [cell, count.present])));
  return {
    learnedAtMs: census.atMs,
    total: withCount(usual.total, census.present),
    present,
    dark: new Map(
      [...present.keys()].map((cell) => [
        cell,
        withCount(usual.dark.get(cell) ?? UNLEARNED, census.cells.get(cell)?.dark ?? 0),
      ]),
    ),
    chokepoints: withCounts(usual.chokepoints, census.chokepoints),
  };
}

/** A place is learned from its first vessel on, and forgotten when it has long been empty. */
function withCounts<Place>(levels: ReadonlyMap<Place, Level>, counts: ReadonlyMap<Place, number>): Map<Place, Level> {
  const next = new Map<Place, Level>();
  for (const place of new Set([...levels.keys(), ...counts.keys()])) {
    const level = withCount(levels.get(place) ?? UNLEARNED, counts.get(place) ?? 0);
    if (counts.has(place) || level[1] >= 0.05) next.set(place, level);
  }
  return next;
}

function withCount(level: Level, count: number): Level {
  const [samples, mean, variance] = level;
  // An unusual count is cut to the usual range, so that a disruption does not soon become its own baseline.
  const reach = learned(level) ? 2 * deviationOf(level) : Number.POSITIVE_INFINITY;
  const difference = Math.min(Math.max(count - mean, -reach), reach);
  const weight = 1 / Math.min(samples + 1, MEMORY_SAMPLES);
  return [samples + 1, mean + weight * difference, (1 - weight) * (variance + weight * difference ** 2)];
}
