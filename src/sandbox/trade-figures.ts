import { round } from "../base/numbers.js";
import { noise } from "./sample.js";

export const yearsTo = (last: number): number[] => Array.from({ length: 32 }, (_, back) => last - back);

export function dollarsOf(year: number, isTotal: boolean, ...seeds: (string | number)[]): number {
  const size = (isTotal ? 2e12 : 1e11) * (0.3 + noise(...seeds));
  return Math.round(size * 1.04 ** (year - 2025) * (0.94 + 0.12 * noise(year, ...seeds)));
}

export function percentOf(year: number, indicator: string, ...seeds: string[]): number {
  const factor = /BND|_B_/.test(indicator) ? 2 : indicator.startsWith("AHS") ? 0.7 : 1;
  return round(factor * (2 + 9 * noise(...seeds)) * 0.99 ** (year - 2025) * (0.97 + 0.06 * noise(year, ...seeds)), 2);
}
