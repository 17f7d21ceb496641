import type { Clock } from "../../base/clock.js";
import type { DocumentKey, Documents, StoredDocument } from "../store.js";
import type { Query, Schema } from "./connection.js";
import type { SqliteFile } from "./file.js";

export const DOCUMENT_SCHEMA: Schema = {
  migrations: [
    `CREATE TABLE documents (
       collection TEXT NOT NULL, id TEXT NOT NULL, value TEXT NOT NULL, version INTEGER NOT NULL, expires_at INTEGER,
       PRIMARY KEY (collection, id));
     CREATE INDEX documents_by_expiry ON documents (expires_at) WHERE expires_at IS NOT NULL;`,
  ],
  isUserData: true,
  ifDamaged: "It holds users' data. Stop the server, move the file away, and restore a backup.",
};

type Row = Omit<StoredDocument, "expiresAtMs"> & { expires_at: number | null };

const LIVE = "FROM documents WHERE (expires_at IS NULL OR expires_at > ?)";
const UPSERT = "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)";

export function sqliteDocuments(database: SqliteFile, clock: Clock): Documents {
  const select = (query: Query, condition: string, values: unknown[] = [], limit = -1): StoredDocument[] =>
    query<Row>(`SELECT * ${LIVE} ${condition} ORDER BY collection, id LIMIT ?`, clock.now(), ...values, limit).map(
      ({ expires_at, ...row }) => (expires_at === null ? row : { ...row, expiresAtMs: expires_at }),
    );
  const read = (query: Query, key: DocumentKey): StoredDocument | undefined =>
    select(query, "AND collection = ? AND id = ?", [key.collection, key.id])[0];

  return {
    read: (keys) => database.read((query) => keys.map((key) => read(query, key))),

    list: (collection) =>
      database.read((query) => (collection ? select(query, "AND collection = ?", [collection]) : select(query, ""))),

    listAfter: (collection, id, limit) =>
      database.read((query) => select(query, "AND collection = ? AND id > ?", [collection, id], limit)),

    count(collection) {
      const sql = `SELECT count(*) AS n ${LIVE} AND collection = ?`;
      return database.read((query) => query<{ n: number }>(sql, clock.now(), collection)[0]?.n ?? 0);
    },

    commit: (changes) =>
      database.write((query) => {
        if (changes.some((change) => (read(query, change)?.version ?? 0) !== change.version)) return false;
        for (const { collection, id, value, version, expiresAtMs = null } of changes) {
          if (value !== undefined) query(UPSERT, collection, id, value, version + 1, expiresAtMs);
          else if (version > 0) query("DELETE FROM documents WHERE collection = ? AND id = ?", collection, id);
        }
        return true;
      }),
  };
}
