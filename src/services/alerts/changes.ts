// The change log, read with all that it takes to judge each change.

import { type Event, Event_Status } from "../../../gen/worldmon/events/v1/event_pb.js";
import { lazy } from "../../base/lazy.js";
import { DAY_MS, MINUTE_MS } from "../../base/time.js";
import { eventBounds } from "../../datasets/area.js";
import type { Box } from "../../geo/box.js";
import type { EventKind } from "../../ingest/event-source.js";
import type { EventHistory, StoredEvent } from "../../store/history.js";

const BATCH = 500;
/** A provider takes some minutes to publish, so what began this long before a watchlist can still be news to it. */
const PUBLISHING_MS = 15 * MINUTE_MS;
/** What had been over for this long when it was recorded is history, however it came. */
const NEWS_FOR_MS = 7 * DAY_MS;

/** A revision with its shape. */
export interface Placed {
  event: Event;
  bounds(): readonly Box[];
}

export interface Change extends Placed {
  sequence: number;
  source: string;
  previous: Placed | undefined;
  /** For a retraction: the event that this one turned out to be. */
  duplicateOf: string | undefined;
}

/** The next changes of the wanted kinds, and the sequence number up to which the log was read. */
export async function readChanges(
  history: EventHistory,
  { after, through }: { after: number; through: number },
  isWanted: (event: Event) => boolean,
): Promise<{ changes: Change[]; reached: number }> {
  const batch = await history.changesAfter(after, BATCH);
  const wanted = batch.filter(({ sequence, event }) => sequence <= through && isWanted(event));
  const previous = await history.previousOf(wanted);
  const shaped = [...wanted, ...previous.values()].filter(({ hasGeometry }) => hasGeometry);
  const geometries = await history.geometriesOf(shaped.map(({ sequence }) => sequence));
  const placed = (stored: StoredEvent): Placed => {
    const geometry = geometries.get(stored.sequence);
    const event = geometry ? { ...stored.event, geometry } : stored.event;
    return { event, bounds: lazy(() => eventBounds(event)) };
  };
  const changes = wanted.map((stored) => {
    const { sequence, source, event } = stored;
    const before = previous.get(sequence);
    const duplicateOf =
      event.status === Event_Status.RETRACTED
        ? wanted.find((other) => other.event.relatedIds.includes(event.id))?.event.id
        : undefined;
    return { ...placed(stored), sequence, source, previous: before && placed(before), duplicateOf };
  });
  return { changes, reached: batch.length < BATCH ? through : Math.min(through, batch.at(-1)?.sequence ?? through) };
}

/**
 * Whether a change is news to a watchlist made at `createdAtMs`. What began before then is news only when its source
 * was being read already: otherwise it comes from a first read or a catch-up.
 */
export async function isNews(
  history: EventHistory,
  kinds: readonly EventKind[],
  { event, source }: Change,
  createdAtMs: number,
): Promise<boolean> {
  const [startedAtMs, recordedAtMs] = [Number(event.startedAt), Number(event.recordedAt)];
  const isOver = event.status !== Event_Status.ACTIVE;
  if (isOver && Math.max(startedAtMs, Number(event.endedAt)) < recordedAtMs - NEWS_FOR_MS) return false;
  if (startedAtMs >= createdAtMs - PUBLISHING_MS) return true;
  const archive = kinds.flatMap(({ sources }) => sources).find(({ id }) => id === source)?.archive;
  const mayBeCatchUp = archive && (isOver || (event.revision === 1 && startedAtMs > recordedAtMs - archive.catchUpMs));
  const period = mayBeCatchUp ? { startMs: startedAtMs, endMs: startedAtMs } : { startMs: 0, endMs: recordedAtMs };
  return (await history.coveredPeriods([source], period, recordedAtMs - 1)).length > 0;
}
