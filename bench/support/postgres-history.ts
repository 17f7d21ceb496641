// Fills PostgreSQL with the rows that ingestion would write, but in bulk, and builds the indexes afterwards.
import { systemClock } from "../../src/base/clock.js";
import { Settings } from "../../src/base/settings.js";
import { openStore } from "../../src/store/open.js";
import { encodeEvent, filterColumnsOf, indexKeysOf } from "../../src/store/sql/event-rows.js";
import { type Quake, writeOf } from "./clustered-events.js";
import { type BenchPostgres, inChunks } from "./postgres.js";
import { scratchDirectory } from "./processes.js";

const FILTER_COLUMNS = "minus_started_at, ended_at, kind, severity, confidence, countries, south, north, west, east";
const TABLES = "('worldmon.event_revisions'::regclass, 'worldmon.event_index'::regclass)";
/** For each index of the two tables, the statement that drops it and the one that makes it again. */
const INDEXES = `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I|ALTER TABLE %1$s ADD %3$s',
    conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint WHERE conrelid IN ${TABLES}
  UNION ALL SELECT format('DROP INDEX %s|%s', indexrelid::regclass, pg_get_indexdef(indexrelid))
    FROM pg_index WHERE indrelid IN ${TABLES} AND NOT indisprimary`;

export async function seedPostgres({ url, query }: BenchPostgres, quakes: Iterable<Quake>): Promise<void> {
  const settings = new Settings({ WORLDMON_DATABASE_URL: url }, false);
  await (await openStore({ settings, dataDir: scratchDirectory(), clock: systemClock })).close();
  const indexes = (await query(INDEXES)).map((line) => line.split("|"));
  await query(indexes.map(([drop]) => drop).join(";"));

  const nowMs = Date.now();
  let sequence = 0;
  function lineOf(quake: Quake): string {
    const write = writeOf(quake);
    const bytes = `\\\\x${Buffer.from(encodeEvent(write.event, 1)).toString("hex")}`;
    const fields = [++sequence, quake.id, 1, write.source, nowMs, nowMs, 0, indexKeysOf(write).join("\\n"), bytes];
    return `${[...fields, ...Object.values(filterColumnsOf(write))].join("\t")}\n`;
  }
  // A table that is emptied and filled in one transaction skips the log.
  await query(
    `TRUNCATE worldmon.event_revisions; COPY worldmon.event_revisions (sequence, id, revision, source, first_seen_at,
       recorded_at, has_geometry, index_keys, bytes, ${FILTER_COLUMNS}) FROM STDIN (FREEZE)`,
    inChunks(quakes, lineOf),
  );
  // An earthquake is in the first class of duration.
  await query(`TRUNCATE worldmon.event_index; INSERT INTO worldmon.event_index
    SELECT 0, string_to_table(index_keys, E'\\n'), id, sequence, ${FILTER_COLUMNS} FROM worldmon.event_revisions;
    UPDATE worldmon.history_head SET last_sequence = ${sequence}, recorded_at = ${nowMs}`);
  await query("VACUUM ANALYZE");
  for (const [, create = ""] of indexes) await query(create);
}
