// Which of the Weather Service's alerts and the tsunami centres' bulletins hold at a given time.
import { WeatherAlert_Kind as Kind, type WeatherAlert } from "../../gen/worldmon/hazard/v1/weather_pb.js";
import { compareText } from "../base/order.js";
import { HOUR_MS } from "../base/time.js";
import { distanceKm } from "../geo/geometry.js";
import { noaaTsunami } from "../providers/noaa-tsunami/index.js";

/** A centre issues a bulletin about every hour while there is a threat, and its last may be missed. */
const BULLETIN_HOLDS_MS = 12 * HOUR_MS;
const STATEMENT_HOLDS_MS = 24 * HOUR_MS;
const SAME_QUAKE_KM = 200;
const SAME_QUAKE_MS = 6 * HOUR_MS;

/** When it ends or lapses. Undefined for an alert that holds for as long as the Weather Service lists it. */
export function endOf({ provider, kind, endsAt, updatedAt }: WeatherAlert): number | undefined {
  if (endsAt !== undefined) return Number(endsAt);
  if (provider !== noaaTsunami.id) return undefined;
  return Number(updatedAt) + (kind === Kind.TSUNAMI ? BULLETIN_HOLDS_MS : STATEMENT_HOLDS_MS);
}

export function isInForce(alert: WeatherAlert, nowMs: number): boolean {
  return (endOf(alert) ?? Number.POSITIVE_INFINITY) > nowMs;
}

function isSameQuake(a: WeatherAlert, b: WeatherAlert): boolean {
  if (a.sender === b.sender || a.kind !== b.kind || !a.location || !b.location) return false;
  return (
    Math.abs(Number(a.issuedAt - b.issuedAt)) <= SAME_QUAKE_MS && distanceKm(a.location, b.location) <= SAME_QUAKE_KM
  );
}

/** Where both centres report an earthquake, the record has the earlier one's id, and follows the worse that holds. */
export function mergeCentres(bulletins: readonly WeatherAlert[], nowMs: number): WeatherAlert[] {
  const left = new Set(bulletins.toSorted((a, b) => Number(a.issuedAt - b.issuedAt) || compareText(a.id, b.id)));
  const rank = (alert: WeatherAlert): number => (isInForce(alert, nowMs) ? 1 + (alert.severity ?? 0) : 0);
  const merged: WeatherAlert[] = [];
  for (const first of left) {
    left.delete(first);
    const second = [...left].find((other) => isSameQuake(first, other));
    if (!second) {
      merged.push(first);
      continue;
    }
    left.delete(second);
    const isOver = rank(first) === 0 && rank(second) === 0;
    const isSecondAhead = isOver ? Number(endOf(second)) > Number(endOf(first)) : rank(second) > rank(first);
    merged.push({
      ...(isSecondAhead ? second : first),
      id: first.id,
      issuedAt: first.issuedAt,
      relatedIds: [second.id],
    });
  }
  return merged;
}
