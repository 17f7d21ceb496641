// What the operations share: reading the filters, and saying how far the answer can be relied on.
import { type Event, type Event_Kind, Event_KindSchema } from "../../../gen/worldmon/events/v1/event_pb.js";
import type { ListEventsRequest } from "../../../gen/worldmon/events/v1/events_pb.js";
import { invalid } from "../../base/errors.js";
import { withField } from "../../base/extended.js";
import { DAY_MS, isoSecond } from "../../base/time.js";
import { type AreaRequest, areaOf } from "../../datasets/area.js";
import type { Match, Selection } from "../../datasets/events/selection.js";
import type { Ingestion } from "../../ingest/ingestion.js";
import { coverageOf, type KindCoverage } from "../../ingest/kind-coverage.js";
import type { RequestContext } from "../../request/context.js";
import { type RangeRequest, rangeOf } from "../../request/range.js";
import type { History, Period } from "../../store/history.js";

const ALL_KINDS: readonly Event_Kind[] = Event_KindSchema.values.map(({ number }) => number).filter(Boolean);
const MAX_GAPS = 20;

export interface EventDeps {
  readonly history: History;
  readonly ingestion: Ingestion;
}

type Filters = AreaRequest & Pick<ListEventsRequest, "kinds" | "minSeverity" | "minConfidence" | "countries">;

/** All of the filters but the range. */
export async function selectionOf(request: Filters): Promise<Selection> {
  const { kinds, minSeverity, minConfidence, countries } = request;
  const area = await areaOf(request);
  return {
    kinds: kinds.length > 0 ? ALL_KINDS.filter((kind) => kinds.includes(kind)) : undefined,
    minSeverity,
    minConfidence,
    countries: countries.length > 0 ? [...new Set(countries)] : undefined,
    areas: area && [area],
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
  });
}

export function toCoverage({ kind, complete, gaps, note }: KindCoverage) {
  const lastEndMs = gaps.at(-1)?.endMs ?? 0;
  const listed = gaps.slice(0, MAX_GAPS).map(({ startMs, endMs }, index) => ({
    start: BigInt(startMs),
    end: BigInt(index === MAX_GAPS - 1 ? lastEndMs : endMs),
  }));
  return { kind, complete, gaps: listed, note };
}

/** Distances are given to the metre. */
export function toEvent({ stored: { event }, distanceKm }: Match, geometry?: string): Event {
  const km = distanceKm === undefined ? undefined : Math.round(distanceKm * 1000) / 1000;
  if (geometry) return { ...event, distanceKm: km, geometry };
  return km === undefined ? event : withField(event, "distanceKm", km);
}
