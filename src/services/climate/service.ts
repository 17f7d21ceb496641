import type { ClimateAnomaly } from "../../../gen/worldmon/climate/v1/climate_pb.js";
import { ClimateServiceRoutes } from "../../../gen/worldmon/climate/v1/climate_routes.js";
import { ApiError } from "../../base/errors.js";
import { type Position, sortedBy } from "../../base/order.js";
import { derivedFrom } from "../../feeds/derived.js";
import { boxOf, inBox } from "../../geo/box.js";
import { pastWeather, recentWeather, type WeatherSpan } from "../../providers/open-meteo/index.js";
import { openMeteo } from "../../providers/open-meteo/provider.js";
import { CLIMATE_ZONES } from "../../reference/climate-zones.js";
import type { RequestContext } from "../../request/context.js";
import { defineDomain } from "../../request/domain.js";
import { pageSorted } from "../../request/pages.js";
import { anomalyOf, BASELINE_YEARS } from "./anomaly.js";
import { getTemperatureTrend } from "./temperature-trend.js";

/** This year, then each baseline year, the latest first. */
type Spans = readonly [WeatherSpan, ...WeatherSpan[]];

const byZone = ({ zone }: ClimateAnomaly): Position => [zone, ""];

async function readSpans(context: RequestContext): Promise<Spans> {
  const recent = await context.need(recentWeather, null);
  const lastDay = new Date(recent.lastDayMs);
  const months = Array.from({ length: BASELINE_YEARS }, (_, index) => ({
    year: lastDay.getUTCFullYear() - 1 - index,
    month: lastDay.getUTCMonth(),
  }));
  const past = (await context.needSome(pastWeather, months)).flatMap((span) => span ?? []);
  if (past.length < BASELINE_YEARS) throw context.toUnavailableError();
  return [recent, ...past];
}

function compare(spans: Spans): { anomalies: ClimateAnomaly[]; missing: string[] } {
  const compared = CLIMATE_ZONES.map((zone, index) => {
    const years = spans.map(({ zones }) => zones[index]);
    return { zone, anomaly: anomalyOf(zone, years, spans[0].lastDayMs) };
  });
  const anomalies = compared.flatMap(({ anomaly }) => anomaly ?? []);
  const missing = compared.flatMap(({ zone, anomaly }) => (anomaly ? [] : zone.name));
  return { anomalies: sortedBy(anomalies, byZone), missing };
}

export const climate = defineDomain(ClimateServiceRoutes, {
  providers: { listClimateAnomalies: [openMeteo], getTemperatureTrend: [openMeteo] },
  create() {
    const comparisonOf = derivedFrom(compare);
    return {
      getTemperatureTrend,
      async listClimateAnomalies(request, context) {
        const { anomalies, missing } = comparisonOf(await readSpans(context));
        if (anomalies.length === 0)
          throw new ApiError("upstream_unavailable", `${openMeteo.id}: too few days have values to compare any zone.`);
        if (missing.length > 0)
          context.report(openMeteo, { partial: `Too few days have values for ${missing.join(", ")}` });
        const box = boxOf(request);
        const keep = ({ severity, location }: ClimateAnomaly): boolean =>
          severity >= request.minSeverity && inBox(box, location);
        const { items, pagination } = pageSorted(context, anomalies, byZone, keep);
        return { anomalies: items, pagination };
      },
    };
  },
});
