import {
  type ListWeatherAlertsRequest,
  WeatherAlert_Severity as Severity,
  type WeatherAlert,
} from "../../../gen/worldmon/hazard/v1/weather_pb.js";
import { newestFirst, type Position, sortedBy } from "../../base/order.js";
import { type Area, areaOf, type EventPlace, eventBounds } from "../../datasets/area.js";
import { isInForce, mergeCentres } from "../../datasets/weather-alerts.js";
import type { Box } from "../../geo/box.js";
import { overlaps } from "../../geo/cover.js";
import { CENTRES, tsunamiBulletins } from "../../providers/noaa-tsunami/index.js";
import { nwsHazards } from "../../providers/nws-alerts/index.js";
import { inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { type Page, pageSorted } from "../../request/pages.js";

const positionOf = ({ issuedAt, id }: WeatherAlert): Position => newestFirst(issuedAt, id);

const boundsByAlert = new WeakMap<WeatherAlert, Box[]>();

function isIn(area: Area, alert: WeatherAlert): boolean {
  // Outlines that are rounded outwards cross borders, but an alert for Detroit is not Canada's.
  if (area.country && area.radiusKm === 0) return alert.countries.includes(area.country);
  const { location, countries, geometry } = alert;
  const place: EventPlace = { location, countries, geometry, nationwide: false };
  const bounds = boundsByAlert.get(alert) ?? eventBounds(place);
  boundsByAlert.set(alert, bounds);
  const isNear = bounds.some((own) => area.boxes.some((box) => overlaps(own, box)));
  return isNear && area.distanceKm(place) !== undefined;
}

export async function listWeatherAlerts(
  request: ListWeatherAlertsRequest,
  context: RequestContext,
): Promise<{ alerts: WeatherAlert[]; pagination: Page<WeatherAlert>["pagination"] }> {
  const { kind, minSeverity, includeGeometry } = request;
  const area = await areaOf(request);
  const [hazards, ...centres] = await Promise.all([
    context.read(nwsHazards, null),
    ...CENTRES.map((centre) => context.read(tsunamiBulletins, centre)),
  ]);
  if (context.sourceReport.empty) throw context.toUnavailableError();
  const bulletins = centres.flatMap(({ value }) => value ?? []);
  const all = [...(hazards.value ?? []).map(({ alert }) => alert), ...mergeCentres(bulletins, context.nowMs)];
  const matches = (alert: WeatherAlert): boolean =>
    isInForce(alert, context.nowMs) &&
    (!kind || alert.kind === kind) &&
    (alert.severity ?? Severity.MINOR) >= minSeverity &&
    inCountries(request, alert.countries) &&
    (!area || isIn(area, alert));
  const { items, pagination } = pageSorted(context, sortedBy(all, positionOf), positionOf, matches);
  return { alerts: includeGeometry ? items : items.map((alert) => ({ ...alert, geometry: "" })), pagination };
}
