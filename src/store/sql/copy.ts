// The tables as rows, for backups. Rows are copied as they are, so sequence numbers and recording times are kept.

import { UsageError } from "../../base/errors.js";
import type { HistoryCopy, HistoryOutline, RowBatch } from "../history.js";
import { insertRows, type Sql, type SqlDatabase, type SqlValue } from "./database.js";
import { BACKED_UP_TABLES, MIGRATIONS } from "./schema.js";

type Row = Record<string, SqlValue>;

const BATCH_ROWS = 256;
/** Their rows never change their key or `recorded_at`, so the last of each tells one history from another. */
const MARKED_TABLES = ["event_revisions", "covered_ends", "assessments", "series_points"];
/** They have rows before anything is recorded. */
const CLOCK_TABLES = ["history_head", "clock_jumps"];

export function sqlCopy(database: SqlDatabase): HistoryCopy {
  return {
    read: (work) =>
      database.snapshot(async (sql) =>
        work((await isEmpty(sql)) ? undefined : { outline: await outlineOf(sql), batches: batchesOf(sql) }),
      ),

    restore: ({ outline, batches }, { replace, beforeCommit }) =>
      database.transaction(async (sql) => {
        if (outline.version > MIGRATIONS.length)
          throw new UsageError(
            `The backup's history has format ${outline.version}, and this release reads up to ${MIGRATIONS.length}: upgrade.`,
          );
        await sql.query("UPDATE history_head SET id = id");
        const outcome = (await isEmpty(sql)) ? "added" : (await holds(sql, outline)) ? "already there" : "replaced";
        if (outcome === "replaced" && !replace)
          throw new UsageError(
            "The store has recorded another history than the backup's, and the two cannot be merged.\n" +
              "Nothing was restored. Restore to a new store, or add --replace to delete the store's history.",
          );
        if (outcome !== "already there") {
          for (const table of Object.keys(BACKED_UP_TABLES)) await sql.query(`DELETE FROM ${table}`);
          for await (const batch of batches) await insertBatch(sql, batch);
        }
        await beforeCommit();
        return outcome;
      }),
  };
}

async function isEmpty(sql: Sql): Promise<boolean> {
  for (const table of Object.keys(BACKED_UP_TABLES).filter((name) => !CLOCK_TABLES.includes(name)))
    if ((await sql.query(`SELECT 1 FROM ${table} LIMIT 1`)).length > 0) return false;
  return true;
}

const markColumns = (table: string): string[] => [...new Set([...(BACKED_UP_TABLES[table] ?? []), "recorded_at"])];

async function outlineOf(sql: Sql): Promise<HistoryOutline> {
  const outline: HistoryOutline = { version: MIGRATIONS.length, rows: 0, marks: {} };
  for (const [table, key] of Object.entries(BACKED_UP_TABLES)) {
    outline.rows += (await sql.query<{ n: number }>(`SELECT count(*) AS n FROM ${table}`))[0]?.n ?? 0;
    if (!MARKED_TABLES.includes(table)) continue;
    const text = `SELECT ${markColumns(table)} FROM ${table} ORDER BY ${key.join(" DESC, ")} DESC LIMIT 1`;
    for (const last of await sql.query<Record<string, number>>(text)) outline.marks[table] = Object.values(last);
  }
  return outline;
}

/** True when the backup is an earlier state of this history. */
async function holds(sql: Sql, { marks }: HistoryOutline): Promise<boolean> {
  const tables = MARKED_TABLES.filter((table) => marks[table]);
  for (const table of tables) {
    const isSame = markColumns(table).map((column, index) => `${column} = $${index + 1}`);
    if ((await sql.query(`SELECT 1 FROM ${table} WHERE ${isSame.join(" AND ")}`, marks[table])).length === 0)
      return false;
  }
  return tables.length > 0;
}

async function* batchesOf(sql: Sql): AsyncGenerator<RowBatch> {
  for (const [table, key] of Object.entries(BACKED_UP_TABLES)) {
    const next = `ORDER BY ${key} LIMIT ${BATCH_ROWS}`;
    const after = `WHERE (${key}) > (${key.map((_, index) => `$${index + 1}`)})`;
    let rows = await sql.query<Row>(`SELECT * FROM ${table} ${next}`);
    for (let last = rows.at(-1); last; last = rows.at(-1)) {
      yield { table, columns: Object.keys(last), rows: rows.map(Object.values) };
      const values = key.map((column) => last?.[column] ?? null);
      rows = await sql.query<Row>(`SELECT * FROM ${table} ${after} ${next}`, values);
    }
  }
}

async function insertBatch(sql: Sql, { table, columns, rows }: RowBatch): Promise<void> {
  // The names become part of a statement.
  if (!Object.hasOwn(BACKED_UP_TABLES, table) || !columns.every((column) => /^[a-z_]+$/.test(column)))
    throw new UsageError("The backup's history has a table or column that this release does not know.");
  const named = rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]])));
  await insertRows(sql, table, named);
}
