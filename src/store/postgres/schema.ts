import pg from "pg";
import { UsageError } from "../../base/errors.js";
import { MIGRATIONS } from "../sql/schema.js";
import { POSTGRES, type PostgresDatabase } from "./sql-database.js";

const { text } = POSTGRES;

/** The length of each list is its format version. Add to them; never edit a released entry. */
const PARTS: Readonly<Record<string, readonly string[]>> = {
  state: [
    `CREATE TABLE documents (
       collection ${text} NOT NULL, id ${text} NOT NULL, value TEXT NOT NULL, version BIGINT NOT NULL,
       expires_at BIGINT, PRIMARY KEY (collection, id));
     CREATE INDEX documents_by_expiry ON documents (expires_at) WHERE expires_at IS NOT NULL;
     CREATE TABLE archive (key ${text} PRIMARY KEY, expires_at DOUBLE PRECISION NOT NULL, bytes BYTEA NOT NULL);
     CREATE TABLE shared_cache (
       key ${text} PRIMARY KEY, share TEXT NOT NULL, expires_at DOUBLE PRECISION NOT NULL, bytes BYTEA NOT NULL);
     CREATE TABLE counters (key ${text} PRIMARY KEY, spent DOUBLE PRECISION NOT NULL, expires_at BIGINT NOT NULL);
     CREATE INDEX counters_by_expiry ON counters (expires_at);
     CREATE TABLE holds (name ${text} PRIMARY KEY, until BIGINT NOT NULL);
     -- Taking a lease then waits for no disk. A crash frees them all, and lease_writers still stops a late writer.
     CREATE UNLOGGED TABLE leases (
       name ${text} PRIMARY KEY, holder TEXT NOT NULL, taken_at TIMESTAMPTZ NOT NULL, expires_at TIMESTAMPTZ NOT NULL);`,
  ],
  history: MIGRATIONS.map((migration) => migration(POSTGRES)),
};

/** One transaction under a lock, so that of nodes that start together one migrates, and the others find it done. */
export function migrate(database: PostgresDatabase, schema: string): Promise<void> {
  return database.exclusively("migrations", async (sql) => {
    const [found] = await sql.query<{ encoding: string; schema: string | null; formats: string | null }>(
      "SELECT getdatabaseencoding() AS encoding, current_schema() AS schema, to_regclass('formats') AS formats",
    );
    if (found?.encoding !== "UTF8")
      throw new UsageError(`The PostgreSQL database has the encoding ${found?.encoding}. Create one with UTF8.`);
    // Not IF NOT EXISTS, which asks for the right to create even when there is nothing to do.
    if (!found.schema) await sql.query(`CREATE SCHEMA ${pg.escapeIdentifier(schema)}`);
    if (!found.formats) await sql.query("CREATE TABLE formats (part TEXT PRIMARY KEY, version INTEGER NOT NULL)");
    const formats = await sql.query<{ part: string; version: number }>("SELECT part, version FROM formats");
    for (const [part, migrations] of Object.entries(PARTS)) {
      const version = formats.find((format) => format.part === part)?.version ?? 0;
      if (version > migrations.length)
        throw new UsageError(
          `PostgreSQL holds format ${version} of the ${part}; this release reads up to ${migrations.length}. Upgrade.`,
        );
      if (version === migrations.length) continue;
      for (const migration of migrations.slice(version)) await sql.query(migration);
      await sql.query("INSERT INTO formats VALUES ($1, $2) ON CONFLICT (part) DO UPDATE SET version = $2", [
        part,
        migrations.length,
      ]);
    }
  });
}
