import type { EventHistory, StoredEvent } from "../history.js";
import { decompress } from "./checksum.js";
import { addCovered, coveredPeriods } from "./coverage.js";
import { queryIn, type Sql, type SqlParameter } from "./database.js";
import { countEvents } from "./event-counts.js";
import { decodeEvent, EVENT_ROW, type EventRow } from "./event-rows.js";
import { eventsOfSource, findEvents, lastSequenceAt } from "./event-search.js";
import { appendEvents } from "./event-writes.js";
import type { Recorder } from "./recorder.js";
import { REVISION_KEY, RevisionCache } from "./revision-cache.js";

const SELECT = `SELECT ${EVENT_ROW} FROM event_revisions r`;

export function sqlEvents(sql: Sql, recorder: Recorder): EventHistory {
  const cache = new RevisionCache(sql);
  const select = async (condition: string, ...values: SqlParameter[]): Promise<StoredEvent[]> =>
    (await sql.query<EventRow>(`${SELECT} WHERE ${condition}`, values)).map(decodeEvent);

  return {
    commit: ({ events, covered }, lease) =>
      recorder.write(async (turn) => {
        await appendEvents(turn, events);
        for (const period of covered) await addCovered(turn, period);
      }, lease),

    find: (query) => findEvents(sql, cache, query),
    count: (query, stepMs, byCountry) => countEvents(sql, query, stepMs, byCountry),
    ofSource: (source, period) => eventsOfSource(sql, source, period),
    coveredPeriods: (sources, period, asOfMs) => coveredPeriods(sql, sources, period, asOfMs),

    async changesAfter(sequence, limit) {
      const text = `SELECT ${REVISION_KEY} AS name FROM event_revisions r WHERE sequence > $1 ORDER BY sequence LIMIT $2`;
      return cache.read((await sql.query<{ name: string }>(text, [sequence, limit])).map(({ name }) => name));
    },

    async latest(ids) {
      const isLatest = "AND superseded_at IS NULL";
      const own = (await queryIn<EventRow>(sql, [SELECT, "id", isLatest], ids)).map(decodeEvent);
      const found = new Map(own.map((stored) => [stored.event.id, stored]));
      const others = new Set(ids.filter((id) => !found.has(id)));
      const join = `${SELECT} JOIN related_ids ON related_ids.id = r.id`;
      const rows = await queryIn<EventRow>(sql, [join, "related_id", `${isLatest} ORDER BY r.sequence`], [...others]);
      for (const stored of rows.map(decodeEvent))
        for (const id of stored.event.relatedIds) if (others.has(id)) found.set(id, stored);
      return found;
    },

    async revisionsOf(id, asOfMs = Number.MAX_SAFE_INTEGER) {
      const known = "AND recorded_at + 0 <= $2 ORDER BY revision";
      const own = await select(`id = $1 ${known}`, id, asOfMs);
      if (own.length > 0) return own;
      const owner = `SELECT id FROM related_ids WHERE related_id = $1 AND sequence <= (${lastSequenceAt("$2")})
        ORDER BY sequence DESC LIMIT 1`;
      return select(`id = (${owner}) ${known}`, id, asOfMs);
    },

    async previousOf(revisions) {
      const later = revisions.filter(({ event }) => event.revision > 1).map(({ sequence }) => sequence);
      const join = `SELECT later.sequence AS later, ${EVENT_ROW} FROM event_revisions later
        JOIN event_revisions r ON r.id = later.id AND r.revision = later.revision - 1`;
      const rows = await queryIn<EventRow & { later: number }>(sql, [join, "later.sequence"], later);
      return new Map(rows.map((row) => [row.later, decodeEvent(row)]));
    },

    async geometriesOf(sequences) {
      const text = "SELECT sequence, bytes FROM event_geometries";
      const rows = await queryIn<{ sequence: number; bytes: Uint8Array }>(sql, [text, "sequence"], sequences);
      return new Map(
        rows.map(({ sequence, bytes }) => [sequence, decompress(bytes, `The shape of change ${sequence}`).toString()]),
      );
    },

    async lastSequence(asOfMs) {
      const [row] = await (asOfMs === undefined
        ? sql.query<{ sequence: number }>("SELECT last_sequence AS sequence FROM history_head")
        : sql.query<{ sequence: number }>(lastSequenceAt("$1"), [asOfMs]));
      return row?.sequence ?? 0;
    },
  };
}
