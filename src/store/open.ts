import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Clock } from "../base/clock.js";
import { UsageError } from "../base/errors.js";
import { createLog, type Log } from "../base/log.js";
import type { Setting, Settings } from "../base/settings.js";
import { defaultTiming, type Timing } from "../base/timing.js";
import { checkLeftBehind } from "./left-behind.js";
import { DATA_FILE, openSqliteCache, openSqliteStore, withSqliteDocuments } from "./sqlite/index.js";
import { CACHE_BYTES, type Documents, type Store } from "./store.js";

const MIB = 2 ** 20;
const DEFAULT_CACHE_BYTES = CACHE_BYTES.shared + CACHE_BYTES.lookup;
const POSTGRES_FORM = "must look like postgres://user[:password]@host[:port]/database";
const REDIS_FORM = "must look like redis://[user:password@]host[:port][/db], or rediss:// for TLS";

export const databaseUrl: Setting<string | undefined> = {
  name: "WORLDMON_DATABASE_URL",
  about: "Keeps all durable data in PostgreSQL, not in the data directory, so that several nodes act as one.",
  schema: z
    .url({ protocol: /^postgres(ql)?$/, error: POSTGRES_FORM })
    .regex(/^[^/]+\/\/([^/?#%]|%[\da-f]{2})*(\/[^/?#@]*)?(\?[^#]*)?$/i, `${POSTGRES_FORM}; percent-encode the password`)
    .optional(),
  secret: true,
};

export const redisUrl: Setting<string | undefined> = {
  name: "WORLDMON_REDIS_URL",
  about:
    "Shares the cache and rate limits between nodes, in Redis or Valkey. Without PostgreSQL it holds the keys too.",
  schema: z
    .url({ protocol: /^rediss?$/, error: REDIS_FORM })
    .regex(/^[^/]+\/\/([^/?#%]|%[\da-f]{2})+(\/\d*)?$/i, `${REDIS_FORM}; percent-encode the password`)
    .optional(),
  secret: true,
};

export const cacheSize: Setting<number> = {
  name: "WORLDMON_CACHE_MB",
  about: "The most MiB of provider data kept on disk or in Redis. The oldest goes first.",
  schema: z
    .string()
    .regex(/^[1-9]\d{0,6}$/, "must be a whole number of MiB")
    .transform(Number)
    .default(DEFAULT_CACHE_BYTES / MIB),
};

export interface StoreOptions {
  settings: Settings;
  /** Undefined keeps everything in memory, and connects to no server. */
  dataDir: string | undefined;
  clock: Clock;
  log?: Log;
  timing?: Timing;
  /** PostgreSQL is about to be filled, so it may lack the keys that the earlier store has. */
  isRestoring?: boolean | undefined;
}

/** The store that the settings name. Sample data never shares storage with real data. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const { settings, dataDir, clock, log = createLog("error"), timing = defaultTiming } = options;
  const { sandbox } = settings;
  const scale = (settings.get(cacheSize) * MIB) / DEFAULT_CACHE_BYTES;
  const cacheBytes = { shared: CACHE_BYTES.shared * scale, lookup: CACHE_BYTES.lookup * scale };
  if (dataDir === undefined) return openSqliteStore({ directory: undefined, clock, cacheBytes });

  const directory = directoryOf(dataDir, settings);
  const common = { clock, log, cacheBytes, silenceMs: timing.redisSilenceMs };
  const [redisAt, postgresAt] = [settings.get(redisUrl), settings.get(databaseUrl)];
  const prefix = sandbox ? "worldmon-sandbox:" : "worldmon:";
  const redis =
    redisAt && (await (await import("./redis/index.js")).openRedisStore({ ...common, url: redisAt, prefix }));
  if (!postgresAt) return redis || openSqliteStore({ ...common, directory, onlyDocumentsOnDisk: sandbox });

  const { openPostgresStore } = await import("./postgres/index.js");
  const store = await openPostgresStore({
    ...common,
    url: postgresAt,
    schema: sandbox ? "worldmon_sandbox" : "worldmon",
    cacheStore: redis || openSqliteCache({ ...common, directory: sandbox ? undefined : directory }),
  });
  if (options.isRestoring) return store;
  try {
    const check = (name: string, documents: Documents): Promise<void> =>
      checkLeftBehind(store.documents, { name, documents }, log);
    if (redis) await check("Redis", redis.documents);
    if (existsSync(join(directory, DATA_FILE)))
      await withSqliteDocuments(directory, clock, (documents) => check(directory, documents));
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** For a command that must not make a new, empty store out of a mistyped directory. */
export function requireStore(settings: Settings, dataDir: string): void {
  const directory = directoryOf(dataDir, settings);
  if (settings.text(redisUrl) || settings.text(databaseUrl) || existsSync(join(directory, DATA_FILE))) return;
  throw new UsageError(`There is no store at ${directory}. Give the --data-dir that the server uses.`);
}

export function directoryOf(dataDir: string, { sandbox }: Settings): string {
  return join(dataDir, sandbox ? "sandbox" : "");
}
