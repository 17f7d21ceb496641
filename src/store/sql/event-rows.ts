// How a revision of an event is stored.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { type Event, Event_Status, EventSchema } from "../../../gen/worldmon/events/v1/event_pb.js";
import type { EventWrite, StoredEvent } from "../history.js";
import { checked, SMALL_CHUNKS, withChecksum } from "./checksum.js";
import type { Sql } from "./database.js";
import { cellsToWrite, durationClass, enclosingRange, gradeKey, sourceKey } from "./index-keys.js";

export interface FilterColumns {
  /** Negated, so that one ascending key gives the newest first and then the lowest id. */
  minus_started_at: number;
  /** Null while the event goes on. */
  ended_at: number | null;
  kind: number;
  severity: number;
  confidence: number;
  countries: string;
  south: number | null;
  north: number | null;
  west: number | null;
  east: number | null;
}

/** What it takes to find a revision's rows in the index. */
export interface Indexed extends Pick<FilterColumns, "minus_started_at" | "ended_at"> {
  id: string;
  /** Separated by newlines. Empty for a retracted event, which is not in the index. */
  index_keys: string;
}

export function filterColumnsOf({ event, bounds }: EventWrite): FilterColumns {
  const startedAt = Number(event.startedAt);
  const range = bounds.length > 0 ? enclosingRange(bounds) : undefined;
  return {
    minus_started_at: 0 - startedAt,
    ended_at: event.status === Event_Status.ACTIVE ? null : Math.max(startedAt, Number(event.endedAt)),
    kind: event.kind,
    severity: event.severity ?? 0,
    confidence: event.confidence,
    countries: [...new Set(event.countries)].join(),
    south: range?.south ?? null,
    north: range?.north ?? null,
    west: range?.west ?? null,
    east: range?.east ?? null,
  };
}

export function indexKeysOf({ event, source, bounds }: EventWrite): string[] {
  if (event.status === Event_Status.RETRACTED) return [];
  const grade = gradeKey(event.kind, event.severity ?? 0, event.confidence);
  return [grade, sourceKey(source), ...new Set(event.countries), ...cellsToWrite(bounds)];
}

export function durationOf({ minus_started_at, ended_at }: Omit<Indexed, "id" | "index_keys">): number {
  return durationClass(ended_at === null ? Number.POSITIVE_INFINITY : ended_at + minus_started_at);
}

export interface IndexEntry {
  sequence: number;
  duration: number;
  key: string;
}

/** The other columns are copied from the revisions, which is several times quicker than binding them again. */
export async function addToIndex(sql: Sql, entries: readonly IndexEntry[]): Promise<void> {
  const packed = entries.map(({ sequence, duration, key }) => `${String(sequence).padStart(16)}${duration}${key}`);
  await sql.query(
    `INSERT INTO event_index SELECT CAST(substr(value, 17, 1) AS INTEGER), substr(value, 18), r.id, sequence,
       minus_started_at, ended_at, kind, severity, confidence, countries, south, north, west, east
     FROM ${sql.dialect.list("$1", "text")} CROSS JOIN event_revisions r
     WHERE sequence = CAST(substr(value, 1, 16) AS BIGINT)`,
    [packed],
  );
}

export async function removeFromIndex(sql: Sql, row: Indexed): Promise<void> {
  await sql.query(
    `DELETE FROM event_index WHERE duration = $1 AND index_key IN (SELECT value FROM ${sql.dialect.list("$2", "text")})
     AND minus_started_at = $3 AND id = $4`,
    [durationOf(row), row.index_keys.split("\n"), row.minus_started_at, row.id],
  );
}

/** A long record repeats its title and addresses, and halves in size. A short one is not worth the time to inflate. */
const DEFLATE_FROM_BYTES = 512;
/** The first byte of a deflated record. No protobuf message starts with it. */
const DEFLATED = 0;

/** The times of recording are columns, since they are put right after a wrong clock. */
export function encodeEvent(event: Event, revision: number): Uint8Array {
  const bytes = toBinary(EventSchema, { ...event, revision, geometry: "", firstSeenAt: 0n, recordedAt: 0n });
  if (bytes.length < DEFLATE_FROM_BYTES) return withChecksum(bytes);
  return withChecksum(Buffer.concat([Buffer.of(DEFLATED), deflateRawSync(bytes, SMALL_CHUNKS)]));
}

export interface EventRow {
  facts: string;
  bytes: Uint8Array;
}

/** Selects an `EventRow` from `event_revisions r`. Each further column would cost more than parsing these does. */
export const EVENT_ROW = `r.sequence || ' ' || r.first_seen_at || ' ' || r.recorded_at || ' ' || r.has_geometry || ' ' ||
  r.source AS facts, r.bytes`;

export const decodeEvent = (row: EventRow): StoredEvent => eventFrom(row.facts, protobufOf(row));

export function protobufOf({ facts, bytes }: EventRow): Uint8Array {
  const stored = checked(bytes, `Change ${Number.parseInt(facts, 10)}`);
  return stored[0] === DEFLATED ? inflateRawSync(stored.subarray(1), SMALL_CHUNKS) : stored;
}

export function eventFrom(facts: string, protobuf: Uint8Array): StoredEvent {
  const [sequence, firstSeenAt = 0, recordedAt = 0, hasGeometry, ...source] = facts.split(" ");
  const event = fromBinary(EventSchema, protobuf);
  event.firstSeenAt = BigInt(firstSeenAt);
  event.recordedAt = BigInt(recordedAt);
  return { event, source: source.join(" "), hasGeometry: hasGeometry === "1", sequence: Number(sequence) };
}
