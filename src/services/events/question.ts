// What the operations share: reading the filters, and saying how far the answer can be relied on.

import { type Event, type Event_Kind, Event_KindSchema } from "../../../gen/worldmon/events/v1/event_pb.js";
import type { ListEventsRequest } from "../../../gen/worldmon/events/v1/events_pb.js";
import { invalid } from "../../base/errors.js";
import { withNumber } from "../../base/extended.js";
import { DAY_MS, isoSecond } from "../../base/time.js";
import { type AreaRequest, areaOf } from "../../datasets/area.js";
import type { Match, Selection } from "../../datasets/events/selection.js";
import { watchlistAreas } from "../../datasets/watchlists/saved.js";
import type { Ingestion } from "../../ingest/ingestion.js";
import { coverageOf, type KindCoverage } from "../../ingest/kind-coverage.js";
import { type CountryFilter, countriesOf } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { type RangeRequest, rangeOf } from "../../request/range.js";
import type { History, Period } from "../../store/history.js";

export const ALL_KINDS: readonly Event_Kind[] = Event_KindSchema.values.map(({ number }) => number).filter(Boolean);

export interface EventDeps {
  readonly history: History;
  readonly ingestion: Ingestion;
}

type Filters = AreaRequest &
  CountryFilter &
  Pick<ListEventsRequest, "kinds" | "minSeverity" | "minConfidence" | "watchlistId">;

/** All of the filters but the range. */
export async function selectionOf(request: Filters, context: RequestContext): Promise<Selection> {
  const { kinds, minSeverity, minConfidence } = request;
  const countries = countriesOf(request);
  const area = await areaOf(request);
  if (area && request.watchlistId) throw invalid("Give one area, not watchlist_id as well as another.");
  return {
    kinds: kinds.length > 0 ? ALL_KINDS.filter((kind) => kinds.includes(kind)) : undefined,
    minSeverity,
    minConfidence,
    countries: countries.length > 0 ? countries : undefined,
    areas: request.watchlistId ? await watchlistAreas(context, request.watchlistId) : area && [area],
  };
}

/** By default, the 24 hours before `momentMs`. */
export function periodOf(request: RangeRequest, momentMs: number): Period {
  return rangeOf(request, momentMs, DAY_MS);
}

export function pastTime(time: bigint | undefined, field: string, { nowMs }: RequestContext): number | undefined {
  if (time === undefined) return undefined;
  if (time > nowMs)
    throw invalid(`${field} must not be in the future. The time here is ${nowMs} (${isoSecond(nowMs)}).`);
  return Number(time);
}

/** Brings the kinds up to date and names their providers. From then on, the answer as of `asOfMs` cannot change. */
export async function prepare(
  { history, ingestion }: EventDeps,
  context: RequestContext,
  kinds: readonly Event_Kind[] | undefined,
  asOfMs: number | undefined,
): Promise<void> {
  const asked = kinds ? ingestion.kinds.filter(({ kind }) => kinds.includes(kind)) : ingestion.kinds;
  await ingestion.prepare(asked, context);
  if (asOfMs !== undefined) await history.seal(asOfMs);
  else context.dependsOn(() => history.events.lastSequence());
}

/** Call it after `prepare`. A provider's failure now says nothing of a past moment. */
export function coverageFor(
  { history, ingestion }: EventDeps,
  { sourceReport, nowMs }: RequestContext,
  { kinds = ALL_KINDS, countries, areas }: Selection,
  period: Period,
  asOfMs: number | undefined,
): Promise<KindCoverage[]> {
  return coverageOf(history.events, ingestion.kinds, {
    kinds,
    countries,
    areas,
    period,
    asOfMs,
    nowMs: asOfMs ?? nowMs,
    isFailing: (provider) => asOfMs === undefined && sourceReport.hasFailed(provider),
    isLoading: (provider) => asOfMs === undefined && sourceReport.isLoading(provider),
  });
}

/** Distances are given to the metre. */
export function toEvent({ stored: { event }, distanceKm }: Match, geometry?: string): Event {
  const km = distanceKm === undefined ? undefined : Math.round(distanceKm * 1000) / 1000;
  if (geometry) return { ...event, distanceKm: km, geometry };
  return km === undefined ? event : withNumber(event, "distanceKm", km);
}
