import { type Event, Event_Status } from "../../../gen/worldmon/events/v1/event_pb.js";
import { Change_Type } from "../../../gen/worldmon/events/v1/events_pb.js";
import { Slice } from "../../base/slices.js";
import type { EventHistory, StoredEvent } from "../../store/history.js";
import { type Match, matchesAmong, type Selection } from "./selection.js";

const MAX_BATCH = 500;

/** `distanceKm` is unset when it no longer matches. */
export interface SelectedChange extends Match {
  type: Change_Type;
  /** False when only the revision before it was in the selection. */
  matches: boolean;
}

export interface ChangeLimits {
  /** A sequence number. */
  after: number;
  /** The sequence number at which the log is taken to end. */
  through: number;
  size: number;
  /** About how many revisions may be tested. */
  budget: number;
}

export interface ChangeScan {
  changes: SelectedChange[];
  /** The sequence number up to which the log was read. */
  reached: number;
  /** The highest sequence number on the way that retention had removed, or 0. */
  lastRemoved: number;
}

/** The next changes to events that are in the selection, or were until then. */
export async function scanChanges(
  history: EventHistory,
  selection: Selection,
  { after, through, size, budget }: ChangeLimits,
): Promise<ChangeScan> {
  const slice = new Slice();
  const changes: SelectedChange[] = [];
  let [reached, lastRemoved] = [after, 0];
  for (let tested = 0, limit = size; reached < through && tested < budget; limit = Math.min(MAX_BATCH, limit * 4)) {
    const batch = (await history.changesAfter(reached, limit)).filter(({ sequence }) => sequence <= through);
    const selected = await changesAmong(history, selection, batch);
    for (const { sequence } of batch) {
      // Sequence numbers are given out without a break.
      if (sequence > reached + 1) lastRemoved = sequence - 1;
      reached = sequence;
      const change = selected.get(sequence);
      if (change && changes.push(change) === size) return { changes, reached, lastRemoved };
    }
    if (batch.length < limit && reached < through) return { changes, reached: through, lastRemoved: through };
    tested += batch.length;
    if (slice.spent()) await slice.next();
  }
  return { changes, reached, lastRemoved };
}

/** By sequence number. */
async function changesAmong(
  history: EventHistory,
  selection: Selection,
  batch: readonly StoredEvent[],
): Promise<Map<number, SelectedChange>> {
  // An event keeps its kind, so the others' earlier revisions need not be read.
  const revisions = batch.filter(({ event }) => selection.kinds?.includes(event.kind) ?? true);
  const previous = await history.previousOf(revisions);
  const found = await matchesAmong(history, selection, [...revisions, ...previous.values()]);
  const matching = new Map(found.map((match) => [match.stored.sequence, match]));
  const changes = new Map<number, SelectedChange>();
  for (const stored of revisions) {
    const before = previous.get(stored.sequence);
    const match = matching.get(stored.sequence);
    if (!match && !(before && matching.has(before.sequence))) continue;
    const type = typeOf(stored.event, before?.event);
    changes.set(stored.sequence, { stored, distanceKm: match?.distanceKm, matches: !!match, type });
  }
  return changes;
}

function typeOf({ revision, status }: Event, before: Event | undefined): Change_Type {
  if (status === Event_Status.RETRACTED) return Change_Type.RETRACTED;
  if (revision === 1) return Change_Type.NEW;
  return status === Event_Status.ENDED && before?.status === Event_Status.ACTIVE
    ? Change_Type.ENDED
    : Change_Type.REVISED;
}
