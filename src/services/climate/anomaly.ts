import { create } from "@bufbuild/protobuf";
import {
  type ClimateAnomaly,
  ClimateAnomalySchema,
  ClimateAnomaly_Severity as Severity,
  ClimateAnomaly_Type as Type,
} from "../../../gen/worldmon/climate/v1/climate_pb.js";
import { mean, round, roundedChange } from "../../base/numbers.js";
import { DAY_MS, isoDate, yearOf } from "../../base/time.js";
import type { Weather } from "../../providers/open-meteo/index.js";
import type { ClimateZone } from "../../reference/climate-zones.js";

export const BASELINE_YEARS = 10;
const DAYS = 30;
const MIN_DAYS = 24;
/** Below this, one shower is hundreds of percent. */
const MIN_NORMAL_RAIN_MM = 0.5;

const TEMPERATURE = { moderate: 3, extreme: 5, above: Type.WARM, below: Type.COLD };
const RAIN = { moderate: 40, extreme: 80, above: Type.WET, below: Type.DRY };

/** A zone's weather this year, then one year before, and so on. */
type Years = readonly (Weather | undefined)[];

/** Undefined when neither temperature nor rain can be compared. */
export function anomalyOf(
  { name, location }: ClimateZone,
  years: Years,
  lastDayMs: number,
): ClimateAnomaly | undefined {
  const days = Array.from({ length: DAYS }, (_, back) => lastDayMs - back * DAY_MS);
  const temperature = means(years, "temperatureC", days);
  const rain = means(years, "rainMm", days);
  const tempDelta = temperature && round(temperature.recent - temperature.normal, 2);
  const precipDelta =
    rain && rain.normal >= MIN_NORMAL_RAIN_MM ? roundedChange(rain.normal, rain.recent, 1) : undefined;
  const [larger, smaller] = [...deviation(tempDelta, TEMPERATURE), ...deviation(precipDelta, RAIN)].sort(
    (a, b) => b.severity - a.severity || b.size - a.size,
  );
  if (!larger) return undefined;
  const isTie = larger.size === 0 || (larger.severity === smaller?.severity && larger.size === smaller.size);
  return create(ClimateAnomalySchema, {
    zone: name,
    location,
    tempDelta,
    precipDelta,
    severity: larger.severity,
    type: isTie ? Type.MIXED : larger.type,
    period: isoWeek(lastDayMs),
    startDate: isoDate(lastDayMs - (DAYS - 1) * DAY_MS),
    endDate: isoDate(lastDayMs),
  });
}

/** A day counts only when every year has it, so that both means cover the same part of the season. */
function means(years: Years, measure: keyof Weather, days: number[]): { recent: number; normal: number } | undefined {
  const whole = days
    .map((dayMs) => years.map((year, back) => year?.[measure].get(yearsBefore(dayMs, back))))
    .filter((values): values is number[] => !values.includes(undefined));
  const recent = mean(whole.flatMap((values) => values.slice(0, 1)));
  const normal = mean(whole.flatMap((values) => values.slice(1)));
  return whole.length < MIN_DAYS || recent === undefined || normal === undefined ? undefined : { recent, normal };
}

/** 29 February is the 28th in a year that lacks it. */
function yearsBefore(dayMs: number, years: number): number {
  const day = new Date(dayMs);
  const [year, month] = [day.getUTCFullYear() - years, day.getUTCMonth()];
  return Math.min(Date.UTC(year, month, day.getUTCDate()), Date.UTC(year, month + 1, 0));
}

function deviation(delta: number | undefined, scale: typeof RAIN): { severity: Severity; size: number; type: Type }[] {
  if (delta === undefined) return [];
  const size = Math.abs(delta);
  const severity =
    size >= scale.extreme ? Severity.EXTREME : size >= scale.moderate ? Severity.MODERATE : Severity.NORMAL;
  return [{ severity, size: round(size / scale.moderate, 6), type: delta > 0 ? scale.above : scale.below }];
}

/** A week belongs to the year of its Thursday. */
function isoWeek(dayMs: number): string {
  const thursdayMs = dayMs + (3 - ((new Date(dayMs).getUTCDay() + 6) % 7)) * DAY_MS;
  const year = yearOf(thursdayMs);
  const week = Math.floor((thursdayMs - Date.UTC(year, 0, 1)) / (7 * DAY_MS)) + 1;
  return `${year}-W${String(week).padStart(2, "0")}`;
}
