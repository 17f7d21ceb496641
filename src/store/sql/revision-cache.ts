import { LRUCache } from "lru-cache";
import type { StoredEvent } from "../history.js";
import { queryIn, type Sql } from "./database.js";
import { EVENT_ROW, type EventRow, eventFrom, protobufOf } from "./event-rows.js";

const MAX_BYTES = 48 * 2 ** 20;
/** A decoded revision and the JSON that replies keep with it take about this much, beside its size as protobuf. */
const OVERHEAD_BYTES = 1500;
const BYTES_PER_PROTOBUF_BYTE = 4;

/** Names a row of `event_revisions r`. The time is part of it, as it is put right after a wrong clock. */
export const REVISION_KEY = "r.sequence || ' ' || r.recorded_at";

const keyOf = ({ sequence, event }: StoredEvent): string => `${sequence} ${event.recordedAt}`;

/** Revisions never change, so those that lists return are decoded once, frozen, and shared. */
export class RevisionCache {
  readonly #revisions = new LRUCache<string, StoredEvent>({ maxSize: MAX_BYTES });

  constructor(private readonly sql: Sql) {}

  /** In the order of the keys, without any that have been removed since. */
  async read(keys: readonly string[]): Promise<StoredEvent[]> {
    const known = keys.map((key) => this.#revisions.get(key));
    const missing = keys.filter((_, index) => !known[index]).map((key) => Number.parseInt(key, 10));
    if (missing.length === 0) return known as StoredEvent[];
    const loaded = new Map<number, StoredEvent>();
    for (const row of await queryIn<EventRow>(
      this.sql,
      [`SELECT ${EVENT_ROW} FROM event_revisions r`, "sequence"],
      missing,
    )) {
      const bytes = protobufOf(row);
      const stored = eventFrom(row.facts, bytes);
      // The decoder builds so large a message as a hash table, which is ten times slower to read than its copy.
      stored.event = Object.freeze({ ...stored.event });
      loaded.set(stored.sequence, stored);
      this.#revisions.set(keyOf(stored), stored, { size: OVERHEAD_BYTES + BYTES_PER_PROTOBUF_BYTE * bytes.length });
    }
    return keys.flatMap((key, index) => known[index] ?? loaded.get(Number.parseInt(key, 10)) ?? []);
  }
}
