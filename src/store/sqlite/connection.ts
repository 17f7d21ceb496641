import Database from "libsql";
import { UsageError } from "../../base/errors.js";

export interface Schema {
  /** Add to this list; never edit a released entry. */
  migrations: readonly string[];
  /** Synced before a write is acknowledged, and checked for damage at each start. */
  isUserData?: boolean;
  /** It gets a 16 MiB page cache, and is not checked at each start: its records have checksums. */
  isLarge?: boolean;
  /** How long a statement waits for another process's lock. Default: a second. */
  lockWaitMs?: number;
  /** Made anew when it is damaged or deleted. */
  isDisposable?: boolean;
  /** What the operator can do about damage. */
  ifDamaged: string;
}

export type Query = <Row = never>(sql: string, ...values: unknown[]) => Row[];

/** Processes that start together wait this long for each other's migrations. Nothing is being served yet. */
const MIGRATION_WAIT_MS = 3000;

/** A database at its latest migration. Once open, it never waits for a lock, as that would block the event loop. */
export class Connection {
  readonly #database: Database.Database;
  readonly #prepared = new Map<string, Database.Statement>();

  constructor(path: string | undefined, { migrations, isUserData, isLarge }: Schema) {
    this.#database = new Database(path ?? ":memory:");
    const version = (): number => {
      const found = this.query<{ user_version: number }>("SELECT * FROM pragma_user_version")[0]?.user_version ?? 0;
      if (found <= migrations.length) return found;
      throw new UsageError(`${path} has format ${found}; this release reads up to ${migrations.length}. Upgrade.`);
    };
    try {
      this.blocking(() => {
        if (isUserData && !isLarge) this.#checkIntegrity();
        this.#database.exec(`PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216;
        PRAGMA synchronous = ${isUserData ? "FULL" : "NORMAL"}`);
        if (isLarge) this.#database.exec("PRAGMA cache_size = -16384");
        if (version() < migrations.length) {
          this.transaction(() => {
            for (const migration of migrations.slice(version())) this.#database.exec(migration);
            this.#database.exec(`PRAGMA user_version = ${migrations.length}`);
          });
        }
      });
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Runs SQL, with each statement prepared once, and returns its rows. */
  readonly query: Query = <Row>(sql: string, ...values: unknown[]): Row[] => {
    const statement = this.#prepared.get(sql) ?? this.#database.prepare(sql);
    this.#prepared.set(sql, statement);
    if (/^SELECT|RETURNING/.test(sql)) return statement.all(values) as Row[];
    statement.run(values);
    return [];
  };

  transaction<Result>(work: (query: Query) => Result): Result {
    this.#database.exec("BEGIN IMMEDIATE");
    try {
      const result = work(this.query);
      this.#database.exec("COMMIT");
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    }
  }

  /** After some errors, a full disk among them, SQLite has rolled back already. */
  rollBack(): void {
    if (this.#database.inTransaction) this.#database.exec("ROLLBACK");
  }

  /** Runs `work` with SQLite's own wait for locks. */
  blocking<Result>(work: () => Result): Result {
    this.#database.exec(`PRAGMA busy_timeout = ${MIGRATION_WAIT_MS}`);
    try {
      return work();
    } finally {
      this.#database.exec("PRAGMA busy_timeout = 0");
    }
  }

  close(): void {
    this.#prepared.clear();
    this.#database.close();
  }

  #checkIntegrity(): void {
    const [row] = this.query<{ quick_check: string }>("SELECT * FROM pragma_quick_check(1)");
    if (row?.quick_check !== "ok") throw new Error("database disk image is malformed");
  }
}
