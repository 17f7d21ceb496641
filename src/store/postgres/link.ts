import { Socket } from "node:net";
import pg from "pg";
import { messageOf } from "../../base/errors.js";
import type { Log } from "../../base/log.js";
import { SECOND_MS } from "../../base/time.js";
import { waitAtMost } from "../../base/waiting.js";
import { toStoreError, unreachable } from "./errors.js";
import { types } from "./values.js";

export interface LinkOptions {
  url: string;
  /** Holds every table. */
  schema: string;
  log: Log;
  silenceMs: number;
}

/** Writers of the history take turns anyway, so they have one connection, and cannot use up the readers'. */
const POOL_SIZES = { general: 5, history: 1, heartbeat: 1 };
export type PoolName = keyof typeof POOL_SIZES;

const HEARTBEAT_MS = SECOND_MS / 2;
const CONNECTION_WAIT_MS = 20 * SECOND_MS;

const SESSION_SETTINGS = `
  -- A process that freezes in a transaction is cut off before its lease lapses, and before a waiting writer gives up.
  SET idle_in_transaction_session_timeout = '10s'; SET tcp_user_timeout = '10s'; SET lock_timeout = '12s';
  SET default_transaction_isolation = 'read committed';
  -- Every statement is written to walk an index, whatever its values, and most take less time to run than to plan.
  SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off;
  SET random_page_cost = 1.1; SET jit = off; SET max_parallel_workers_per_gather = 0`;

/** The connections to one server. It fails at once while that is unreachable, and reconnects by itself. */
export class PostgresLink {
  isUnreachable = false;
  readonly #pools: Record<PoolName, pg.Pool>;
  readonly #sockets = new Set<Socket>();
  #heartbeat: NodeJS.Timeout | undefined;
  /** Counted in beats, not by a clock, so that a pause of this process is not taken for the server's silence. */
  #unansweredBeats = 0;
  #closed: Promise<void> | undefined;

  constructor(private readonly options: LinkOptions) {
    this.#pools = {
      general: this.#pool("general"),
      history: this.#pool("history"),
      heartbeat: this.#pool("heartbeat"),
    };
  }

  /** Rejects with the driver's own error, which says what is wrong with the address or the password. */
  async open(): Promise<void> {
    await this.#pools.heartbeat.query("SELECT 1");
    this.#heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
  }

  /** The caller releases it. */
  async connect(pool: PoolName): Promise<pg.PoolClient> {
    if (this.isUnreachable) throw unreachable();
    return this.#pools[pool].connect().catch((error: unknown) => {
      throw toStoreError(error, false);
    });
  }

  close(): Promise<void> {
    clearInterval(this.#heartbeat);
    this.#closed ??= waitAtMost(Promise.all(Object.values(this.#pools).map((pool) => pool.end())), SECOND_MS).then(() =>
      this.#disconnect(),
    );
    return this.#closed;
  }

  #pool(name: PoolName): pg.Pool {
    const { url, schema } = this.options;
    const pool = new pg.Pool({
      connectionString: url,
      fallback_application_name: "worldmon",
      max: POOL_SIZES[name],
      connectionTimeoutMillis: CONNECTION_WAIT_MS,
      keepAlive: true,
      types,
      stream: () => {
        const socket = new Socket();
        this.#sockets.add(socket.once("close", () => this.#sockets.delete(socket)));
        return socket;
      },
      async onConnect(client) {
        // A lost connection also fails the statement that is under way, or the next one, which is where it is handled.
        client.on("error", () => undefined);
        await client.query(`SET search_path = ${pg.escapeIdentifier(schema)}; ${SESSION_SETTINGS}`);
      },
    });
    return pool.on("error", () => undefined);
  }

  #beat(): void {
    if (this.#unansweredBeats++ > 0) {
      if (this.#unansweredBeats * HEARTBEAT_MS <= this.options.silenceMs) return;
      this.#noteLoss("it is silent");
      // Otherwise the statements under way would wait for as long as TCP does.
      this.#disconnect();
      return;
    }
    void this.#pools.heartbeat
      .query("SELECT 1")
      .then(
        () => this.#noteAnswer(),
        (error: NodeJS.ErrnoException) => this.#noteLoss(error.code ?? messageOf(error)),
      )
      .finally(() => {
        this.#unansweredBeats = 0;
      });
  }

  #noteAnswer(): void {
    if (this.isUnreachable) this.options.log.info("PostgreSQL is back");
    this.isUnreachable = false;
  }

  #noteLoss(cause: string): void {
    if (!this.isUnreachable && !this.#closed)
      this.options.log.error({ cause }, "PostgreSQL is away; cached reads go on");
    this.isUnreachable = true;
  }

  #disconnect(): void {
    for (const socket of this.#sockets) socket.destroy();
  }
}
