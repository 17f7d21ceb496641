import { DAY_MS, SECOND_MS } from "../base/time.js";

/** The wait that a Retry-After header asks for, as seconds or as a date, up to a week. */
export function retryAfterMsOf(header: string | undefined, nowMs: number): number | undefined {
  const waitMs = /^\d+$/.test(header ?? "") ? Number(header) * SECOND_MS : Date.parse(header ?? "") - nowMs;
  return waitMs > 0 ? Math.min(waitMs, 7 * DAY_MS) : undefined;
}
