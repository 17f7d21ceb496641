// Fills PostgreSQL with the rows that ingestion would write, but in bulk, and builds the indexes afterwards.
import { crc32 } from "node:zlib";
import { EventSchema } from "../../gen/worldmon/events/v1/event_pb.js";
import { systemClock } from "../../src/base/clock.js";
import { Settings } from "../../src/base/settings.js";
import { openStore } from "../../src/store/open.js";
import { encodeEvent, filterColumnsOf, indexKeysOf } from "../../src/store/sql/event-rows.js";
import { clusteredQuakes, type Quake, writeOf, YEAR_MS } from "./clustered-events.js";
import { type BenchPostgres, inChunks } from "./postgres.js";
import { scratchDirectory } from "./processes.js";

/** None of the server's own, which would retract the events that its provider does not report. */
const SOURCE = "seeded";
const FILTER_COLUMNS = "minus_started_at, ended_at, kind, severity, confidence, countries, south, north, west, east";
const TABLES = "('worldmon.event_revisions'::regclass, 'worldmon.event_index'::regclass)";
/** For each index of the two tables, the statement that drops it and the one that makes it again. */
const INDEXES = `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I|ALTER TABLE %1$s ADD %3$s',
    conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint WHERE conrelid IN ${TABLES}
  UNION ALL SELECT format('DROP INDEX %s|%s', indexrelid::regclass, pg_get_indexdef(indexrelid))
    FROM pg_index WHERE indrelid IN ${TABLES} AND NOT indisprimary`;

/** Encoding an event takes longer than loading it, so this many are encoded, and used again with other ids and times. */
const TEMPLATES = 100_000;

interface Template {
  /** Its bytes without a checksum, an id or times. */
  hex: string;
  checksum: number;
  /** The columns from `kind` to `east`, and the keys in the index. */
  columns: string;
}

function templateOf(quake: Quake): Template {
  const write = { ...writeOf({ ...quake, id: "", atMs: 0 }), source: SOURCE };
  const bytes = Buffer.from(encodeEvent(write.event, 1));
  const columns = [...Object.values(filterColumnsOf(write)).slice(2), indexKeysOf(write).join("\\n")];
  return { hex: bytes.toString("hex", 4), checksum: bytes.readUInt32BE(), columns: columns.join("\t") };
}

/** The protobuf fields that a template lacks. */
function ownBytes(id: string, atMs: number): Buffer {
  const bytes: number[] = [];
  function varint(value: number): void {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push((rest % 128) + 128);
    bytes.push(rest);
  }
  const { field } = EventSchema;
  for (const value of [
    field.startedAt.number * 8,
    atMs,
    field.endedAt.number * 8,
    atMs,
    field.id.number * 8 + 2,
    id.length,
  ])
    varint(value);
  return Buffer.concat([Buffer.from(bytes), Buffer.from(id)]);
}

/** A year of clustered earthquakes. */
export async function seedPostgres({ url, query }: BenchPostgres, count: number, endMs: number): Promise<void> {
  const settings = new Settings({ WORLDMON_DATABASE_URL: url }, false);
  await (await openStore({ settings, dataDir: scratchDirectory(), clock: systemClock })).close();
  const indexes = (await query(INDEXES)).map((line) => line.split("|"));
  await query(indexes.map(([drop]) => drop).join(";"));

  const templates = Array.from(clusteredQuakes(TEMPLATES, endMs), templateOf);
  function lineOf(index: number): string {
    const { hex, checksum, columns } = templates[index % TEMPLATES] as Template;
    const [id, atMs] = [
      `usgs:us${index.toString(36).padStart(8, "0")}`,
      endMs - YEAR_MS + Math.floor((index / count) * YEAR_MS),
    ];
    const own = ownBytes(id, atMs);
    const bytes = `\\\\x${crc32(own, checksum).toString(16).padStart(8, "0")}${hex}${own.toString("hex")}`;
    return `${[index + 1, id, 1, SOURCE, endMs, endMs, 0, bytes, -atMs, atMs, columns].join("\t")}\n`;
  }
  // A table that is emptied and filled in one transaction skips the log.
  await query(
    `TRUNCATE worldmon.event_revisions; COPY worldmon.event_revisions (sequence, id, revision, source, first_seen_at,
       recorded_at, has_geometry, bytes, ${FILTER_COLUMNS}, index_keys) FROM STDIN (FREEZE)`,
    inChunks(Array(count).keys(), lineOf),
  );
  // An earthquake is in the first class of duration.
  await query(`TRUNCATE worldmon.event_index; INSERT INTO worldmon.event_index
    SELECT 0, string_to_table(index_keys, E'\\n'), id, sequence, ${FILTER_COLUMNS} FROM worldmon.event_revisions;
    UPDATE worldmon.history_head SET last_sequence = ${count}, recorded_at = ${endMs}`);
  await query("VACUUM ANALYZE");
  await Promise.all(indexes.map(([, create = ""]) => query(create)));
}
