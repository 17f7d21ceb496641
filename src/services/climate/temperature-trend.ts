import type {
  GetTemperatureTrendRequestSchema,
  GetTemperatureTrendResponseSchema,
} from "../../../gen/worldmon/climate/v1/climate_pb.js";
import { invalid } from "../../base/errors.js";
import { round } from "../../base/numbers.js";
import { linearTrend } from "../../models/linear-trend.js";
import { openMeteo } from "../../providers/open-meteo/provider.js";
import { placeYearsOf, yearlyTemperatures } from "../../providers/open-meteo/years.js";
import type { Handler } from "../../request/domain.js";

const FEWEST_YEARS = 10;

export const getTemperatureTrend: Handler<
  typeof GetTemperatureTrendRequestSchema,
  typeof GetTemperatureTrendResponseSchema
> = async ({ lat, lon, startYear, endYear }, context) => {
  const key = placeYearsOf({ latitude: lat as number, longitude: lon as number }, context.nowMs);
  if (endYear !== undefined && startYear > endYear) throw invalid("start_year must not be after end_year.");
  if (startYear > key.lastYear) throw invalid(`start_year must not be after ${key.lastYear}, the latest whole year.`);
  const lastYear = Math.min(endYear ?? key.lastYear, key.lastYear);

  const { years, location, elevationM } = await context.need(yearlyTemperatures, key);
  const points = years.filter(({ year }) => year >= startYear && year <= lastYear);
  const asked = Array.from({ length: lastYear - startYear + 1 }, (_, index) => startYear + index);
  const missing = asked.filter((year) => !points.some((point) => point.year === year));
  if (missing.length > 0) context.report(openMeteo, { partial: `Too few days have values in ${missing.join(", ")}` });
  if (endYear !== undefined && endYear > lastYear) context.note(openMeteo, `The latest whole year is ${lastYear}`);
  if (points.length < FEWEST_YEARS) {
    context.note(openMeteo, `A trend needs at least ${FEWEST_YEARS} years`);
    return { points, location, elevationM };
  }

  const { slope, margin } = linearTrend(
    points.map(({ year, meanTemperatureC }) => ({ x: year / 10, y: meanTemperatureC })),
  );
  if (margin === undefined) context.note(openMeteo, "Neighbouring years are too alike to give the trend's uncertainty");
  const uncertaintyCPerDecade = margin === undefined ? undefined : round(margin, 3);
  return { points, location, elevationM, trendCPerDecade: round(slope, 3), uncertaintyCPerDecade };
};
