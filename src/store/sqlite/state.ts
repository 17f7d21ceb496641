import type { Schema } from "./connection.js";

/** The archive, counters and leases: not users' data, but never evicted. */
export const STATE_SCHEMA: Schema = {
  migrations: [
    `CREATE TABLE archive (key TEXT PRIMARY KEY, expires_at INTEGER NOT NULL, file TEXT, bytes BLOB NOT NULL);
     CREATE TABLE counters (key TEXT PRIMARY KEY, spent REAL NOT NULL, expires_at INTEGER NOT NULL);
     CREATE INDEX counters_by_expiry ON counters (expires_at);
     CREATE TABLE holds (name TEXT PRIMARY KEY, until INTEGER NOT NULL);
     CREATE TABLE leases (
       name TEXT PRIMARY KEY, holder TEXT NOT NULL, taken_at INTEGER NOT NULL, expires_at INTEGER NOT NULL);`,
  ],
  ifDamaged: "Stop the server and move the file away, to start again without the archive and the quota counts.",
};
