const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** Reads a decimal number. Unlike `Number`, it gives undefined, never 0, for an empty cell. */
export function parseNumber(text: string | null | undefined): number | undefined {
  const trimmed = text?.trim();
  if (!trimmed || !DECIMAL.test(trimmed)) return undefined;
  const value = Number(trimmed);
  return Number.isFinite(value) ? value : undefined;
}

export function round(value: number, decimals: number): number {
  // Adding 0 turns -0 into 0.
  return Number(value.toFixed(decimals)) + 0;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number | undefined {
  return values.length === 0 ? undefined : sum(values) / values.length;
}

/** Undefined when either side is unknown or there is no base to compare with. */
export function percentChange(from: number | undefined, to: number | undefined): number | undefined {
  return from === undefined || to === undefined || from === 0 ? undefined : ((to - from) / Math.abs(from)) * 100;
}

/** `percentChange` as replies give it. */
export function roundedChange(from: number | undefined, to: number | undefined, decimals = 4): number | undefined {
  const change = percentChange(from, to);
  return change === undefined ? undefined : round(change, decimals);
}

/** A count for a sentence, as 7,801,373, whatever the machine's locale. */
export function grouped(count: number): string {
  return count.toFixed(0).replace(/\B(?=(?:\d{3})+$)/g, ",");
}
