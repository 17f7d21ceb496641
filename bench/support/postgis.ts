// The same events in PostGIS, to compare with.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Quake } from "./clustered-events.js";
import { inChunks, startBenchPostgres } from "./postgres.js";

export const INDEXES = { place: "gist (place)", place_and_time: "gist (place, at_ms)", time_alone: "btree (at_ms)" };
export type IndexName = keyof typeof INDEXES;

export interface Postgis {
  /** Builds the indexes. It needs nothing of this process until it ends. */
  index(): Promise<void>;
  /** The rows that a statement gives, as lines. */
  query(sql: string): Promise<string[]>;
  /** Transactions a second of a pgbench script, with only this index in use. */
  rate(script: string, index: IndexName, load: { connections: number; seconds: number }): Promise<number>;
  stop(): Promise<void>;
}

export async function startPostgis(quakes: Iterable<Quake>): Promise<Postgis> {
  const { directory, query, run, pin, stop } = await startBenchPostgres();
  await query(`CREATE EXTENSION postgis; CREATE EXTENSION btree_gist;
    CREATE UNLOGGED TABLE events (id text, title text, magnitude real, at_ms bigint, place geography(point))`);
  await query("COPY events FROM STDIN", inChunks(quakes, lineOf));

  return {
    query,
    async index() {
      const statements = Object.entries(INDEXES).map(([name, how]) => `CREATE INDEX ${name} ON events USING ${how}`);
      await run("psql", ["-Xq", ...[...statements, "VACUUM ANALYZE events"].flatMap((sql) => ["-c", sql])]);
      pin();
    },
    async rate(script, index, { connections, seconds }) {
      await query(
        `UPDATE pg_index SET indisvalid = (indexrelid = '${index}'::regclass) WHERE indrelid = 'events'::regclass`,
      );
      const file = join(directory, "script.sql");
      writeFileSync(file, script);
      const output = await run("pgbench", ["-n", "-M", "prepared", `-c${connections}`, `-T${seconds}`, "-f", file]);
      return Number(/tps = ([\d.]+)/.exec(output)?.[1]);
    },
    stop,
  };
}

function lineOf({ id, title, magnitude, atMs, latitude, longitude }: Quake): string {
  return `${id}\t${title}\t${magnitude}\t${atMs}\tPOINT(${longitude} ${latitude})\n`;
}
