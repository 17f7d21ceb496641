import { create } from "@bufbuild/protobuf";
import { type Event, EventSchema, Event_Status as Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { messageOf } from "../base/errors.js";
import type { Log } from "../base/log.js";
import { Slice } from "../base/slices.js";
import { type BackgroundParts, backgroundContext } from "../request/background.js";
import { isUnavailable } from "../request/context.js";
import type { SourceReport } from "../request/source-report.js";
import { StoreError } from "../store/error.js";
import type { EventHistory, Period, StoredEvent } from "../store/history.js";
import { Failure } from "../upstream/failure.js";
import type { EventKind, EventSource, Observation } from "./event-source.js";

/** What one read of a source gave. */
export interface Reply {
  readonly source: EventSource;
  readonly period: Period;
  /** The period reaches the present, so the reply speaks for what is active now. */
  readonly isCurrent: boolean;
  readonly events: readonly Event[];
  readonly report: SourceReport;
  /** Whole and fresh. */
  readonly isWhole: boolean;
  /** A reply can be made of several fetches. */
  readonly oldestFetchMs: number;
  readonly newestFetchMs: number;
  readonly hasUnreadableRecords: boolean;
}

export interface ReadParts extends BackgroundParts {
  readonly events: EventHistory;
  readonly log: Log;
}

/** Reads a period, or by default the source's regular look back. Only a failure of the store makes it throw. */
export async function readSource(
  parts: ReadParts,
  { kind }: EventKind,
  source: EventSource,
  past?: Period,
): Promise<Reply> {
  const context = backgroundContext(parts);
  const { nowMs, sourceReport: report } = context;
  const period = past ?? { startMs: nowMs - source.lookBackMs, endMs: nowMs };
  const recorded = async (during: Period): Promise<Event[]> =>
    (await withShapes(parts.events, await parts.events.ofSource(source.id, during))).map(({ event }) => event);
  const events: Event[] = [];
  try {
    const slice = new Slice();
    for (const observation of await source.read({ context, period, recorded })) {
      events.push(eventOf(observation, kind, source));
      if (slice.spent()) await slice.next();
    }
  } catch (error) {
    if (error instanceof StoreError) throw error;
    if (!isUnavailable(error)) parts.log.error({ source: source.id, error: messageOf(error) }, "event source failed");
    if (!isUnavailable(error) || !(report.degraded || report.empty))
      report.add(source.provider, { failure: new Failure("unreadable", "its events could not be read") });
  }
  const contributions = report.entries().flatMap(([, all]) => all);
  const fetchTimes = contributions.flatMap(({ fetchedAtMs }) => fetchedAtMs ?? []);
  if (fetchTimes.length === 0) fetchTimes.push(nowMs);
  return {
    source,
    period,
    isCurrent: past === undefined,
    events,
    report,
    isWhole: !report.degraded && !report.empty,
    oldestFetchMs: Math.min(...fetchTimes),
    newestFetchMs: Math.max(...fetchTimes),
    hasUnreadableRecords: contributions.some(({ hasUnreadableRecords }) => hasUnreadableRecords),
  };
}

/** The same revisions, with their `geometry` filled in. */
export async function withShapes(events: EventHistory, stored: readonly StoredEvent[]): Promise<StoredEvent[]> {
  const sequences = stored.filter(({ hasGeometry }) => hasGeometry).map(({ sequence }) => sequence);
  const shapes = sequences.length > 0 ? await events.geometriesOf(sequences) : undefined;
  return stored.map((one) => {
    const geometry = shapes?.get(one.sequence);
    return geometry ? { ...one, event: { ...one.event, geometry } } : one;
  });
}

function eventOf(observation: Observation, kind: Event["kind"], { provider }: EventSource): Event {
  const event = create(EventSchema, observation);
  const status = event.status || (event.endedAt ? Status.ENDED : Status.ACTIVE);
  // Unknown has one form, so that every protocol leaves it out.
  const [severity, locationPrecision] = [event.severity || undefined, event.locationPrecision || undefined];
  return { ...event, kind, status, severity, locationPrecision, provider: provider.id };
}
