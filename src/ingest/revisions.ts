import { toBinary } from "@bufbuild/protobuf";
import {
  type Event,
  EventSchema,
  Event_Status as Status,
  Event_TimePrecision as TimePrecision,
} from "../../gen/worldmon/events/v1/event_pb.js";
import { MINUTE_MS } from "../base/time.js";
import type { StoredEvent } from "../store/history.js";
import type { Reply } from "./reply.js";

/** An event, and the id of the source that it follows. */
export type Revision = Pick<StoredEvent, "event" | "source">;

/** A record near the end of a period may have left it by a small correction of its time. */
const EDGE_MS = 5 * MINUTE_MS;

/** An event's own id, and those of the other records of the same happening. */
export function idsOf({ id, relatedIds }: Event): string[] {
  return [id, ...relatedIds];
}

export function withRelatedIds(event: Event, ids: readonly string[]): Event {
  const relatedIds = [...new Set([...event.relatedIds, ...ids])].filter((id) => id !== event.id).sort();
  return { ...event, relatedIds };
}

/** The event as `record` describes it. It keeps its identity. */
export function following(event: Event, record: Event): Event {
  const wasReportedEarlier =
    record.timePrecision === TimePrecision.REPORTED &&
    event.status === Status.ACTIVE &&
    event.startedAt < record.startedAt;
  const startedAt = wasReportedEarlier ? event.startedAt : record.startedAt;
  const { id, backfilled } = event;
  return withRelatedIds({ ...record, id, backfilled, startedAt }, [record.id, ...event.relatedIds]);
}

/** The event after its source stopped reporting it. */
export function whenAbsent(event: Event, { source, newestFetchMs }: Reply): Event {
  if (source.whenAbsent === "retracted") return { ...event, status: Status.RETRACTED };
  const endedAt = BigInt(Math.max(Number(event.startedAt), Math.trunc(newestFetchMs)));
  return { ...event, status: Status.ENDED, endedAt };
}

/** Whether it says something that the reply lacks this event. */
export function shouldHold({ source, period, ...reply }: Reply, event: Event): boolean {
  if (!reply.isWhole || source.whenAbsent === "unchanged") return false;
  if (source.whenAbsent === "ended") return reply.isCurrent && event.status === Status.ACTIVE;
  // The missing record may be one that could not be read.
  if (reply.hasUnreadableRecords) return false;
  if (reply.isCurrent && !source.archive && event.status === Status.ACTIVE) return true;
  const startedAtMs = Number(event.startedAt);
  return startedAtMs >= period.startMs + EDGE_MS && startedAtMs <= period.endMs - (reply.isCurrent ? 0 : EDGE_MS);
}

export function hasSameContent(a: Event, b: Event): boolean {
  return Buffer.compare(contentOf(a), contentOf(b)) === 0;
}

function contentOf(event: Event): Uint8Array {
  return toBinary(EventSchema, { ...event, revision: 0, firstSeenAt: 0n, recordedAt: 0n });
}
