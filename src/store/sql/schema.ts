import type { Dialect } from "./database.js";

/** What an event is filtered by. Its box is in thousandths of a degree, and null when no area can match it. */
const filterColumns = ({ text }: Dialect): string => `
  minus_started_at BIGINT NOT NULL, ended_at BIGINT, kind INTEGER NOT NULL, severity INTEGER NOT NULL,
  confidence INTEGER NOT NULL, countries ${text} NOT NULL, south INTEGER, north INTEGER, west INTEGER, east INTEGER`;

/** Their number is the format version. Add to this list; never edit a released entry. */
export const MIGRATIONS: readonly ((dialect: Dialect) => string)[] = [
  (dialect) => {
    const { text, bytes, clustered, covering, integerKey } = dialect;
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
      ${filterColumns(dialect)}, PRIMARY KEY (duration, index_key, minus_started_at, id)
      ${covering("sequence, ended_at, kind, severity, confidence, countries, south, north, west, east")}) ${clustered};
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
  ({ text, bytes, clustered, integerKey }) => `
    CREATE TABLE watchlists (
      id ${text} PRIMARY KEY, owner ${text} NOT NULL, created_at BIGINT NOT NULL, version INTEGER NOT NULL,
      after_sequence BIGINT NOT NULL, vertices INTEGER NOT NULL, sites_hash ${text} NOT NULL, bytes ${bytes} NOT NULL);
    CREATE INDEX watchlists_by_owner ON watchlists (owner, created_at, id);
    CREATE TABLE watchlist_sites (watchlist_id ${text} PRIMARY KEY, bytes ${bytes} NOT NULL);
    CREATE TABLE channels (
      id ${text} PRIMARY KEY, watchlist_id ${text} NOT NULL, ordinal INTEGER NOT NULL, bytes ${bytes} NOT NULL);
    CREATE INDEX channels_by_watchlist ON channels (watchlist_id, ordinal);
    CREATE TABLE watchlist_receipts (
      owner ${text} NOT NULL, key_hash ${text} NOT NULL, request_hash ${text} NOT NULL, created_at BIGINT NOT NULL,
      result ${text} NOT NULL, PRIMARY KEY (owner, key_hash)) ${clustered};
    CREATE INDEX watchlist_receipts_by_time ON watchlist_receipts (created_at);

    CREATE TABLE alert_head (id ${integerKey}, matched_sequence BIGINT NOT NULL);
    CREATE TABLE alert_states (
      watchlist_id ${text} NOT NULL, subject ${text} NOT NULL, state ${text} NOT NULL,
      PRIMARY KEY (watchlist_id, subject)) ${clustered};
    CREATE INDEX alert_states_by_subject ON alert_states (subject);
    CREATE TABLE alerts (
      sequence ${integerKey}, id ${text} NOT NULL UNIQUE, watchlist_id ${text} NOT NULL, owner ${text} NOT NULL,
      created_at BIGINT NOT NULL, bytes ${bytes} NOT NULL);
    CREATE INDEX alerts_by_watchlist ON alerts (watchlist_id, sequence);
    CREATE INDEX alerts_by_owner ON alerts (owner, sequence);
    CREATE INDEX alerts_by_time ON alerts (created_at);

    CREATE TABLE deliveries (
      sequence ${integerKey}, id ${text} NOT NULL UNIQUE, watchlist_id ${text} NOT NULL, channel_id ${text} NOT NULL,
      channel_type ${text} NOT NULL, is_digest INTEGER NOT NULL, state INTEGER NOT NULL, created_at BIGINT NOT NULL,
      attempts INTEGER NOT NULL, last_attempt_at BIGINT, due_at BIGINT, outcomes ${text} NOT NULL);
    CREATE INDEX deliveries_due ON deliveries (channel_id, due_at, sequence) WHERE due_at IS NOT NULL;
    CREATE INDEX deliveries_by_channel ON deliveries (watchlist_id, channel_id, created_at);
    CREATE TABLE delivery_alerts (
      delivery_id ${text} NOT NULL, alert_id ${text} NOT NULL, PRIMARY KEY (delivery_id, alert_id)) ${clustered};
    CREATE INDEX delivery_alerts_by_alert ON delivery_alerts (alert_id);`,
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
  watchlists: ["id"],
  watchlist_sites: ["watchlist_id"],
  channels: ["id"],
  watchlist_receipts: ["owner", "key_hash"],
  alert_head: ["id"],
  alert_states: ["watchlist_id", "subject"],
  alerts: ["sequence"],
  deliveries: ["sequence"],
  delivery_alerts: ["delivery_id", "alert_id"],
};
