// A PostgreSQL of its own on loopback, for tests and benchmarks.
import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";
const installed = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];

/** Where its programs are: POSTGRES_BIN, Debian's place or the PATH. Undefined when it is not installed. */
export const POSTGRES_BIN = [process.env.POSTGRES_BIN, ...installed, ...(process.env.PATH ?? "").split(":")].find(
  (directory) => directory && existsSync(join(directory, "initdb")),
);

export interface Postgres {
  readonly url: string;
  pid(): number | undefined;
  readonly directory: string;
  /** As in a crash: no transaction is finished, and the next start recovers from the log. */
  crash(): Promise<void>;
  restart(): Promise<void>;
  /** Also deletes its data. */
  stop(): Promise<void>;
}

export async function startPostgres(settings: readonly string[]): Promise<Postgres> {
  if (!POSTGRES_BIN) throw new Error("PostgreSQL is not installed. Set POSTGRES_BIN to the folder that has initdb.");
  const directory = mkdtempSync(join(tmpdir(), "worldmon-postgres-"));
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "postgres"]));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(directory, user.uid, user.gid);
  const asOwner = { ...user, cwd: directory };
  const setUp = ["-D", "data", "-U", "worldmon", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
  await promisify(execFile)(join(POSTGRES_BIN, "initdb"), setUp, asOwner);

  const port = await freePort();
  const flags = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", "", ...settings.flatMap((s) => ["-c", s])];
  const program = join(POSTGRES_BIN, "postgres");
  let server: ChildProcess;
  let exited: Promise<unknown>;

  function restart(): Promise<void> {
    server = spawn(program, flags, { ...asOwner, stdio: ["ignore", "ignore", "pipe"] });
    exited = once(server, "close");
    let log = "";
    return new Promise((ready, failed) => {
      server.stderr?.on("data", (chunk) => {
        log = log.slice(-2000) + chunk;
        if (log.includes("ready to accept connections")) ready();
      });
      exited.then(() => failed(new Error(`PostgreSQL exited: ${log}`)), failed);
    });
  }
  async function crash(): Promise<void> {
    server.kill("SIGQUIT");
    await exited;
  }
  function remove(): void {
    process.off("exit", remove);
    server.kill("SIGQUIT");
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  }

  process.once("exit", remove);
  await restart();
  const url = `postgres://worldmon@127.0.0.1:${port}/postgres`;
  return { url, pid: () => server.pid, directory, crash, restart, stop: () => crash().then(remove) };
}

/** Runs statements on a connection of their own. One statement gives its rows. */
export async function queryOnce<Row>(url: string, text: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
