// A PostgreSQL for benchmarks, with its client programs on the core of the load.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { POSTGRES_BIN, type Postgres, startPostgres } from "../../tools/postgres.js";
import { CORE, spawnOn } from "./processes.js";

const FOR_READING = ["shared_buffers=1GB", "random_page_cost=1.1", "jit=off"];
const FOR_SEEDING = [
  "maintenance_work_mem=1GB",
  "fsync=off",
  "wal_level=minimal",
  "max_wal_senders=0",
  "max_wal_size=8GB",
];

export interface BenchPostgres extends Postgres {
  /** Keeps later connections to the server's core. Until then it has both, for seeding. */
  pin(): void;
  /** The output of one of its programs. */
  run(program: string, args: string[], input?: Iterable<string>): Promise<string>;
  /** The rows that a statement gives, as lines. `input` is for `COPY`. */
  query(sql: string, input?: Iterable<string>): Promise<string[]>;
}

export async function startBenchPostgres(): Promise<BenchPostgres> {
  const postgres = await startPostgres([...FOR_READING, ...FOR_SEEDING]);

  async function run(program: string, args: string[], input: Iterable<string> = []): Promise<string> {
    const child = spawnOn(CORE.load, [join(POSTGRES_BIN ?? "", program), ...args, postgres.url], { stdio: "pipe" });
    const [[status], output, errors] = await Promise.all([
      once(child, "close"),
      text(child.stdout as NodeJS.ReadableStream),
      text(child.stderr as NodeJS.ReadableStream),
      pipeline(input, child.stdin as NodeJS.WritableStream),
    ]);
    if (status !== 0) throw new Error(`${program} failed: ${errors}`);
    return output;
  }
  const query: BenchPostgres["query"] = async (sql, input) =>
    (await run("psql", ["-XAtq", "-c", sql], input)).split("\n").filter(Boolean);
  const pin = (): void => void execFileSync("taskset", ["-cp", CORE.server, String(postgres.pid())]);
  return { ...postgres, pin, run, query };
}

/** A thousand lines at a time, as a write for each would be slow. */
export function* inChunks<Item>(items: Iterable<Item>, lineOf: (item: Item) => string): Generator<string> {
  const lines: string[] = [];
  for (const item of items) if (lines.push(lineOf(item)) === 1000) yield lines.splice(0).join("");
  yield lines.join("");
}
