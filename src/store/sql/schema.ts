import type { Dialect } from "./database.js";

/** What an event is filtered by. Its box is in thousandths of a degree, and null when no area can match it. */
const filterColumns = ({ text }: Dialect): string => `
  minus_started_at BIGINT NOT NULL, ended_at BIGINT, kind INTEGER NOT NULL, severity INTEGER NOT NULL,
  confidence INTEGER NOT NULL, countries ${text} NOT NULL, south INTEGER, north INTEGER, west INTEGER, east INTEGER`;

/** Their number is the format version. Add to this list; never edit a released entry. */
export const MIGRATIONS: readonly ((dialect: Dialect) => string)[] = [
  (dialect) => {
    const { text, bytes, clustered, integerKey } = dialect;
    return `
    CREATE TABLE history_head (
      id ${integerKey}, recorded_at BIGINT NOT NULL, running_ms BIGINT NOT NULL, last_sequence BIGINT NOT NULL);
    INSERT INTO history_head VALUES (1, 0, 0, 0);
    CREATE TABLE clock_jumps (from_ms ${integerKey}, to_ms BIGINT NOT NULL, running_ms BIGINT NOT NULL);
    CREATE TABLE lease_writers (name ${text} PRIMARY KEY, holder ${text} NOT NULL);

    CREATE TABLE event_revisions (
      sequence ${integerKey}, id ${text} NOT NULL, revision INTEGER NOT NULL, source ${text} NOT NULL,
      first_seen_at BIGINT NOT NULL, recorded_at BIGINT NOT NULL, superseded_at BIGINT, lifetime INTEGER,
      has_geometry INTEGER NOT NULL, ${filterColumns(dialect)}, index_keys ${text} NOT NULL, bytes ${bytes} NOT NULL);
    CREATE UNIQUE INDEX event_revisions_by_id ON event_revisions (id, revision);
    CREATE INDEX event_revisions_by_recording ON event_revisions (recorded_at, sequence);
    CREATE INDEX event_revisions_superseded ON event_revisions (lifetime, superseded_at, sequence)
      WHERE lifetime IS NOT NULL;
    CREATE TABLE event_index (
      duration INTEGER NOT NULL, index_key ${text} NOT NULL, id ${text} NOT NULL, sequence BIGINT NOT NULL,
      ${filterColumns(dialect)}, PRIMARY KEY (duration, index_key, minus_started_at, id)) ${clustered};
    CREATE TABLE event_geometries (sequence ${integerKey}, bytes ${bytes} NOT NULL);
    CREATE TABLE related_ids (
      related_id ${text} NOT NULL, id ${text} NOT NULL, sequence BIGINT NOT NULL,
      PRIMARY KEY (related_id, id)) ${clustered};
    CREATE INDEX related_ids_by_id ON related_ids (id);

    CREATE TABLE covered_periods (
      id ${integerKey}, source ${text} NOT NULL, start_ms BIGINT NOT NULL, end_ms BIGINT NOT NULL,
      recorded_at BIGINT NOT NULL, extended_at BIGINT NOT NULL);
    CREATE INDEX covered_periods_by_source ON covered_periods (source, end_ms);
    CREATE TABLE covered_ends (
      period_id BIGINT NOT NULL, recorded_at BIGINT NOT NULL, end_ms BIGINT NOT NULL,
      PRIMARY KEY (period_id, recorded_at)) ${clustered};

    CREATE TABLE assessments (
      id ${integerKey}, name ${text} NOT NULL, recorded_at BIGINT NOT NULL, bytes ${bytes} NOT NULL);
    CREATE INDEX assessments_by_name ON assessments (name, recorded_at, id);
    CREATE TABLE series (id ${integerKey}, name ${text} NOT NULL UNIQUE);
    CREATE TABLE series_points (
      series_id BIGINT NOT NULL, at_ms BIGINT NOT NULL, value DOUBLE PRECISION NOT NULL, recorded_at BIGINT NOT NULL,
      PRIMARY KEY (series_id, at_ms)) ${clustered};`;
  },
];

/** The tables that a backup holds, each with its primary key. `lease_writers` belongs to the running processes. */
export const BACKED_UP_TABLES: Readonly<Record<string, readonly string[]>> = {
  history_head: ["id"],
  clock_jumps: ["from_ms"],
  event_revisions: ["sequence"],
  event_index: ["duration", "index_key", "minus_started_at", "id"],
  event_geometries: ["sequence"],
  related_ids: ["related_id", "id"],
  covered_periods: ["id"],
  covered_ends: ["period_id", "recorded_at"],
  assessments: ["id"],
  series: ["id"],
  series_points: ["series_id", "at_ms"],
};
