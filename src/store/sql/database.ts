// The little that code in this folder needs of a SQL database. It writes only SQL that SQLite and PostgreSQL share.

export type SqlValue = string | number | Uint8Array | null;
/** An array is one parameter, for `Dialect.list`. */
export type SqlParameter = SqlValue | readonly string[] | readonly number[];

export interface Dialect {
  /** The column type for bytes. */
  readonly bytes: string;
  /** The column type for text that sorts by code point. */
  readonly text: string;
  /** Follows `CREATE TABLE (...)`, to keep the rows in the order of their key where that can be had. */
  readonly clustered: string;
  /** Follows a primary key, to have it hold these columns too where the table is not `clustered`. */
  covering(columns: string): string;
  /** The column type for a whole-number primary key that is given, not generated. */
  readonly integerKey: string;
  readonly hasLateralJoins: boolean;
  /** Selects the `bytes` that the database takes on disk. */
  readonly size: string;
  /** A table with the column `value`, made from an array parameter such as `$1`. */
  list(parameter: string, type: "text" | "bigint"): string;
}

export interface Sql {
  readonly dialect: Dialect;
  /** Parameters are `$1`, `$2` and so on. Whole numbers come back as numbers. It fails only with a StoreError. */
  query<Row = never>(text: string, values?: readonly SqlParameter[]): Promise<Row[]>;
}

export interface SqlDatabase extends Sql {
  /** All or nothing, and on disk before it resolves. `work` must use the `Sql` that it is given, and no other. */
  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>;
  /** Reads as of one moment. */
  snapshot<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>;
}

/** Collects the values of a statement that is put together from parts. */
export class Parameters {
  readonly values: SqlParameter[] = [];

  constructor(readonly dialect: Dialect) {}

  /** The placeholder for a value. */
  add(value: SqlParameter): string {
    return `$${this.values.push(value)}`;
  }

  /** A subquery, for `IN`. */
  list(values: readonly string[] | readonly number[], type: "text" | "bigint"): string {
    return `(SELECT value FROM ${this.dialect.list(this.add(values), type)})`;
  }
}

/** The rows of `select` whose `column` is one of `values`. `rest` follows that condition. */
export function queryIn<Row>(
  sql: Sql,
  [select, column, rest = ""]: readonly [select: string, column: string, rest?: string],
  values: readonly string[] | readonly number[],
): Promise<Row[]> {
  if (values.length === 0) return Promise.resolve([]);
  const list = sql.dialect.list("$1", typeof values[0] === "string" ? "text" : "bigint");
  return sql.query<Row>(`${select} WHERE ${column} IN (SELECT value FROM ${list}) ${rest}`, [values]);
}

/** Only these many rows go in one statement, so that few statements are ever prepared. */
const INSERT_SIZES = [64, 8, 1];

/** Every row has the columns of the first. `rest` is for `ON CONFLICT`. */
export async function insertRows(sql: Sql, table: string, rows: readonly object[], rest = ""): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  let done = 0;
  for (const size of INSERT_SIZES) {
    if (rows.length - done < size) continue;
    const tuples = Array.from({ length: size }, (_, row) =>
      columns.map((_, column) => `$${row * columns.length + column + 1}`),
    );
    const text = `INSERT INTO ${table} (${columns}) VALUES (${tuples.join("), (")}) ${rest}`;
    while (rows.length - done >= size) {
      const values: SqlValue[] = [];
      for (const row of rows.slice(done, done + size) as Record<string, SqlValue>[])
        for (const column of columns) values.push(row[column] ?? null);
      await sql.query(text, values);
      done += size;
    }
  }
}
