import { SECOND_MS } from "../../base/time.js";
import type { Dialect, Sql, SqlDatabase, SqlParameter } from "../sql/database.js";
import { MIGRATIONS } from "../sql/schema.js";
import { withNul, withoutNul } from "../sql/text.js";
import type { Query, Schema } from "./connection.js";
import type { SqliteFile } from "./file.js";

const SQLITE: Dialect = {
  bytes: "BLOB",
  text: "TEXT",
  clustered: "WITHOUT ROWID",
  covering: () => "",
  integerKey: "INTEGER PRIMARY KEY",
  hasLateralJoins: false,
  size: "SELECT page_count * page_size AS bytes FROM pragma_page_count(), pragma_page_size()",
  list: (parameter) => `json_each(${parameter})`,
};

export const HISTORY_SCHEMA: Schema = {
  migrations: MIGRATIONS.map((migration) => migration(SQLITE)),
  isUserData: true,
  isLarge: true,
  // One provider's reply is one transaction, and can hold tens of thousands of events.
  lockWaitMs: 5 * SECOND_MS,
  ifDamaged: "It holds the history. Stop the server, move the file away, and restore a backup.",
};

/** A SQLite file behind the interface that PostgreSQL shares. */
export class SqliteDatabase implements SqlDatabase {
  readonly dialect = SQLITE;
  /** Each statement with SQLite's own placeholders. */
  readonly #translated = new Map<string, string>();
  /** There is one connection, so other statements wait for an open transaction, lest they become part of it. */
  #open: Promise<void> | undefined;

  constructor(private readonly file: SqliteFile) {}

  query<Row>(text: string, values: readonly SqlParameter[] = []): Promise<Row[]> {
    return this.#whenFree((query) => this.#run<Row>(query, text, values));
  }

  async transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    this.file.refuseIfDamaged();
    return this.#within("BEGIN IMMEDIATE", work);
  }

  snapshot<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.#within("BEGIN", work);
  }

  /** Rejects unless the file can be written. Another writer's lock is no fault, as writes are frequent and long. */
  async check(): Promise<void> {
    if (!this.file.hasFailed) return void (await this.query("SELECT id FROM history_head"));
    while (this.#open) await this.#open;
    await this.file.check();
  }

  async #within<Result>(begin: string, work: (sql: Sql) => Promise<Result>): Promise<Result> {
    let end = (): void => undefined;
    await this.#whenFree((query) => {
      query(begin);
      this.#open = new Promise((resolve) => {
        end = resolve;
      });
    });
    const sql: Sql = {
      dialect: SQLITE,
      query: (text, values = []) => this.file.read((query) => this.#run(query, text, values)),
    };
    try {
      const result = await work(sql);
      await sql.query("COMMIT");
      return result;
    } finally {
      this.#open = undefined;
      end();
      this.file.rollBack();
    }
  }

  async #whenFree<Result>(work: (query: Query) => Result): Promise<Result> {
    for (;;) {
      const done = await this.file.read((query) => (this.#open ? undefined : { result: work(query) }));
      if (done) return done.result;
      await this.#open;
    }
  }

  #run<Row>(query: Query, text: string, values: readonly SqlParameter[]): Row[] {
    const translated = this.#translated.get(text) ?? text.replaceAll(/\$(?=\d)/g, "?");
    this.#translated.set(text, translated);
    const rows = query<Record<string, unknown>>(translated, ...values.map((value) => toSqlite(withoutNul(value))));
    for (const row of rows)
      for (const column in row) {
        const value = row[column];
        if (value instanceof ArrayBuffer) row[column] = new Uint8Array(value);
        else if (typeof value === "string") row[column] = withNul(value);
      }
    return rows as Row[];
  }
}

function toSqlite(value: SqlParameter): unknown {
  if (typeof value !== "object" || value === null || Buffer.isBuffer(value)) return value;
  return value instanceof Uint8Array ? Buffer.from(value) : JSON.stringify(value);
}
