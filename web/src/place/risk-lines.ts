import type { history } from "../../../client/src/index.js";

/** Below this, the server calls a score's evidence thin. */
const LEAST_COVERAGE = 0.5;

export interface RiskLines {
  /** The start of every step, in epoch milliseconds. */
  times: number[];
  /** One for each version of the formula, with null at every step that has no score of that version. */
  lines: { version: number; values: (number | null)[] }[];
  /** How many steps were left empty because too little was known. */
  thinCount: number;
}

/** Lays the points of `risk/XX` and `risk/XX/coverage` on a grid of steps, so that no line can bridge a gap. */
export function riskLines(
  points: readonly history.SeriesPoint[],
  startMs: number,
  endMs: number,
  stepMs: number,
): RiskLines {
  const first = Math.floor(startMs / stepMs);
  const times = Array.from({ length: Math.floor(endMs / stepMs) - first + 1 }, (_, step) => (first + step) * stepMs);
  const isCoverage = ({ series }: history.SeriesPoint): boolean => series.endsWith("/coverage");
  const coverageAt = new Map(points.filter(isCoverage).map(({ at, value }) => [at, value]));
  const scores = points.filter((point) => !isCoverage(point));
  const sound = scores.filter(({ at }) => (coverageAt.get(at) ?? 0) >= LEAST_COVERAGE);
  const byTime = new Map(sound.map((point) => [point.at, point]));
  const lines = [...new Set(sound.map(({ formula_version }) => formula_version))].map((version) => ({
    version: version ?? 1,
    values: times.map((at) => {
      const point = byTime.get(at);
      return point && point.formula_version === version ? point.value : null;
    }),
  }));
  return { times, lines, thinCount: scores.length - sound.length };
}
