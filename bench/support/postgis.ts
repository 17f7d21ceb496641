// A PostgreSQL of its own on loopback, on the server's core, with the same events in PostGIS.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Quake } from "./clustered-events.js";
import { CORE, spawnOn } from "./processes.js";

const BIN = process.env.BENCH_POSTGRES_BIN ?? "/usr/lib/postgresql/15/bin";
const SETTINGS = ["shared_buffers=1GB", "maintenance_work_mem=512MB", "random_page_cost=1.1", "jit=off", "fsync=off"];

export const INDEXES = { place: "gist (place)", place_and_time: "gist (place, at_ms)", time_alone: "btree (at_ms)" };
export type IndexName = keyof typeof INDEXES;

export interface Postgis {
  /** The rows that a statement gives, as lines. */
  query(sql: string): Promise<string[]>;
  /** Transactions a second of a pgbench script, with only this index in use. */
  rate(script: string, index: IndexName, load: { connections: number; seconds: number }): Promise<number>;
  stop(): Promise<void>;
}

export async function startPostgis(quakes: Iterable<Quake>): Promise<Postgis> {
  const directory = mkdtempSync(join(tmpdir(), "worldmon-postgis-"));
  process.once("exit", () => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "postgres"]));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(directory, user.uid, user.gid);
  const asOwner = { ...user, cwd: directory, stdio: "ignore" } as const;
  execFileSync(join(BIN, "initdb"), ["-D", "data", "-U", "bench", "-A", "trust", "--no-sync"], asOwner);
  const address = ["-h", "127.0.0.1", "-p", String(await freePort())];
  const flags = ["-D", "data", ...address, "-k", "", ...SETTINGS.flatMap((setting) => ["-c", setting])];
  const server = spawnOn(CORE.server, [join(BIN, "postgres"), ...flags], asOwner);

  async function run(program: string, args: string[], input: Iterable<string> = []): Promise<string> {
    const command = [join(BIN, program), ...address, "-U", "bench", ...args, "postgres"];
    const child = spawnOn(CORE.load, command, { stdio: "pipe" });
    const [[status], output, errors] = await Promise.all([
      once(child, "close"),
      text(child.stdout as NodeJS.ReadableStream),
      text(child.stderr as NodeJS.ReadableStream),
      pipeline(input, child.stdin as NodeJS.WritableStream),
    ]);
    if (status !== 0) throw new Error(`${program} failed: ${errors}`);
    return output;
  }
  const query = async (sql: string, input?: Iterable<string>): Promise<string[]> =>
    (await run("psql", ["-XAtq", "-c", sql], input)).split("\n").filter(Boolean);

  while (!(await query("SELECT 1").catch(() => undefined))) {
    if (server.exitCode !== null) throw new Error("PostgreSQL did not start.");
    await sleep(100);
  }
  await query(`CREATE EXTENSION postgis; CREATE EXTENSION btree_gist;
    CREATE UNLOGGED TABLE events (id text, title text, magnitude real, at_ms bigint, place geography(point))`);
  await query("COPY events FROM STDIN", linesOf(quakes));
  for (const [name, method] of Object.entries(INDEXES)) await query(`CREATE INDEX ${name} ON events USING ${method}`);
  await query("VACUUM ANALYZE events");

  return {
    query,
    async rate(script, index, { connections, seconds }) {
      await query(
        `UPDATE pg_index SET indisvalid = (indexrelid = '${index}'::regclass) WHERE indrelid = 'events'::regclass`,
      );
      const file = join(directory, "script.sql");
      writeFileSync(file, script);
      const output = await run("pgbench", ["-n", "-M", "prepared", `-c${connections}`, `-T${seconds}`, "-f", file]);
      return Number(/tps = ([\d.]+)/.exec(output)?.[1]);
    },
    async stop() {
      server.kill("SIGQUIT");
      await once(server, "exit");
    },
  };
}

function* linesOf(quakes: Iterable<Quake>): Generator<string> {
  const lines: string[] = [];
  for (const { id, title, magnitude, atMs, latitude, longitude } of quakes)
    if (lines.push(`${id}\t${title}\t${magnitude}\t${atMs}\tPOINT(${longitude} ${latitude})\n`) === 1000)
      yield lines.splice(0).join("");
  yield lines.join("");
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
