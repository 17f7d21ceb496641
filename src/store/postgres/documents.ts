import type { Clock } from "../../base/clock.js";
import { insertRows, type Sql, type SqlParameter } from "../sql/database.js";
import type { DocumentKey, Documents, StoredDocument } from "../store.js";
import type { PostgresDatabase } from "./sql-database.js";

type Row = Omit<StoredDocument, "expiresAtMs"> & { expires_at: number | null };

const LIVE = "FROM documents WHERE (expires_at IS NULL OR expires_at > $1)";
const NAMED = "(collection, id) IN (SELECT * FROM unnest($2::text[], $3::text[]))";
const REPLACE = `ON CONFLICT (collection, id) DO UPDATE
  SET value = excluded.value, version = excluded.version, expires_at = excluded.expires_at`;

const nameOf = ({ collection, id }: DocumentKey): string => JSON.stringify([collection, id]);

export function postgresDocuments(database: PostgresDatabase, clock: Clock): Documents {
  async function select(
    sql: Sql,
    condition: string,
    values: SqlParameter[] = [],
    limit: number | null = null,
  ): Promise<StoredDocument[]> {
    const text = `SELECT * ${LIVE} ${condition} ORDER BY collection, id LIMIT $${values.length + 2}`;
    const rows = await sql.query<Row>(text, [Math.floor(clock.now()), ...values, limit]);
    return rows.map(({ expires_at, ...row }) => (expires_at === null ? row : { ...row, expiresAtMs: expires_at }));
  }

  async function read(sql: Sql, keys: readonly DocumentKey[]): Promise<(StoredDocument | undefined)[]> {
    const [collections, ids] = [keys.map(({ collection }) => collection), keys.map(({ id }) => id)];
    const found = new Map((await select(sql, `AND ${NAMED}`, [collections, ids])).map((row) => [nameOf(row), row]));
    return keys.map((key) => found.get(nameOf(key)));
  }

  return {
    read: (keys) => read(database, keys),

    list: (collection) => (collection ? select(database, "AND collection = $2", [collection]) : select(database, "")),

    listAfter: (collection, id, limit) => select(database, "AND collection = $2 AND id > $3", [collection, id], limit),

    async count(collection) {
      const text = `SELECT count(*) AS n ${LIVE} AND collection = $2`;
      return (await database.query<{ n: number }>(text, [Math.floor(clock.now()), collection]))[0]?.n ?? 0;
    },

    commit: (changes) =>
      database.exclusively("documents", async (sql) => {
        const stored = await read(sql, changes);
        if (changes.some(({ version }, index) => (stored[index]?.version ?? 0) !== version)) return false;
        const rows: Row[] = [];
        for (const { collection, id, value, version, expiresAtMs = null } of changes) {
          if (value !== undefined) rows.push({ collection, id, value, version: version + 1, expires_at: expiresAtMs });
          else if (version > 0)
            await sql.query("DELETE FROM documents WHERE collection = $1 AND id = $2", [collection, id]);
        }
        await insertRows(sql, "documents", rows, REPLACE);
        return true;
      }),
  };
}
