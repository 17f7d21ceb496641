import { sum } from "../base/numbers.js";

export interface Trend {
  slope: number;
  /** Half the width of the slope's 95 % confidence interval. Undefined when too few values are independent. */
  margin: number | undefined;
}

/** Student's t for a two-sided 95 % interval, from 1 degree of freedom. */
const T_95 = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

/** Past the table, a series in 1 / degrees is within 0.003. */
function t95(degrees: number): number {
  return T_95[degrees - 1] ?? 1.96 + 2.372 / degrees + 2.823 / degrees ** 2;
}

/**
 * The least-squares line through at least three points, in order of x. Values that resemble their neighbours say less
 * than independent ones, so the margin uses the effective sample size, n (1 - r) / (1 + r).
 */
export function linearTrend(points: readonly { x: number; y: number }[]): Trend {
  const meanX = sum(points.map(({ x }) => x)) / points.length;
  const meanY = sum(points.map(({ y }) => y)) / points.length;
  const spreadX = sum(points.map(({ x }) => (x - meanX) ** 2));
  const slope = sum(points.map(({ x, y }) => (x - meanX) * (y - meanY))) / spreadX;

  const residuals = points.map(({ x, y }) => y - meanY - slope * (x - meanX));
  const squares = sum(residuals.map((residual) => residual ** 2));
  // On a straight line the residuals are only rounding errors.
  if (squares < 1e-12) return { slope, margin: 0 };
  const lagged = sum(residuals.map((residual, index) => residual * (residuals[index - 1] ?? 0)));
  const correlation = Math.max(0, lagged / squares);
  const degrees = Math.round((points.length * (1 - correlation)) / (1 + correlation)) - 2;
  return { slope, margin: degrees < 1 ? undefined : t95(degrees) * Math.sqrt(squares / degrees / spreadX) };
}
