import { join } from "node:path";
import Database from "libsql";

const TOTAL = "all";
const SIZES = `
  SELECT '${TOTAL}' AS name, page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size
  UNION ALL SELECT 'table or index ' || name, sum(pgsize) FROM dbstat GROUP BY name
  UNION ALL SELECT 'records of ' || source, sum(length(bytes)) FROM event_revisions GROUP BY source
  UNION ALL SELECT 'answers of ' || name, sum(length(bytes)) FROM assessments GROUP BY name`;

/** In all, by table, and by what the records are of. It includes what is still in the write-ahead log. */
export function historyBytes(dataDir: string): Map<string, number> {
  const database = new Database(join(dataDir, "history.db"));
  const rows = database.prepare(SIZES).all() as { name: string; bytes: number }[];
  database.close();
  return new Map(rows.map(({ name, bytes }) => [name, bytes]));
}

export const totalMb = (bytes: ReadonlyMap<string, number>): number => (bytes.get(TOTAL) ?? 0) / 1e6;
