// Times as people and models write them. HTTP, the command and MCP all read them here.
import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { Role } from "../../gen/worldmon/core/v1/options_pb.js";
import { type ApiError, invalid, quoted } from "../base/errors.js";
import { parseNumber } from "../base/numbers.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, parseUtc } from "../base/time.js";
import { type Fields, fieldInRole, fieldsByName, isTime, perDescriptor } from "./fields.js";

export const TIME_FORMS =
  "Unix epoch milliseconds, an ISO 8601 date or time (UTC unless it has a zone), `now`, or `now-24h` (also `m`, `d` and `+`)";

const UNIT_MS: Readonly<Record<string, number>> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

// In both, a space stands for the `+` that a query string turns into one. `M` is refused, as it often means months.
const RELATIVE = /^now(?:([ +-])(\d{1,6})([mhd]))?$/;
const SPACE_BEFORE_ZONE = /(?<=:\d\d(?:\.\d{1,9})?) {1,2}(?=\d\d(?::?\d\d)?$)/;

/** A time that stays in a bound request until `settleTimes`, as it depends on the clock or on another field. */
export class WrittenTime {
  constructor(
    readonly form: "relative" | "date" | "instant",
    /** From now if it is relative, and otherwise from the epoch. */
    readonly ms: number,
  ) {}

  at(nowMs: number): bigint {
    return BigInt(this.form === "relative" ? nowMs + this.ms : this.ms);
  }
}

/** Reads trimmed text that is not a number. */
export function readTime(text: string, path: string): WrittenTime {
  const [isRelative, sign, amount = "0", unit = "m"] = RELATIVE.exec(text.replace(/^now/i, "now")) ?? [];
  if (isRelative) return new WrittenTime("relative", (sign === "-" ? -1 : 1) * Number(amount) * (UNIT_MS[unit] ?? 0));
  const ms = parseUtc(text.replace(SPACE_BEFORE_ZONE, "+"));
  if (ms === undefined) throw notATime(text, path);
  return new WrittenTime(text.includes(":") ? "instant" : "date", ms);
}

function notATime(text: string, path: string): ApiError {
  return invalid(`${path} must be ${TIME_FORMS.replaceAll("`", "")}, not ${quoted(text)}.`);
}

const fieldsWithTimes = perDescriptor(({ fields }: DescMessage) =>
  fields.filter((field) => isTime(field) || (field.message && field.fieldKind !== "map")),
);

/** Turns a request's written times into numbers, in place. Returns the top-level ones that were relative. */
export function settleTimes(message: DescMessage, request: Fields, nowMs: number): [DescField, WrittenTime][] {
  widenSingleDay(message, request);
  const relative: [DescField, WrittenTime][] = [];
  for (const field of fieldsWithTimes(message)) {
    const value = request[field.localName];
    if (value instanceof WrittenTime) {
      request[field.localName] = value.at(nowMs);
      if (value.form === "relative") relative.push([field, value]);
    } else if (field.message && value) {
      for (const item of [value].flat()) settleTimes(field.message, item as Fields, nowMs);
    }
  }
  return relative;
}

/** A date is its midnight, but whoever gives one date as both ends means that day, and not its first millisecond. */
function widenSingleDay(message: DescMessage, request: Fields): void {
  const [startName, endName] = [Role.RANGE_START, Role.RANGE_END].map((role) => fieldInRole(message, role)?.localName);
  if (!startName || !endName) return;
  const [start, end] = [request[startName], request[endName]];
  if (isDate(start) && isDate(end) && start.ms === end.ms) request[endName] = BigInt(end.ms + DAY_MS - 1);
}

function isDate(value: unknown): value is WrittenTime {
  return value instanceof WrittenTime && value.form === "date";
}

/** The JSON of a request with its times as numbers, for the command and MCP, which show it again with the next page. */
export function resolveTimes(message: DescMessage, json: Fields, nowMs: number): Fields {
  const written = Object.entries(json).flatMap(([name, value]) => {
    const field = fieldsByName(message).get(name);
    return field && isTime(field) && typeof value === "string" ? { name, field, text: value.trim() } : [];
  });
  const times = Object.fromEntries(written.map(({ field, text }) => [field.localName, typedTime(text, field.name)]));
  settleTimes(message, times, nowMs);
  const numbers = written.map(({ name, field, text }) => [name, text ? Number(times[field.localName]) : null]);
  return { ...json, ...Object.fromEntries(numbers) };
}

function typedTime(text: string, path: string): number | WrittenTime | undefined {
  // Typed by hand, 2026 and 20260101 are meant as dates, and would silently ask about 1 January 1970.
  if (/^[12]\d{3}(\d{4})?$/.test(text)) throw notATime(text, path);
  return text ? (parseNumber(text) ?? readTime(text, path)) : undefined;
}
