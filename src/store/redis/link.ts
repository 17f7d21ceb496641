import { createHash } from "node:crypto";
import { isIP } from "node:net";
import type { ConnectionOptions } from "node:tls";
import { Redis } from "ioredis";
import { messageOf, UsageError } from "../../base/errors.js";
import type { Log } from "../../base/log.js";
import { MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { StoreError, type StoreProblem } from "../error.js";

export interface LinkOptions {
  url: string;
  /** Starts every key. */
  prefix: string;
  log: Log;
  silenceMs: number;
}

export interface Script {
  readonly name: string;
  readonly lua: string;
}

type Argument = string | number | Buffer;
type Commands = Record<string, (...args: Argument[]) => Promise<unknown>>;

const PROBLEM_BY_CODE: Record<string, StoreProblem> = {
  OOM: "full",
  BUSY: "locked",
  WRONGTYPE: "damaged",
  DAMAGED: "damaged",
};

/** Redis runs a script as one step. In it, `prefix` starts every key and `args` holds the arguments. */
export function script(body: string): Script {
  const lua = `local args = ARGV\nlocal prefix = table.remove(args)\n${body}`;
  return { name: `script${createHash("sha256").update(lua).digest("hex").slice(0, 12)}`, lua };
}

/** Redis did not do what was asked, or, when `isUncertain`, may have done it without saying so. */
class RedisFailure extends StoreError {
  constructor(what: string, isUncertain: boolean, problem: StoreProblem = "unreachable") {
    const outcome = isUncertain ? "A write may or may not have been applied." : "Nothing was changed.";
    super(problem, `Redis ${what}. ${outcome}`);
  }
}

/** ioredis takes the scheme only in lower case, and sends no server name, by which a host finds the database. */
function tlsFor({ protocol, hostname }: URL): ConnectionOptions | undefined {
  if (protocol !== "rediss:") return undefined;
  return isIP(hostname) || hostname.startsWith("[") ? {} : { servername: hostname };
}

/** One connection. It fails at once while Redis is unreachable, never sends anything twice, and reconnects by itself. */
export class RedisLink {
  readonly #redis: Redis;
  #lastError: unknown;
  #warnedAt = Number.NEGATIVE_INFINITY;

  private constructor(private readonly options: LinkOptions) {
    this.#redis = new Redis(options.url, {
      tls: tlsFor(new URL(options.url)),
      protocol: 2,
      lazyConnect: true,
      enableOfflineQueue: false,
      // A commit that was sent again would look like a conflict, and its transaction would then run twice.
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      connectTimeout: options.silenceMs,
      socketTimeout: options.silenceMs,
      disconnectTimeout: 100,
      retryStrategy: (attempts) => Math.min(attempts * 100, SECOND_MS),
      // After a failover, the old primary is a replica and the name points elsewhere.
      reconnectOnError: ({ message }) => message.includes("READONLY"),
    });
    this.#redis.on("error", (error) => {
      this.#lastError = error;
    });
  }

  static async open(options: LinkOptions): Promise<RedisLink> {
    const link = new RedisLink(options);
    // Some faults, such as a database that does not exist, are only emitted.
    await link.#redis.connect().catch((error: unknown) => {
      link.#lastError ??= error;
    });
    if (link.#lastError === undefined) return link;
    link.close();
    throw new UsageError(`Cannot use Redis at ${new URL(options.url).host} (WORLDMON_REDIS_URL): ${link.#cause()}`);
  }

  get isUnreachable(): boolean {
    return this.#redis.status !== "ready";
  }

  /** Logs each loss and each return once. */
  reportChanges(): void {
    const { log } = this.options;
    let wasUnreachable = false;
    this.#redis.on("reconnecting", () => {
      if (!wasUnreachable) log.error({ cause: this.#cause() }, "Redis is away; reads go on under local limits");
      wasUnreachable = true;
    });
    this.#redis.on("ready", () => {
      log.info("Redis is back");
      wasUnreachable = false;
      this.#lastError = undefined;
    });
  }

  /** Throws only RedisFailures. With `Buffer`, texts come back as bytes. */
  async run<Result>({ name, lua }: Script, args: readonly Argument[], form: "" | "Buffer" = ""): Promise<Result> {
    if (this.isUnreachable) throw new RedisFailure("cannot be reached", false);
    const commands = this.#redis as unknown as Commands;
    if (!commands[name]) this.#redis.defineCommand(name, { lua, numberOfKeys: 0 });
    try {
      return (await commands[name + form]?.(...args, this.options.prefix)) as Result;
    } catch (error) {
      if ((error as Error).name !== "ReplyError") throw new RedisFailure("did not answer", true);
      this.#warn(error);
      const code = /\b(?!ERR\b)[A-Z]{3,}\b/.exec(messageOf(error))?.[0] ?? "ERR";
      const problem = PROBLEM_BY_CODE[code];
      throw new RedisFailure(`${problem ? `is ${problem}` : "refused"} (${code})`, false, problem ?? "failed");
    }
  }

  /** Empty where the command is not allowed. */
  info(): Promise<string> {
    return this.#redis.info().catch(() => "");
  }

  close(): void {
    this.#redis.disconnect();
  }

  #warn(error: unknown): void {
    if (performance.now() - this.#warnedAt < MINUTE_MS) return;
    this.#warnedAt = performance.now();
    this.options.log.error({ cause: messageOf(error) }, "Redis refused a command");
  }

  #cause(): string {
    const { code } = (this.#lastError ?? {}) as { code?: string };
    return code ?? messageOf(this.#lastError ?? "the connection was closed");
  }
}
