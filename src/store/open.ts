import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Clock } from "../base/clock.js";
import { UsageError } from "../base/errors.js";
import { createLog, type Log } from "../base/log.js";
import type { Setting, Settings } from "../base/settings.js";
import { defaultTiming, type Timing } from "../base/timing.js";
import { DATA_FILE, openSqliteStore } from "./sqlite/index.js";
import { CACHE_BYTES, type Store } from "./store.js";

const MIB = 2 ** 20;
const DEFAULT_CACHE_BYTES = CACHE_BYTES.shared + CACHE_BYTES.lookup;
const REDIS_FORM = "must look like redis://[user:password@]host[:port][/db], or rediss:// for TLS";

export const redisUrl: Setting<string | undefined> = {
  name: "WORLDMON_REDIS_URL",
  about: "Keeps everything in Redis or Valkey, not in the data directory, so that several nodes act as one.",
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
  /** Undefined keeps everything in memory, and leaves Redis alone. */
  dataDir: string | undefined;
  clock: Clock;
  log?: Log;
  timing?: Timing;
}

/** The store that the settings name. Sample data never shares storage with real data. */
export async function openStore({ settings, dataDir, clock, log, timing }: StoreOptions): Promise<Store> {
  const { sandbox } = settings;
  const scale = (settings.get(cacheSize) * MIB) / DEFAULT_CACHE_BYTES;
  const cacheBytes = { shared: CACHE_BYTES.shared * scale, lookup: CACHE_BYTES.lookup * scale };
  const url = settings.get(redisUrl);
  if (url && dataDir !== undefined) {
    const { openRedisStore } = await import("./redis/index.js");
    return openRedisStore({
      url,
      prefix: sandbox ? "worldmon-sandbox:" : "worldmon:",
      clock,
      log: log ?? createLog("error"),
      silenceMs: (timing ?? defaultTiming).redisSilenceMs,
      cacheBytes,
    });
  }
  const directory = dataDir && directoryOf(dataDir, settings);
  return openSqliteStore({ directory, clock, onlyDocumentsOnDisk: sandbox, cacheBytes });
}

/** For a command that must not make a new, empty store out of a mistyped directory. */
export function requireStore(settings: Settings, dataDir: string): void {
  const directory = directoryOf(dataDir, settings);
  if (settings.text(redisUrl) || existsSync(join(directory, DATA_FILE))) return;
  throw new UsageError(`There is no store at ${directory}. Give the --data-dir that the server uses.`);
}

export function directoryOf(dataDir: string, { sandbox }: Settings): string {
  return join(dataDir, sandbox ? "sandbox" : "");
}
