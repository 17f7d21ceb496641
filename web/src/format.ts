export const HOUR_MS = 3_600_000;

const UNITS: [name: string, ms: number][] = [
  ["years", 365 * 24 * HOUR_MS],
  ["days", 24 * HOUR_MS],
  ["h", HOUR_MS],
  ["min", 60_000],
];

export function ago(timeMs: number): string {
  const ageMs = Date.now() - timeMs;
  const [name, ms] = UNITS.find(([, ms]) => Math.abs(ageMs) >= 2 * ms) ?? [];
  if (!ms) return "just now";
  const span = `${Math.floor(Math.abs(ageMs) / ms)} ${name}`;
  return ageMs > 0 ? `${span} ago` : `in ${span}`;
}

export function when(timeMs: number | undefined): string | undefined {
  return timeMs ? `${minute(timeMs)} UTC, ${ago(timeMs)}` : undefined;
}

/** In UTC, such as `2026-10-14 12:20`. */
export function minute(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, 16).replace("T", " ");
}

/** For what is known only by its UTC day, of which an hour or an age in hours would be invented. */
export function day(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, 10);
}

/** Undefined stays undefined, so that an unknown figure is left out. */
export function amount(value: number | undefined, unit = "", decimals = 0): string | undefined {
  return value === undefined
    ? undefined
    : `${value.toLocaleString("en", { maximumFractionDigits: decimals })} ${unit}`.trim();
}

/** `TREND_RISING` is "rising". */
export function words(name: string | undefined, prefix = ""): string | undefined {
  return name?.replace(prefix, "").replaceAll("_", " ").toLowerCase();
}

const regionNames = new Intl.DisplayNames("en", { type: "region" });

export function countryName(code: string): string | undefined {
  return /^[A-Z]{2}$/.test(code) ? regionNames.of(code) : undefined;
}
