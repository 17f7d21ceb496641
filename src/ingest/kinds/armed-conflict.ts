import type { ArmedConflictEvent } from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { Event_Kind as Kind } from "../../../gen/worldmon/events/v1/event_pb.js";
import { HOUR_MS } from "../../base/time.js";
import { ARMED } from "../../datasets/conflict-events.js";
import type { EventKind, Observation } from "../event-source.js";
import { conflictEvent, reported, researched, sameTownAndDay } from "./conflict-sources.js";

export function armedConflictEvent(id: string, record: ArmedConflictEvent): Observation {
  return { ...conflictEvent(id, record), armedConflict: record };
}

export const armedConflict: EventKind = {
  kind: Kind.ARMED_CONFLICT,
  sources: [
    researched("acled-events", ARMED, armedConflictEvent),
    reported("gdelt-armed-events", ARMED, armedConflictEvent),
  ],
  merge: sameTownAndDay,
  patienceMs: 3 * HOUR_MS,
};
