import type { Clock } from "../../base/clock.js";
import { messageOf } from "../../base/errors.js";
import { StoreError } from "../error.js";
import type { DocumentKey, Documents, StoredDocument } from "../store.js";
import { atomically, type Connection, queryRunner } from "./file.js";

export const DOCUMENT_MIGRATIONS = [
  `CREATE TABLE documents (
     collection TEXT NOT NULL, id TEXT NOT NULL, value TEXT NOT NULL, version INTEGER NOT NULL, expires_at INTEGER,
     PRIMARY KEY (collection, id));
   CREATE INDEX documents_by_expiry ON documents (expires_at) WHERE expires_at IS NOT NULL;`,
];

type Row = Omit<StoredDocument, "expiresAtMs"> & { expires_at: number | null };

const LIVE = "FROM documents WHERE (expires_at IS NULL OR expires_at > ?)";

export function sqliteDocuments(database: Connection, clock: Clock): Documents {
  const query = queryRunner(database);
  const select = (condition: string, ...values: unknown[]): StoredDocument[] =>
    query<Row>(`SELECT * ${LIVE} ${condition} ORDER BY collection, id`, clock.now(), ...values).map(
      ({ expires_at, ...row }) => (expires_at === null ? row : { ...row, expiresAtMs: expires_at }),
    );
  const read = (key: DocumentKey): StoredDocument | undefined =>
    select("AND collection = ? AND id = ?", key.collection, key.id)[0];

  return {
    read: async (keys) => keys.map(read),

    list: async (collection) => (collection ? select("AND collection = ?", collection) : select("")),

    async count(collection) {
      return (
        query<{ n: number }>(`SELECT count(*) AS n ${LIVE} AND collection = ?`, clock.now(), collection)[0]?.n ?? 0
      );
    },

    async commit(changes) {
      try {
        return atomically(database, () => {
          if (changes.some((change) => (read(change)?.version ?? 0) !== change.version)) return false;
          query("DELETE FROM documents WHERE expires_at <= ?", clock.now());
          for (const { collection, id, value, version, expiresAtMs = null } of changes) {
            if (value === undefined) query("DELETE FROM documents WHERE collection = ? AND id = ?", collection, id);
            else
              query(
                "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)",
                collection,
                id,
                value,
                version + 1,
                expiresAtMs,
              );
          }
          return true;
        });
      } catch (error) {
        throw new StoreError("failed", `The store could not write (${messageOf(error)}). Nothing was changed.`);
      }
    },
  };
}
