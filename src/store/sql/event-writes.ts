import { quoted } from "../../base/errors.js";
import { WriteConflict } from "../error.js";
import type { EventWrite } from "../history.js";
import { compress } from "./checksum.js";
import { insertRows, queryIn } from "./database.js";
import {
  addToIndex,
  durationOf,
  encodeEvent,
  filterColumnsOf,
  type IndexEntry,
  type Indexed,
  indexKeysOf,
  removeFromIndex,
} from "./event-rows.js";
import { durationClass } from "./index-keys.js";
import type { Turn } from "./recorder.js";

interface Previous extends Indexed {
  sequence: number;
  revision: number;
  first_seen_at: number;
  recorded_at: number;
}

/** Rows are built for this many events at a time, so that a large batch needs little more memory. */
const CHUNK = 512;

export async function appendEvents(turn: Turn, writes: readonly EventWrite[]): Promise<void> {
  let { lastSequence } = turn;
  for (const chunk of chunksOf(writes)) {
    await appendChunk({ ...turn, lastSequence }, chunk);
    lastSequence += chunk.length;
  }
  if (writes.length > 0) await turn.sql.query("UPDATE history_head SET last_sequence = $1", [lastSequence]);
}

/** No chunk holds two revisions of one event. */
function* chunksOf(writes: readonly EventWrite[]): Generator<EventWrite[]> {
  const chunk = new Map<string, EventWrite>();
  for (const write of writes) {
    if (chunk.size === CHUNK || chunk.has(write.event.id)) {
      yield [...chunk.values()];
      chunk.clear();
    }
    chunk.set(write.event.id, write);
  }
  if (chunk.size > 0) yield [...chunk.values()];
}

async function appendChunk(turn: Turn, writes: readonly EventWrite[]): Promise<void> {
  const { sql, recordedAtMs, lastSequence } = turn;
  const select = `SELECT id, sequence, revision, first_seen_at, recorded_at, minus_started_at, ended_at, index_keys
    FROM event_revisions`;
  const ids = writes.map(({ event }) => event.id);
  const found = await queryIn<Previous>(sql, [select, "id", "AND superseded_at IS NULL"], ids);
  const latest = new Map(found.map((row) => [row.id, row]));
  const [revisions, geometries, related]: [object[], object[], object[]] = [[], [], []];
  const index: IndexEntry[] = [];

  for (const [position, write] of writes.entries()) {
    const { id, geometry, relatedIds } = write.event;
    const previous = latest.get(id);
    if ((previous?.revision ?? 0) !== write.previousRevision)
      throw new WriteConflict(`The event ${quoted(id, 160)} is no longer at revision ${write.previousRevision}.`);
    if (previous) await supersede(turn, previous);
    const [sequence, revision] = [lastSequence + position + 1, write.previousRevision + 1];
    const [columns, keys] = [filterColumnsOf(write), indexKeysOf(write)];
    revisions.push({
      sequence,
      id,
      revision,
      source: write.source,
      first_seen_at: previous?.first_seen_at ?? recordedAtMs,
      recorded_at: recordedAtMs,
      has_geometry: geometry ? 1 : 0,
      index_keys: keys.join("\n"),
      bytes: encodeEvent(write.event, revision),
      ...columns,
    });
    const duration = durationOf(columns);
    for (const key of keys) index.push({ duration, key, sequence });
    if (geometry) geometries.push({ sequence, bytes: compress(Buffer.from(geometry)) });
    for (const relatedId of relatedIds) related.push({ related_id: relatedId, id, sequence });
  }
  await insertRows(sql, "event_revisions", revisions);
  await addToIndex(sql, index);
  await insertRows(sql, "event_geometries", geometries);
  await insertRows(sql, "related_ids", related, "ON CONFLICT DO NOTHING");
}

/** From now on only a question about the past finds the revision, by how long it was the latest. */
async function supersede({ sql, recordedAtMs }: Turn, previous: Previous): Promise<void> {
  await removeFromIndex(sql, previous);
  const lifetime = previous.index_keys ? durationClass(recordedAtMs - previous.recorded_at) : null;
  const text = "UPDATE event_revisions SET superseded_at = $1, lifetime = $2 WHERE sequence = $3";
  await sql.query(text, [recordedAtMs, lifetime, previous.sequence]);
}
