export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** The last multiple of `spanMs` at or before `ms`. With DAY_MS, the start of the UTC day. */
export function floorTo(ms: number, spanMs: number): number {
  return Math.floor(ms / spanMs) * spanMs;
}

/** YYYY-MM-DD in UTC. */
export function isoDate(ms: number): string {
  return new Date(ms).toISOString().slice(0, 10);
}

/** YYYY-QN in UTC. */
export function isoQuarter(ms: number): string {
  return `${isoDate(ms).slice(0, 4)}-Q${Math.floor(new Date(ms).getUTCMonth() / 3) + 1}`;
}

/** YYYY-MM-DDTHH:MM:SSZ. */
export function isoSecond(ms: number): string {
  return `${new Date(ms).toISOString().slice(0, 19)}Z`;
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/;

/**
 * Reads an ISO 8601 date or time, as UTC when it has no zone. `Date.parse` would use the machine's zone, roll
 * 30 February into March and guess at other spellings; here those are undefined.
 */
export function parseUtc(text: string): number | undefined {
  const [, date, time = "00:00", zone = "Z"] = ISO_TIME.exec(text.trim()) ?? [];
  if (!date) return undefined;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(3).replace(":", "") || "00"}` : "Z";
  const ms = Date.parse(`${date}T${time}${offset}`);
  return Number.isNaN(ms) || isoDate(Date.parse(date)) !== date ? undefined : ms;
}

/** The calendar year in UTC. */
export function yearOf(ms: number): number {
  return new Date(ms).getUTCFullYear();
}

/** YYYYMMDDHHMMSS in UTC. */
export function compactTime(ms: number): string {
  return isoSecond(ms).replace(/\D/g, "");
}

/** Reads YYYYMMDDHHMMSS as UTC. */
export function parseCompactTime(text: string): number | undefined {
  const iso = text.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)$/, "$1-$2-$3T$4:$5:$6");
  return iso === text ? undefined : parseUtc(iso);
}
