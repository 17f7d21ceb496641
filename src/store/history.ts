import type { Event, Event_Confidence, Event_Kind, Event_Severity } from "../../gen/worldmon/events/v1/event_pb.js";
import type { Clock } from "../base/clock.js";
import type { Box } from "../geo/box.js";
import type { AlertStore } from "./alerts.js";
import type { Outbox } from "./outbox.js";
import type { SqlValue } from "./sql/database.js";

/** Both ends are included. */
export interface Period {
  startMs: number;
  endMs: number;
}

/** The lease that a writer took. While another holds it, or was the last to write under it, a write is a WriteConflict. */
export interface LeaseClaim {
  name: string;
  holder: string;
}

/** The next revision of an event. The store sets `revision`, `firstSeenAt` and `recordedAt`. */
export interface EventWrite {
  event: Event;
  /** The revision that this follows; 0 for a new event. The commit fails if that is no longer the latest. */
  previousRevision: number;
  /** The event source whose record it follows. */
  source: string;
  /** Together they hold the event's shape. Empty for an event that no area can match. */
  bounds: readonly Box[];
}

/** A time for which a source's reply was whole and fresh. */
export interface CoveredPeriod extends Period {
  source: string;
}

export interface EventBatch {
  events: readonly EventWrite[];
  covered: readonly CoveredPeriod[];
}

export interface StoredEvent {
  /** Its `geometry` is empty; see `geometriesOf`. It may be shared with other readers, so never change it. */
  event: Event;
  source: string;
  hasGeometry: boolean;
  /** The revision's place in the change log. */
  sequence: number;
}

export interface EventFilter {
  /** Events that overlap it. An active event lasts without end. */
  period?: Period;
  kinds?: readonly Event_Kind[];
  /** An unknown severity counts as MINOR. */
  minSeverity?: Event_Severity;
  minConfidence?: Event_Confidence;
  countries?: readonly string[];
  /** Keeps at least the events whose bounds touch one of these. The caller tests the shapes exactly. */
  boxes?: readonly Box[];
  /** Leaves out the events that `count` finds `within` this box. */
  notWithin?: Box | undefined;
}

export interface EventQuery extends EventFilter {
  period: Period;
  /** The revisions that were the latest at this time. Default: the latest now. */
  asOfMs?: number;
  /** Continues after this event. */
  after?: { startedAtMs: number; id: string };
  limit: number;
}

export interface CountQuery extends Omit<EventQuery, "after" | "limit" | "boxes" | "notWithin"> {
  /** Only events whose bounds lie inside this box and clear of its edges, so that their shapes need no test. */
  within?: Box | undefined;
}

export interface EventCount {
  /** The start of the step in which the events began, or of the period for those that began before it. */
  atMs: number;
  kind: Event_Kind;
  severity: Event_Severity;
  /** Set when counting by country. An event counts once in each of its countries, and under "" with none. */
  country?: string;
  count: number;
}

/** Every revision of every event, in order of recording. */
export interface EventHistory {
  /** Writes all of the batch or none, and has it on disk before it resolves. */
  commit(batch: EventBatch, lease?: LeaseClaim): Promise<void>;
  /** Without retracted events, newest start first and then by id. Fewer than `limit` means that there are no more. */
  find(query: EventQuery): Promise<StoredEvent[]>;
  /** What `find` would give, counted in steps that are aligned to the epoch. Without `asOfMs`, it is not of one moment. */
  count(query: CountQuery, stepMs: number, byCountry: boolean): Promise<EventCount[]>;
  /** The latest revision for each id that is known, be it an event's own id or one of its `relatedIds`. */
  latest(ids: readonly string[]): Promise<Map<string, StoredEvent>>;
  /** Oldest first. Takes a related id too. */
  revisionsOf(id: string, asOfMs?: number): Promise<StoredEvent[]>;
  /** The revision before each of these, by the later one's sequence number. A first revision has none. */
  previousOf(revisions: readonly StoredEvent[]): Promise<Map<number, StoredEvent>>;
  /** The latest revisions that follow a source and overlap the period, without retracted ones. */
  ofSource(source: string, period: Period): Promise<StoredEvent[]>;
  /** GeoJSON text, by sequence number, for those revisions that have a shape. */
  geometriesOf(sequences: readonly number[]): Promise<Map<number, string>>;
  /** The next revisions in the change log. They are numbered from 1 in order of commit, and only removal leaves a hole. */
  changesAfter(sequence: number, limit: number): Promise<StoredEvent[]>;
  /** The end of the change log, now or at a past time. 0 when it was empty. */
  lastSequence(asOfMs?: number): Promise<number>;
  /** Those that overlap the period, as they were known at `asOfMs`, with touching periods of one source joined. */
  coveredPeriods(sources: readonly string[], period: Period, asOfMs?: number): Promise<CoveredPeriod[]>;
}

export interface SeriesPoint {
  series: string;
  atMs: number;
  value: number;
}

/** A computed answer, such as a country's risk score with its components and sources, as protobuf bytes. */
export interface Assessment {
  /** What was computed, such as `risk`. */
  name: string;
  recordedAtMs: number;
  bytes: Uint8Array;
}

/** Computed answers and the numbers in them, over time. */
export interface SeriesHistory {
  /** Writes both or neither. A point for a series and time that exists already is left as it is. */
  record(
    entry: { assessment?: Omit<Assessment, "recordedAtMs">; points: readonly SeriesPoint[] },
    lease?: LeaseClaim,
  ): Promise<void>;
  /** The last one recorded by `asOfMs`. Default: the latest. */
  assessment(name: string, asOfMs?: number): Promise<Assessment | undefined>;
  /** When the oldest one that is still kept was recorded. */
  earliest(name: string): Promise<number | undefined>;
  /** Each series with the times of its first and last points, ordered by name. */
  list(): Promise<({ series: string } & Period)[]>;
  /** Ordered by series and time. With a step, only the last point in each step. */
  points(series: readonly string[], period: Period, stepMs: number | undefined, limit: number): Promise<SeriesPoint[]>;
}

export interface HistoryOutline {
  /** The format of the tables. */
  version: number;
  rows: number;
  /** The last row of some tables, by which a store knows a backup of its own past. */
  marks: Record<string, number[]>;
}

export interface RowBatch {
  table: string;
  columns: string[];
  rows: SqlValue[][];
}

/** A whole history, in a form that every backend shares. */
export interface HistoryRows {
  outline: HistoryOutline;
  batches: AsyncIterable<RowBatch>;
}

export type HistoryRestored = "added" | "replaced" | "already there";

export interface HistoryCopy {
  /** As of one moment. `work` gets undefined when nothing was ever recorded, and must not use the history otherwise. */
  read<Result>(work: (rows: HistoryRows | undefined) => Promise<Result>): Promise<Result>;
  /** All or nothing, and nothing if `beforeCommit` fails. Another history is a UsageError, unless it may be replaced. */
  restore(rows: HistoryRows, options: { replace: boolean; beforeCommit(): Promise<void> }): Promise<HistoryRestored>;
}

/** What this server knew, and when. It is users' data: only `removeBefore` deletes any. */
export interface History {
  readonly events: EventHistory;
  readonly series: SeriesHistory;
  readonly alerts: AlertStore;
  readonly outbox: Outbox;
  readonly copy: HistoryCopy;
  /** Makes sure that nothing more is recorded at or before this time, so that an answer as of it never changes. */
  seal(asOfMs: number): Promise<void>;
  /** The time, less any jump of the clock that may yet be corrected. */
  trustedNow(): Promise<number>;
  /** Removes a bounded number of records that ended, and were recorded, before this time. Resolves to true while more remain. */
  removeBefore(timeMs: number): Promise<boolean>;
  /** The bytes that its database takes on disk. */
  size(): Promise<number>;
  /** The same history, written at the times of another clock and without checking leases. For the sandbox's past. */
  datedBy(clock: Clock): History;
}
