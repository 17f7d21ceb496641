import Database from "libsql";
import { UsageError } from "../../base/errors.js";

export type Connection = Database.Database;

/** Opens a database and brings it to the last of `migrations`. Add to that list; never edit a released entry. */
export function openDatabase(path: string, migrations: readonly string[], synchronous: "FULL" | "NORMAL"): Connection {
  const database = new Database(path);
  try {
    database.exec("PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216");
    database.exec(`PRAGMA synchronous = ${synchronous}`);
    atomically(database, () => {
      const [row] = database.prepare("PRAGMA user_version").all() as { user_version: number }[];
      const version = row?.user_version ?? 0;
      if (version > migrations.length) {
        throw new UsageError(`${path} has format ${version}; this release reads up to ${migrations.length}. Upgrade.`);
      }
      if (version === migrations.length) return;
      for (const migration of migrations.slice(version)) database.exec(migration);
      database.exec(`PRAGMA user_version = ${migrations.length}`);
    });
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function atomically<Result>(database: Connection, work: () => Result): Result {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    // After some errors, a full disk among them, SQLite has rolled back already.
    if (database.inTransaction) database.exec("ROLLBACK");
    throw error;
  }
}

/** Runs SQL with each statement prepared once, and returns its rows. */
export function queryRunner(database: Connection): <Row = never>(sql: string, ...values: unknown[]) => Row[] {
  const prepared = new Map<string, Database.Statement>();
  return <Row>(sql: string, ...values: unknown[]): Row[] => {
    const statement = prepared.get(sql) ?? database.prepare(sql);
    prepared.set(sql, statement);
    if (/^SELECT|RETURNING/.test(sql)) return statement.all(values) as Row[];
    statement.run(values);
    return [];
  };
}
