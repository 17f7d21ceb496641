import type { UnrestEvent } from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { Event_Kind as Kind } from "../../../gen/worldmon/events/v1/event_pb.js";
import { HOUR_MS } from "../../base/time.js";
import { UNREST } from "../../datasets/conflict-events.js";
import type { EventKind, Observation } from "../event-source.js";
import { conflictEvent, reported, researched, sameTownAndDay } from "./conflict-sources.js";

export function unrestEvent(id: string, record: UnrestEvent): Observation {
  return { ...conflictEvent(id, record), unrest: record };
}

export const unrest: EventKind = {
  kind: Kind.UNREST,
  sources: [researched("acled-unrest", UNREST, unrestEvent), reported("gdelt-unrest", UNREST, unrestEvent)],
  merge: sameTownAndDay,
  patienceMs: 3 * HOUR_MS,
};
