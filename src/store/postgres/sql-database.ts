import type pg from "pg";
import { StoreError } from "../error.js";
import type { Dialect, Sql, SqlDatabase, SqlParameter } from "../sql/database.js";
import { withoutNul } from "../sql/text.js";
import { toStoreError } from "./errors.js";
import type { PoolName, PostgresLink } from "./link.js";
import { withCasts } from "./values.js";

export const POSTGRES: Dialect = {
  bytes: "BYTEA",
  text: 'TEXT COLLATE "C"',
  clustered: "",
  covering: (columns) => `INCLUDE (${columns})`,
  integerKey: "BIGINT PRIMARY KEY",
  hasLateralJoins: true,
  size: `SELECT CAST(sum(pg_total_relation_size(oid)) AS BIGINT) AS bytes FROM pg_class
    WHERE relkind = 'r' AND relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'history_head'::regclass)`,
  list: (parameter, type) => `unnest(${parameter}::${type}[]) AS list(value)`,
};

/** Each connection keeps the plan of every statement that has a name. Any further ones are planned each time. */
const MAX_PREPARED = 400;
// A backup waits for its file between statements, and holds up no writer.
const BEGIN_SNAPSHOT = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL idle_in_transaction_session_timeout = 0`;

/** PostgreSQL behind the interface that SQLite shares. Nothing is ever sent twice. */
export class PostgresDatabase implements SqlDatabase {
  readonly dialect = POSTGRES;
  readonly #names = new Map<string, string>();

  constructor(private readonly link: PostgresLink) {}

  async query<Row>(text: string, values?: readonly SqlParameter[]): Promise<Row[]> {
    const client = await this.link.connect("general");
    try {
      const rows = await this.#run<Row>(client, text, values, !text.startsWith("SELECT"));
      client.release();
      return rows;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.#within("history", "BEGIN", work);
  }

  snapshot<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.#within("general", BEGIN_SNAPSHOT, work);
  }

  /** A transaction that takes turns with all others on the same subject, and does not wait for the history's. */
  exclusively<Result>(
    subject: "migrations" | "documents" | "archive" | "counters",
    work: (sql: Sql) => Promise<Result>,
  ): Promise<Result> {
    const patience = subject === "migrations" ? "SET LOCAL lock_timeout = 0;" : "";
    const lock = `SELECT pg_advisory_xact_lock(hashtext('worldmon ${subject}'))`;
    return this.#within("general", `BEGIN; ${patience} ${lock}`, work);
  }

  async #within<Result>(pool: PoolName, begin: string, work: (sql: Sql) => Promise<Result>): Promise<Result> {
    const client = await this.link.connect(pool);
    const sql: Sql = { dialect: POSTGRES, query: (text, values) => this.#run(client, text, values, false) };
    try {
      await sql.query(begin);
      const result = await work(sql);
      const { command } = await client.query("COMMIT").catch((error: unknown) => {
        throw toStoreError(error, true);
      });
      // That is the answer to COMMIT when `work` went on after a statement had failed.
      if (command === "ROLLBACK") throw new StoreError("failed", "PostgreSQL refused a write. Nothing was changed.");
      client.release();
      return result;
    } catch (error) {
      await client.query("ROLLBACK").then(
        () => client.release(),
        () => client.release(true),
      );
      throw error;
    }
  }

  /** Without values, `text` may be several statements. */
  async #run<Row>(
    client: pg.PoolClient,
    text: string,
    values: readonly SqlParameter[] | undefined,
    commits: boolean,
  ): Promise<Row[]> {
    const typed = values ? withCasts(text, values) : text;
    const name = values?.length && typed === text ? this.#nameOf(text) : undefined;
    try {
      return (await client.query({ name, text: typed, values: values?.map(withoutNul) })).rows;
    } catch (error) {
      throw toStoreError(error, commits);
    }
  }

  #nameOf(text: string): string | undefined {
    if (!this.#names.has(text) && this.#names.size < MAX_PREPARED) this.#names.set(text, `s${this.#names.size}`);
    return this.#names.get(text);
  }
}
