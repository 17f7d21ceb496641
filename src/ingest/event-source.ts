import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Event, Event_Kind, EventSchema } from "../../gen/worldmon/events/v1/event_pb.js";
import type { Box } from "../geo/box.js";
import type { RequestContext } from "../request/context.js";
import type { Period } from "../store/history.js";
import type { Provider } from "../upstream/provider.js";

/**
 * One provider's record, in the form of an event. Its id starts with the provider's id, and stays the same from one
 * reply to the next. The engine sets the kind, the provider, the revision and the times of recording. Leave out values
 * that change with every reply, since each change is a revision.
 */
export type Observation = MessageInitShape<typeof EventSchema> & { id: string };

export interface SourceRead {
  /** The source reads through this, and `allPages` walks a dataset with it. The engine learns from its source report whether the reply was whole and fresh. */
  context: RequestContext;
  /** The time to report on. A source with no archive gives what holds now. */
  period: Period;
  /** This source's recorded events that overlap a period, with their shapes, for a source that builds on them. */
  recorded(period: Period): Promise<Event[]>;
}

/** Where a source can see, when that is not the whole world. */
export interface SourceExtent {
  countries?: readonly string[];
  boxes?: readonly Box[];
  /** For `coverage`, such as "United States airports only". */
  note: string;
}

/** How far back a provider can be asked. */
export interface SourceArchive {
  /** The earliest time that it has. */
  startsAtMs(nowMs: number): number;
  /** The longest period for one read. */
  stepMs: number;
  /** How much of the past a first start, or one after downtime, fetches without being asked. */
  catchUpMs: number;
}

/** One provider's events of one kind. */
export interface EventSource {
  /** Stored with each event, so it never changes. Such as `usgs-earthquakes`. */
  readonly id: string;
  readonly provider: Provider;
  readonly everyMs: number;
  /** How far back each regular read looks, since the provider revises its records. */
  readonly lookBackMs: number;
  /** Undefined for a provider that only says what holds now. */
  readonly archive?: SourceArchive;
  readonly extent?: SourceExtent;
  /** What `coverage` always says of it, such as the smallest fire that is kept. */
  readonly note?: string;
  /** It adds detail to the kind's events, but sees too few of them to make the kind's coverage complete. */
  readonly isSupplementary?: boolean;
  /** What becomes of a recorded event that a whole, fresh reply should have held and did not. */
  readonly whenAbsent: "ended" | "retracted" | "unchanged";
  read(read: SourceRead): Promise<readonly Observation[]>;
}

/** Finds that two providers report one happening. */
export interface MergeRule {
  /** Only events that overlap in time, give or take this much, are compared. */
  readonly withinMs: number;
  isSame(a: Event, b: Event): boolean;
}

/** All that the engine needs to know of a kind. */
export interface EventKind {
  readonly kind: Event_Kind;
  /** Best first: a merged event follows the record of the first source that has one. */
  readonly sources: readonly EventSource[];
  readonly merge?: MergeRule;
  /** How long the kind may go without a whole, fresh reply before it counts as blind. */
  readonly patienceMs: number;
}
