import type { DescMessage } from "@bufbuild/protobuf";
import { invalid, quoted } from "../../base/errors.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, parseUtc } from "../../base/time.js";
import { type Fields, fieldsByName, isTime } from "../fields.js";

export const TIME_FORMS =
  "Unix epoch milliseconds, an ISO 8601 date or time (UTC unless it has a zone), `now`, or `now-24h` (also `m`, `d` and `+`)";

const UNIT_MS: Readonly<Record<string, number>> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

/** People and models are bad at epoch arithmetic, so the command and MCP take times as they are written. */
export function resolveTimes(message: DescMessage, json: Fields, nowMs: number): Fields {
  const members = Object.entries(json).map(([name, value]) => {
    const field = fieldsByName(message).get(name);
    return [
      name,
      field && isTime(field) && typeof value === "string" ? timeOf(value.trim(), nowMs, field.name) : value,
    ];
  });
  return Object.fromEntries(members);
}

function timeOf(text: string, nowMs: number, name: string): number | null {
  if (!text) return null;
  // 2026 and 20260101 are meant as dates, and would silently ask about 1 January 1970.
  if (/^-?\d+$/.test(text) && !/^[12]\d{3}(\d{4})?$/.test(text)) return Number(text);
  const [isRelative, amount = "0", unit = "m"] = /^now(?:([+-]\d{1,6})([mhd]))?$/.exec(text) ?? [];
  const ms = isRelative ? nowMs + Number(amount) * (UNIT_MS[unit] ?? 0) : parseUtc(text);
  if (ms === undefined) throw invalid(`${name} must be ${TIME_FORMS.replaceAll("`", "")}, not ${quoted(text)}.`);
  return ms;
}
